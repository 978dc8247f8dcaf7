"""A call that a crowd shares is made few times, and its answer is never stale."""

import asyncio

import pytest

from tripeaks_server.service.background import Shared


async def test_those_who_ask_during_a_run_share_the_next_even_if_one_gives_up():
    runs, has_begun, may_end = [], asyncio.Event(), asyncio.Event()

    async def count(name):
        runs.append(name)
        has_begun.set()
        await may_end.wait()
        return runs.count(name)

    shared = Shared(count)
    first = asyncio.create_task(shared("cup"))
    await has_begun.wait()
    impatient, *later = (asyncio.create_task(shared(name)) for name in ["cup"] * 4 + ["shield"])
    await asyncio.sleep(0)
    impatient.cancel()
    may_end.set()

    assert await asyncio.gather(first, *later) == [1, 2, 2, 2, 1]
    assert sorted(runs) == ["cup", "cup", "shield"]


async def test_a_failure_is_not_remembered():
    divisors = iter([0, 2])

    async def divide():
        return 6 / next(divisors)

    shared = Shared(divide)
    with pytest.raises(ZeroDivisionError):
        await shared()
    assert await shared() == 3
