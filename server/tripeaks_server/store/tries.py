"""The bound on every loop that reads, decides, and tries again if somebody else wrote first."""

from collections.abc import Awaitable, Callable, Iterator
from typing import TypeVar

from tripeaks_protocol.refusal import Refusal
from tripeaks_server.store.redis.router import unavailable

T = TypeVar("T")

MOST_TRIES = 100


def tries() -> Iterator[int]:
    """Use it in place of `while True`. Once the tries run out, it refuses as `unavailable`."""
    yield from range(MOST_TRIES)
    raise _out_of_tries()


async def until_done(attempt: Callable[[], Awaitable[T | None]]) -> T:
    """The attempt's first true result, within the same number of tries."""
    for _ in range(MOST_TRIES):
        if result := await attempt():
            return result
    raise _out_of_tries()


def _out_of_tries() -> Refusal:
    return unavailable("too many changes came at once")
