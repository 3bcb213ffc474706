"""One writer at a time, and a fair wait for the rest.

A file lock is polled, so a busy writer would take it back before any waiter looked. A waiter
therefore holds a second lock, the turnstile, and raises a flag; whoever sees the flag queues at the
turnstile too. With nobody waiting, that costs one system call.
"""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path
from time import monotonic, sleep

from talemill_saves.errors import Unusable
from talemill_saves.files import PRIVATE

if sys.platform != "win32":
    import fcntl

PATIENCE = 5.0  # seconds: a suspended terminal must not stall a daemon for ever
_POLL = 0.001


class Busy(Unusable):
    def __init__(self) -> None:
        super().__init__(
            "Another program has the campaign locked, perhaps a suspended terminal. "
            "Nothing was rolled or recorded; try again."
        )


class CampaignLock:
    def __init__(self, campaign: Path) -> None:
        real = campaign.resolve() if campaign.is_symlink() else campaign
        self._lock, self._turnstile, self._flag = _files_beside(real)

    @contextmanager
    def held(self) -> Iterator[None]:
        with _opened(self._lock) as lock:
            is_wanted = os.access(self._flag, os.F_OK)  # which raises nothing, and so is quicker
            if (is_wanted or not _acquire(lock, deadline=0)) and not self._queue(lock):
                raise Busy
            yield

    def _queue(self, lock: int) -> bool:
        deadline = monotonic() + PATIENCE
        with _opened(self._turnstile) as turnstile:
            if not _acquire(turnstile, deadline):
                # The one ahead may be suspended, with the lock free.
                return _acquire(lock, deadline)
            self._flag.touch(PRIVATE)
            try:
                return _acquire(lock, deadline)
            finally:
                self._flag.unlink(missing_ok=True)


@lru_cache(maxsize=256)
def _files_beside(campaign: Path) -> tuple[Path, ...]:
    """Every move needs these, and making the paths takes longer than taking the lock."""
    parts = ("lock", "queue", "wanted")
    return tuple(campaign.with_name(f".{campaign.stem}.{part}") for part in parts)


@contextmanager
def held_if_free(path: Path) -> Iterator[bool]:
    with _opened(path) as lock:
        yield _acquire(lock, deadline=0)


@contextmanager
def _opened(path: Path) -> Iterator[int]:
    """Closing it releases its lock."""
    descriptor = os.open(path, os.O_RDWR | os.O_CREAT, PRIVATE)
    try:
        yield descriptor
    finally:
        os.close(descriptor)


def _acquire(descriptor: int, deadline: float) -> bool:
    while not _take_if_free(descriptor):
        if monotonic() >= deadline:
            return False
        sleep(_POLL)
    return True


def _take_if_free(descriptor: int) -> bool:
    """On Unix, filelock makes this same call, and loading it takes half a megabyte."""
    if sys.platform == "win32":
        from filelock import lock_descriptor

        return lock_descriptor(descriptor, blocking=False)
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except (BlockingIOError, PermissionError):  # the latter from some network shares
        return False
    return True
