"""Keeping the disk and the ciphers off the event loop, which IRC shares."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Self, TypeVar

Result = TypeVar("Result")


class Worker:
    """One thread. What it is given is done in order, even if the caller is cancelled."""

    async def __aenter__(self) -> Self:
        self._thread = ThreadPoolExecutor(1)
        return self

    async def __aexit__(self, *_: object) -> None:
        await asyncio.to_thread(self._thread.shutdown)

    async def do(self, work: Callable[[], Result]) -> Result:
        return await asyncio.shield(asyncio.wrap_future(self._thread.submit(work)))
