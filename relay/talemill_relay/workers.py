"""Threads for whatever would hold up the event loop."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from queue import SimpleQueue
from threading import Thread
from typing import Any, NamedTuple, TypeVar

Result = TypeVar("Result")


class _Job(NamedTuple):
    work: Callable[[], Any]
    done: asyncio.Future[Any]


_Inbox = SimpleQueue[_Job | None]


class Workers:
    """Made only as needed, and each job goes to the one that finished last.

    A ThreadPoolExecutor takes its threads in turn, wakes two for one job and chains two futures,
    which was a tenth of a reply. Here only the event loop keeps the books, so they need no locks.
    """

    def __init__(self, most: int) -> None:
        self._places = asyncio.Semaphore(most)
        self._threads: dict[_Inbox, Thread] = {}
        self._idle: list[_Inbox] = []

    async def do(self, work: Callable[[], Result]) -> Result:
        """Once a thread has it, the work is finished even if the caller is cancelled."""
        await self._places.acquire()
        done: asyncio.Future[Result] = asyncio.get_running_loop().create_future()
        (self._idle.pop() if self._idle else self._start_thread()).put(_Job(work, done))
        return await done

    def close(self) -> None:
        """Wait for the work that is under way."""
        for inbox in self._threads:
            inbox.put(None)
        for thread in self._threads.values():
            thread.join()

    def _start_thread(self) -> _Inbox:
        inbox = _Inbox()
        thread = Thread(target=self._serve, args=(inbox,), daemon=True)
        try:
            thread.start()
        except RuntimeError:  # the system allows no more
            self._places.release()
            raise
        self._threads[inbox] = thread
        return inbox

    def _serve(self, inbox: _Inbox) -> None:
        while job := inbox.get():
            self._run(job, inbox)
            del job  # or an idle thread would keep the reply, and all that it was read from

    def _run(self, job: _Job, inbox: _Inbox) -> None:
        settle: Callable[[Any], None]
        try:
            settle, outcome = job.done.set_result, job.work()
        except BaseException as error:
            settle, outcome = job.done.set_exception, error

        def finish() -> None:
            self._idle.append(inbox)
            self._places.release()
            if not job.done.cancelled():
                settle(outcome)

        with suppress(RuntimeError):  # the loop has closed
            job.done.get_loop().call_soon_threadsafe(finish)
