"""Threads for whatever would hold up the event loop."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from queue import Empty, SimpleQueue
from threading import Thread
from typing import Any, TypeVar

Result = TypeVar("Result")

# Most moves are done by then, and waiting for them is cheaper than being woken by the event loop.
_BRIEF_WAIT = 0.001  # seconds

_Outcome = tuple[Any, BaseException | None]


class _Job:
    def __init__(self, work: Callable[[], Any]) -> None:
        self.work = work
        self.outcome: SimpleQueue[_Outcome] = SimpleQueue()
        self.wake: Callable[[], object] | None = None  # set once the caller has stopped waiting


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
        inbox, job = self._idle.pop() if self._idle else self._start_thread(), _Job(work)
        inbox.put(job)
        result: Result
        try:
            outcome = job.outcome.get(timeout=_BRIEF_WAIT)
            self._free(inbox)
        except Empty:
            outcome = None
        result, error = outcome or await self._when_done(job, inbox)
        if error:
            raise error
        return result

    def close(self) -> None:
        """Wait for the work that is under way."""
        for inbox in self._threads:
            inbox.put(None)
        for thread in self._threads.values():
            thread.join()

    def _when_done(self, job: _Job, inbox: _Inbox) -> asyncio.Future[_Outcome]:
        loop = asyncio.get_running_loop()
        done: asyncio.Future[_Outcome] = loop.create_future()

        def collect() -> None:
            if not job.outcome.empty():
                outcome, job.wake = job.outcome.get(), None
                self._free(inbox)
                if not done.cancelled():
                    done.set_result(outcome)

        job.wake = lambda: loop.call_soon_threadsafe(collect)
        collect()  # the thread may have finished just too early to see `wake`
        return done

    def _free(self, inbox: _Inbox) -> None:
        self._idle.append(inbox)
        self._places.release()

    def _start_thread(self) -> _Inbox:
        inbox = _Inbox()
        thread = Thread(target=_serve, args=(inbox,), daemon=True)
        try:
            thread.start()
        except RuntimeError:  # the system allows no more
            self._places.release()
            raise
        self._threads[inbox] = thread
        return inbox


def _serve(inbox: _Inbox) -> None:
    while job := inbox.get():
        _run(job)
        del job  # or an idle thread would keep the reply, and all that it was read from


def _run(job: _Job) -> None:
    try:
        job.outcome.put((job.work(), None))
    except BaseException as error:
        job.outcome.put((None, error))
    if wake := job.wake:
        with suppress(RuntimeError):  # the loop has closed
            wake()
