"""Requests that may take long or fail, each from a task of its own and with its own back-off."""

import asyncio
import logging
from collections import defaultdict
from collections.abc import Awaitable, Callable

from talemill_core.text.errors import Refusal
from talemill_relay.backoff import Backoff
from talemill_relay.matrix.api import MatrixError

log = logging.getLogger(__name__)


class Retries:
    """A request is known by its purpose. It is tried again only if it is asked for again."""

    def __init__(self, on_change: Callable[[], None]) -> None:
        self._on_change = on_change
        self._running: dict[str, asyncio.Task[None]] = {}
        self._resting: dict[str, asyncio.TimerHandle] = {}
        self._backoffs: defaultdict[str, Backoff] = defaultdict(lambda: Backoff(2, 900, factor=3))

    def is_running(self, purpose: str) -> bool:
        return purpose in self._running

    def ask(self, purpose: str, work: Callable[[], Awaitable[None]]) -> None:
        if purpose not in self._running and purpose not in self._resting:
            self._running[purpose] = asyncio.create_task(self._run(purpose, work))

    def retry_now(self) -> None:
        """Something has changed that may let them succeed."""
        while self._resting:
            self._resting.popitem()[1].cancel()

    async def close(self) -> None:
        self.retry_now()
        tasks = list(self._running.values())
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)

    async def _run(self, purpose: str, work: Callable[[], Awaitable[None]]) -> None:
        delay = self._backoffs[purpose].delay()  # even after success, against a kicking match
        try:
            await work()
        except (MatrixError, Refusal, OSError) as error:
            delay = max(delay, getattr(error, "retry_after", 0))
            log.warning("matrix: can't %s: %s; trying again in %.0f s", purpose, error, delay)
        except Exception:
            log.exception("matrix: can't %s", purpose)
        del self._running[purpose]
        self._resting[purpose] = asyncio.get_running_loop().call_later(delay, self._wake, purpose)
        self._on_change()

    def _wake(self, purpose: str) -> None:
        del self._resting[purpose]
        self._on_change()
