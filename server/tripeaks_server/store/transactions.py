"""Transactions: writes to keys of one hash tag that are made only if what was read is unchanged."""

from collections.abc import Awaitable, Callable, Iterator
from typing import TypeVar

from tripeaks_protocol.refusal import Refusal
from tripeaks_server.store import keys
from tripeaks_server.store.lifetimes import OUTCOME_MS
from tripeaks_server.store.lua import load_lua
from tripeaks_server.store.redis.connection import RedisCall, Value
from tripeaks_server.store.redis.router import Router

_CREATE = load_lua("transact")
_UPDATE = load_lua("transact", "allow-oom")


class Transaction:
    """Reads go to Redis at once. Writes wait for `commit`, so no read sees them."""

    def __init__(self, router: Router) -> None:
        self._router = router
        self._keys: dict[str, int] = {}
        # Both lists are laid out as transact.lua takes its arguments.
        self._guards: list[Value] = []
        self._writes: list[Value] = []

    async def read(self, name: str, key: str, *args: Value) -> str | None:
        """Reads one value, and has the commit fail if it has changed by then."""
        found = await self._router.command(name, key, *args)
        text = None if found is None else str(found)
        self._guards += (text or "", len(args), name, self._number_of(key), *args)
        return text

    async def read_strings(self, wanted: list[str]) -> list[str | None]:
        """Like a `read` with GET for each key, in one command."""
        texts: list[str | None] = await self._router.ask(RedisCall("MGET", wanted))
        for key, text in zip(wanted, texts, strict=True):
            self._guards += (text or "", 0, "GET", self._number_of(key))
        return texts

    def write(self, name: str, key: str, *args: Value) -> None:
        self._writes += (len(args), name, self._number_of(key), *args)

    def push(self, key: str, row: str, most: int, lifetime_ms: int) -> None:
        """Puts a row first in a list that keeps only its newest, and renews the list."""
        self.write("LPUSH", key, row)
        self.write("LTRIM", key, 0, most - 1)
        self.write("PEXPIRE", key, lifetime_ms)

    @property
    def has_writes(self) -> bool:
        return bool(self._writes)

    async def commit(self, *, creates: bool = False, before: int | None = None) -> bool:
        """Makes the writes, and says whether it did. It does not once the time `before` has come.

        A full Redis refuses a transaction that `creates`.
        """
        args = ["" if before is None else before, len(self._guards), *self._guards, *self._writes]
        call = RedisCall(_CREATE if creates else _UPDATE, list(self._keys), args)
        return bool(await self._router.ask(call))

    def _number_of(self, key: str) -> int:
        """The key's index in the script's KEYS."""
        return self._keys.setdefault(key, len(self._keys) + 1)


T = TypeVar("T")

MOST_TRIES = 100


def tries() -> Iterator[int]:
    """Use it in place of `while True`. Once the tries run out, it refuses as `unavailable`."""
    yield from range(MOST_TRIES)
    raise Refusal("too_many_at_once")


async def until_done(attempt: Callable[[], Awaitable[T | None]]) -> T:
    """Repeats an attempt until it gives a true result. It gives up when `tries` would."""
    for _ in range(MOST_TRIES):
        if result := await attempt():
            return result
    raise Refusal("too_many_at_once")


async def create_once(
    router: Router, new_id: str, idempotency_key: str | None, write: Callable[[Transaction], None]
) -> str:
    """Makes something new in the ledger, and returns its id. A repeated key gets the first id."""
    outcome = keys.ledger(f"outcome:{idempotency_key or ''}")
    for _ in tries():
        change = Transaction(router)
        if first := await change.read("GET", outcome):
            return first
        write(change)
        if idempotency_key:
            change.write("SET", outcome, new_id, "PX", OUTCOME_MS)
        if await change.commit(creates=True):
            break
    return new_id
