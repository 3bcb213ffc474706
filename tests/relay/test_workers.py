import asyncio
import threading
import time
import weakref
from contextlib import closing
from functools import partial

import pytest

from talemill_relay.workers import Workers

PATIENCE = 30


def run(test, most=8):
    async def with_workers():
        with closing(Workers(most)) as workers:
            async with asyncio.timeout(PATIENCE):
                await test(workers)

    asyncio.run(with_workers())


def test_jobs_that_follow_one_another_share_a_thread():
    async def test(workers):
        meeting = threading.Barrier(3, timeout=PATIENCE)
        await asyncio.gather(*(workers.do(meeting.wait) for _ in range(3)))
        used = {await workers.do(threading.get_ident) for _ in range(10)}
        assert len(used) == 1
        assert threading.get_ident() not in used

    run(test)


def test_a_failure_reaches_the_caller_and_frees_the_thread():
    async def test(workers):
        with pytest.raises(ZeroDivisionError):
            await workers.do(lambda: 1 / 0)
        assert await workers.do(lambda: 2) == 2

    run(test, most=1)


def test_beyond_the_limit_jobs_wait_for_a_thread():
    async def test(workers):
        meeting = threading.Barrier(2, timeout=PATIENCE)

        def meet():
            meeting.wait()
            return threading.get_ident()

        used = await asyncio.gather(*(workers.do(meet) for _ in range(20)))
        assert len(set(used)) == 2

    run(test, most=2)


def test_a_job_is_collected_once_however_near_the_brief_wait_it_ends():
    async def test(workers):
        for number in range(200):
            work = partial(lambda n: time.sleep(0.0008 + n / 500_000) or n, number)
            assert await workers.do(work) == number

    run(test, most=1)


def test_a_cancelled_job_keeps_its_thread_until_it_is_finished():
    async def test(workers):
        gate, finished = threading.Event(), []
        first = asyncio.create_task(workers.do(lambda: finished.append(gate.wait(PATIENCE))))
        await asyncio.sleep(0)
        first.cancel()
        asyncio.get_running_loop().call_soon(gate.set)
        assert await workers.do(finished.copy) == [True]

    run(test, most=1)


def test_closing_waits_for_the_work_in_hand():
    gate, finished = threading.Event(), []

    async def test(workers):
        job = asyncio.create_task(workers.do(lambda: finished.append(gate.wait(PATIENCE))))
        await asyncio.sleep(0)
        job.cancel()
        threading.Timer(0.05, gate.set).start()

    run(test)
    assert finished == [True]


def test_an_idle_thread_keeps_nothing_of_its_last_job():
    async def test(workers):
        result = weakref.ref(await workers.do(set))
        while result() is not None:  # noqa: ASYNC110
            await asyncio.sleep(0.01)

    run(test)
