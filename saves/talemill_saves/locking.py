"""One writer at a time, and a fair wait for the rest.

A file lock is polled, so a busy writer would take it back before any waiter looked. A waiter
therefore holds a second lock, the turnstile, and raises a flag; whoever sees the flag queues at the
turnstile too. With nobody waiting, that costs one `stat`.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from time import monotonic

from talemill_saves.errors import Unusable

PATIENCE = 5.0  # seconds: a suspended terminal must not stall a daemon for ever
_POLL = 0.001


class Busy(Unusable):
    def __init__(self) -> None:
        super().__init__(
            "Another program has the campaign locked, perhaps a suspended terminal. "
            "Nothing was rolled; try again."
        )


class CampaignLock:
    def __init__(self, campaign: Path) -> None:
        from filelock import FileLock  # slow to import, and looking takes no lock

        real = campaign.resolve()
        self._flag = real.with_name(f".{real.stem}.wanted")
        self._lock = FileLock(real.with_name(f".{real.stem}.lock"), mode=0o600)
        self._turnstile = FileLock(real.with_name(f".{real.stem}.queue"), mode=0o600)

    @contextmanager
    def held(self) -> Iterator[None]:
        if self._flag.exists() or not self._acquire(0):
            self._queue()
        try:
            yield
        finally:
            self._lock.release()

    def _acquire(self, timeout: float) -> bool:
        try:
            self._lock.acquire(timeout, _POLL)
        except TimeoutError:
            return False
        return True

    def _queue(self) -> None:
        deadline = monotonic() + PATIENCE
        try:
            with self._turnstile.acquire(PATIENCE, _POLL):
                self._flag.touch(0o600)
                acquired = self._acquire(max(0, deadline - monotonic()))
                self._flag.unlink(missing_ok=True)
        except TimeoutError:  # the one at the turnstile may be suspended, with the lock itself free
            acquired = self._acquire(0)
        if not acquired:
            raise Busy
