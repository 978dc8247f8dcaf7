"""However many tasks are busy, the event loop keeps turning, and each owner gets a share."""

import asyncio
import gc
import itertools
from contextvars import Context

import pytest

from tripeaks_server import slices


@pytest.fixture
async def work(monkeypatch):
    """Gives a step of so many milliseconds, by a clock that nothing else moves."""
    clock = [0.0]
    monkeypatch.setattr(slices, "perf_counter", lambda: clock[0])
    monkeypatch.setattr(slices, "thread_time", lambda: 0.0)
    slices.share_the_loop()
    yield lambda ms: clock.__setitem__(0, clock[0] + ms / 1000)
    asyncio.get_running_loop().set_task_factory(None)


def start(owner, coroutine):
    context = Context()
    context.run(slices.OWNER.set, owner)
    return asyncio.create_task(coroutine, context=context)


async def test_a_turn_of_the_loop_runs_only_a_slice_of_the_waiting_work(work):
    loop, turns, ran_in = asyncio.get_running_loop(), [0], []

    def count_turns():
        turns[0] += 1
        if len(ran_in) < 300:
            loop.call_soon(count_turns)

    async def request():
        work(1.5)
        ran_in.append(turns[0])

    loop.call_soon(count_turns)
    await asyncio.gather(*(request() for _ in range(300)))
    assert max(len(list(same)) for _, same in itertools.groupby(ran_in)) == 2


async def test_one_owners_crowd_keeps_no_other_owner_waiting(work):
    done = []

    async def request(who):
        for _ in range(3):
            work(2)
            await slices.give_way()
        done.append(who)

    crowd = [start("rude", request("rude")) for _ in range(300)]
    await asyncio.gather(*crowd, start("other", request("other")))
    assert done[0] == "other"


async def test_cancellations_and_errors_reach_a_task_that_waits_for_its_slice(work):
    async def failing():
        work(10)
        await slices.give_way()
        raise ValueError

    async def patient():
        async with asyncio.timeout(0):
            work(10)
            await asyncio.Event().wait()

    tasks = [asyncio.create_task(each()) for each in (failing, patient, failing, failing)]
    tasks[2].cancel()
    await asyncio.sleep(0)
    tasks[3].cancel()
    ends = await asyncio.gather(*tasks, return_exceptions=True)
    cancelled = asyncio.CancelledError
    assert list(map(type, ends)) == [ValueError, TimeoutError, cancelled, cancelled]


async def test_a_slice_does_not_grow_while_another_process_has_the_core(work):
    loop, ran = asyncio.get_running_loop(), [0]

    def lose_the_core():
        work(100)
        if sum(ran) < 300:
            ran.append(0)
            loop.call_soon(lose_the_core)

    async def request():
        work(1.5)
        ran[-1] += 1

    loop.call_soon(lose_the_core)
    await asyncio.gather(*(request() for _ in range(300)))
    assert max(ran) == 2


async def test_young_objects_do_not_pile_up_while_tasks_free_as_many_as_they_make(work):
    held = [[] for _ in range(20_000)]
    gc.collect()

    async def replace_some(first):
        work(10)
        for index in range(first, first + 100):
            held[index] = []

    await asyncio.gather(*map(replace_some, range(0, len(held), 100)))
    young = {id(each) for generation in (0, 1) for each in gc.get_objects(generation)}
    assert sum(id(each) in young for each in held) < 2000
