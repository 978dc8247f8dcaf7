"""Running tasks: work that no request waits for, and calls that share a round trip."""

import asyncio
import logging
import random
from collections.abc import Awaitable, Callable, Coroutine, Hashable
from contextvars import Context
from typing import Any, Generic, TypeVar
from weakref import WeakValueDictionary

from tripeaks_protocol.refusal import Refusal
from tripeaks_server.slices import OWNER

logger = logging.getLogger("tripeaks")

T = TypeVar("T")

_FIRST_PAUSE_S = 0.05
_LONGEST_PAUSE_S = 1.0
_CANCELLATIONS = 10
_WAIT_AFTER_CANCELLING_S = 0.2


class Background:
    def __init__(self) -> None:
        self._tasks: set[asyncio.Task[None]] = set()
        self._closed = False

    def start(self, work: Coroutine[Any, Any, None], owner: str = "server") -> asyncio.Task[None]:
        """Runs work in a task. A refusal ends it quietly, since a deadline will retry it."""
        context = Context()
        context.run(OWNER.set, owner)
        task = asyncio.create_task(work, context=context)
        self._tasks.add(task)
        task.add_done_callback(self._finished)
        if self._closed:
            task.cancel()
        return task

    async def close(self) -> None:
        """Cancels all the work, and returns within about two seconds."""
        self._closed = True
        # A task can lose a cancellation, as when a `gather` fails at the same moment.
        for _ in range(_CANCELLATIONS):
            if not self._tasks:
                return
            for task in self._tasks:
                task.cancel()
            await asyncio.wait(self._tasks, timeout=_WAIT_AFTER_CANCELLING_S)
        logger.error("background work did not stop", extra={"tasks": len(self._tasks)})

    def _finished(self, task: asyncio.Task[None]) -> None:
        self._tasks.discard(task)
        log_any_bug(task)


class Shared(Generic[T]):
    """A call that a crowd makes at once, and that is made for one set of arguments at a time.

    Those who ask while it is running share its next run. So unlike a cache, it never gives an
    answer that is older than the question.
    """

    def __init__(self, call: Callable[..., Awaitable[T]]) -> None:
        self._call = call
        self._turns: WeakValueDictionary[Hashable, asyncio.Lock] = WeakValueDictionary()
        self._next_runs: dict[Hashable, asyncio.Task[T]] = {}

    async def __call__(self, *arguments: Hashable) -> T:
        if arguments not in self._next_runs:
            self._next_runs[arguments] = asyncio.create_task(self._run(arguments))
        # One caller who gives up must not cancel it for the rest.
        return await asyncio.shield(self._next_runs[arguments])

    async def _run(self, arguments: tuple[Hashable, ...]) -> T:
        async with self._turns.setdefault(arguments, asyncio.Lock()):
            del self._next_runs[arguments]
            return await self._call(*arguments)


def log_any_bug(work: asyncio.Future[Any]) -> None:
    """A done-callback, for work whose result nobody reads."""
    error = None if work.cancelled() else work.exception()
    if error and not isinstance(error, Refusal):
        logger.error("background work failed", exc_info=error)


async def persistently(attempt: Callable[[], Awaitable[object]]) -> None:
    """Repeats an attempt for as long as Redis is away."""
    pause_s = _FIRST_PAUSE_S
    while True:
        try:
            await attempt()
        except Refusal as refusal:
            if not refusal.code.retry:
                raise
        else:
            return
        await asyncio.sleep(random.uniform(pause_s / 2, pause_s))
        pause_s = min(2 * pause_s, _LONGEST_PAUSE_S)


async def together(*work: Awaitable[Any]) -> list[Any]:
    """Like `gather`, but it raises the first failure in the order given, and cancels the rest."""
    tasks = [asyncio.ensure_future(each) for each in work]
    try:
        return [await task for task in tasks]
    finally:
        for task in tasks:
            task.cancel()
