"""Keeping the daemon's memory from creeping up."""

import sys
from contextlib import suppress

_M_ARENA_MAX = -8  # from malloc.h


def share_one_heap() -> None:
    """Call before any thread starts. It does what MALLOC_ARENA_MAX=1 does.

    glibc gives each thread a heap of its own, and what is freed in one serves no other. So each
    grows, in time, to the size of the largest job. Python's threads take turns anyway.
    """
    if sys.platform == "linux":
        with suppress(ImportError, AttributeError):  # Python may lack ctypes, and musl has no need
            from ctypes import CDLL

            CDLL(None).mallopt(_M_ARENA_MAX, 1)
