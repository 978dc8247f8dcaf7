"""Sharing a gateway's one thread, so that no amount of other work keeps a move waiting.

A move is judged and acked in plain callbacks of the event loop. Everything else runs in tasks, and
the loop would run every task that is ready before it looked at its sockets again. So 50 requests
of 10 ms each would hold every race up for half a second.

Here, tasks share one slice of time in each turn of the loop. Once it is used up the rest wait, and
those whose owner has used least go first. Code whose work grows with its input calls `give_way`
as it goes, since a task can only be stopped where it awaits.
"""

import asyncio
import gc
import heapq
import itertools
import sys
import types
from collections import defaultdict
from collections.abc import Callable, Coroutine, Generator, Iterable
from concurrent.futures import ThreadPoolExecutor
from contextvars import ContextVar
from time import perf_counter, thread_time
from typing import Any, NamedTuple, TypeVar

T = TypeVar("T")

OWNER: ContextVar[str] = ContextVar("owner", default="")
"""For whom a task works: an address, a room or the server. The tasks that it starts inherit it."""

_SLICE_S = 0.002
_LONGEST_SLICE_S = 0.008
_LONGEST_STEP_S = 0.001
_MOST_WOKEN_A_TURN = 64
_USE_REMEMBERED_S = 1
_WORK_A_COLLECTION_S = 0.1

_ASIDE = ThreadPoolExecutor(1)
_step_began_at = 0.0


async def give_way() -> None:
    """Lets other work run, if this task has had the thread for long."""
    if perf_counter() - _step_began_at > _LONGEST_STEP_S:
        await asyncio.sleep(0)


async def gathered(items: Iterable[T]) -> list[T]:
    """Like `list`, for items that take time to make."""
    made = []
    for item in items:
        made.append(item)
        await give_way()
    return made


async def aside(work: Callable[[], T]) -> T:
    """Runs a call that can't give way in a thread. One is enough, given the GIL."""
    return await asyncio.get_running_loop().run_in_executor(_ASIDE, work)


def share_the_loop() -> None:
    """Has every task that is made from now on run in slices."""
    sys.setswitchinterval(_LONGEST_STEP_S)
    asyncio.get_running_loop().set_task_factory(_Slices().new_task)


class _Waiter(NamedTuple):
    used_s: float
    """By this task alone, so that an owner's small requests pass their large ones."""
    arrival: int
    turn: asyncio.Future[None]


class _Slices:
    def __init__(self) -> None:
        self._loop = asyncio.get_running_loop()
        self._slice_s = _SLICE_S
        self._spent_s = self._uncollected_s = 0.0
        self._turn_began_at: float | None = None
        """When this turn began, by the thread's CPU clock. None while no task has run or waits."""
        self._waiters: defaultdict[str, list[_Waiter]] = defaultdict(list)
        """A heap for each owner, so that a turn takes no longer when thousands wait."""
        self._arrivals = itertools.count()
        self._has_queue = False
        """Some tasks were waiting as this turn began, so no other may go before them."""
        self._used_s: defaultdict[str, float] = defaultdict(float)
        self._forget_use_at = 0.0

    def new_task(self, loop: Any, work: Any, **options: Any) -> asyncio.Task[Any]:
        task = asyncio.Task(self._run(work), loop=loop, **options)
        # If it is cancelled before its first step, nothing else would close the coroutine.
        task.add_done_callback(lambda _: work.close())
        return task

    async def _run(self, work: Coroutine[Any, Any, T]) -> T:
        return await self._step_by_step(work)

    @types.coroutine
    def _step_by_step(self, work: Coroutine[Any, Any, T]) -> Generator[Any, None, T]:
        """Drives a coroutine as its task would, but takes a step only while the slice lasts."""
        global _step_began_at
        used_s = 0.0
        thrown: list[BaseException] = []
        while True:
            try:
                must_wait = self._has_queue or self._spent_s >= self._slice_s
                while must_wait:
                    waiter = _Waiter(used_s, next(self._arrivals), self._loop.create_future())
                    heapq.heappush(self._waiters[OWNER.get()], waiter)
                    yield from waiter.turn
                    must_wait = self._spent_s >= self._slice_s
            except BaseException as cancellation:
                thrown = [cancellation]
            began_at = _step_began_at = perf_counter()
            try:
                awaited = work.throw(thrown.pop()) if thrown else work.send(None)
            except StopIteration as end:
                result: T = end.value
                return result
            finally:
                used_s += self._charge(began_at)
            try:
                yield awaited
            except BaseException as error:
                thrown = [error]

    def _charge(self, began_at: float) -> float:
        took_s = perf_counter() - began_at
        self._spent_s += took_s
        self._used_s[OWNER.get()] += took_s
        if self._turn_began_at is None:
            self._turn_began_at = thread_time() - took_s
            self._loop.call_soon(self._next_turn)
        return took_s

    def _next_turn(self) -> None:
        now = thread_time()
        # However many moves there are, races must start and end, so a slice grows with the rest
        # of the turn. Time for which another process had the core doesn't count.
        others_s = now - (self._turn_began_at or now) - self._spent_s
        self._uncollected_s += self._spent_s
        if self._uncollected_s > _WORK_A_COLLECTION_S:
            # Python collects only when objects grow in number. While a rush frees as many as it
            # makes, young ones would pile up for a single long collection.
            gc.collect(generation=1)
            self._uncollected_s = 0.0
        self._slice_s, self._spent_s = min(max(_SLICE_S, others_s), _LONGEST_SLICE_S), 0.0
        self._turn_began_at, self._has_queue = None, bool(self._waiters)
        if now >= self._forget_use_at:
            self._used_s.clear()
            self._forget_use_at = now + _USE_REMEMBERED_S
        if self._waiters:
            self._wake_least_served()
            self._turn_began_at = now
            self._loop.call_soon(self._next_turn)

    def _wake_least_served(self) -> None:
        left = _MOST_WOKEN_A_TURN
        for owner in heapq.nsmallest(left, self._waiters, key=self._used_s.__getitem__):
            waiters = self._waiters[owner]
            while waiters and left:
                if not (turn := heapq.heappop(waiters).turn).done():
                    turn.set_result(None)
                    left -= 1
            if not waiters:
                del self._waiters[owner]
