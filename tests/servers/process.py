"""Real servers as child processes, on 127.0.0.1 only."""

import os
import pwd
import shutil
import signal
import socket
import subprocess
import threading
import time
from contextlib import suppress
from pathlib import Path

import pytest

PATIENCE = 30


def wait_for(condition, what, timeout=PATIENCE):
    deadline = time.monotonic() + timeout
    while not (result := condition()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"gave up waiting for {what() if callable(what) else what}")
        time.sleep(0.02)
    return result


def missing(reason):
    """A developer without the server skips its tests. CI must have it."""
    (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)(reason)


def program(name, package):
    found = shutil.which(name, path=f"{os.environ['PATH']}:/usr/sbin:/sbin")
    return found or missing(f"needs the package {package}")


def free_port():
    """From below the range that the kernel hands to clients, and apart from other test workers'."""
    while True:
        port = next(_PORTS)
        with socket.socket() as probe:
            try:
                probe.bind(("127.0.0.1", port))
            except OSError:
                continue
        return port


_PORTS = (10_000 + (os.getpid() * 499 + step) % 20_000 for step in range(1_000_000))


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def fill_in(template, folder, **fields):
    text = Path(__file__).with_name(template).read_text()
    for name, value in {"DIR": folder, **fields}.items():
        text = text.replace(f"@{name}@", str(value))
    path = Path(folder) / template
    path.write_text(text)
    return path


def unprivileged(folder):
    """Popen's options for a program that won't run as root."""
    if os.geteuid():
        return {}
    for path in [Path(folder), *Path(folder).rglob("*")]:
        shutil.chown(path, "nobody")
    return {"user": "nobody", "group": pwd.getpwnam("nobody").pw_gid, "extra_groups": []}


def resident_mib(process):
    status = Path(f"/proc/{process.popen.pid}/status").read_text()
    return int(status.split("VmRSS:")[1].split()[0]) / 1_024


class Process:
    def __init__(self, command, log, **options):
        self.command, self.log_path, self.options = [str(word) for word in command], log, options
        self.popen = None

    @property
    def log(self):
        return self.log_path.read_text(errors="replace")

    def start(self):
        with self.log_path.open("ab") as log:
            self.popen = subprocess.Popen(
                self.command, stdin=subprocess.DEVNULL, stdout=log, stderr=log, **self.options
            )
        return self

    def send_signal(self, number):
        self.popen.send_signal(number)

    def stop(self, number=signal.SIGTERM):
        if self.popen is None:
            return None
        self.send_signal(number)
        try:
            return self.popen.wait(PATIENCE)
        finally:
            self.popen.kill()

    def kill(self):
        return self.stop(signal.SIGKILL)


class Proxy:
    """Between the daemon and a server, for the one fault that a server can't stage: a dead link."""

    def __init__(self, upstream_port):
        self.port, self.links, self._upstream_port = free_port(), [], upstream_port
        self._listener = socket.create_server(("127.0.0.1", self.port))
        self._frozen = set()
        threading.Thread(target=self._accept, daemon=True).start()

    def freeze(self):
        """Both ends of each present link stay open, and nothing passes."""
        self._frozen.update(end for link in self.links for end in link)

    def close(self):
        for end in [self._listener, *(end for link in self.links for end in link)]:
            with suppress(OSError):
                end.shutdown(socket.SHUT_RDWR)
            end.close()

    def _accept(self):
        with suppress(OSError):
            while True:
                near, _ = self._listener.accept()
                far = socket.create_connection(("127.0.0.1", self._upstream_port))
                self.links.append((near, far))
                for ends in ((near, far), (far, near)):
                    threading.Thread(target=self._carry, args=ends, daemon=True).start()

    def _carry(self, source, sink):
        with suppress(OSError):
            while (data := source.recv(65_536)) and source not in self._frozen:
                sink.sendall(data)
