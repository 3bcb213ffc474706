import platform
import subprocess
import sys

import pytest

THREADED = """import ctypes, threading
from talemill_relay.heap import share_one_heap
{}
thread = threading.Thread(target=bytearray, args=(10_000,))
thread.start()
thread.join()
ctypes.CDLL(None).malloc_stats()"""


def heaps(first_step):
    command = [sys.executable, "-c", THREADED.format(first_step)]
    return subprocess.run(command, capture_output=True, env={}, check=True).stderr.count(b"Arena")


@pytest.mark.skipif(platform.libc_ver()[0] != "glibc", reason="only glibc has a heap per thread")
def test_threads_share_one_heap():
    assert heaps("share_one_heap()") == 1 < heaps("")
