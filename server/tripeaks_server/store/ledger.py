"""What crosses rooms: each player's career and history, fed from the partitions' outboxes."""

import asyncio

from tripeaks_protocol.paging import PageQuery
from tripeaks_protocol.records import PastRace
from tripeaks_server.domain.challenge import DAY_MS
from tripeaks_server.domain.finished import Finished
from tripeaks_server.domain.records import Career
from tripeaks_server.store import keys
from tripeaks_server.store.documents import Document
from tripeaks_server.store.lifetimes import MARKER_MS, Lifetimes
from tripeaks_server.store.redis.router import Router
from tripeaks_server.store.transaction import Transaction

MOST_HISTORY = 500
FINISHED = Document(Finished)

_CAREER = Document(Career)
_PAST_RACE = Document(PastRace)
# Stands in for a deleted player's career, so that a race still being counted can't revive it.
_DELETED = "deleted"


def _career(player: str) -> str:
    return keys.ledger(f"career:{player}")


def _history(player: str) -> str:
    return keys.ledger(f"history:{player}")


def _replays(player: str) -> str:
    """Every replay that may hold the player's name. There can be more than the history keeps."""
    return keys.ledger(f"replays:{player}")


class LedgerStore:
    def __init__(self, router: Router, lifetimes: Lifetimes) -> None:
        self._router = router
        self._lifetimes = lifetimes

    async def has_uncounted(self, partition: int) -> bool:
        return bool(await self._router.command("EXISTS", keys.outbox(partition)))

    async def outbox(self, partition: int) -> list[Finished]:
        """What this release can't read stays there, for one that can."""
        stored = await self._router.command("HVALS", keys.outbox(partition))
        return sorted(FINISHED.read_all(stored), key=lambda finished: finished.ended_at)

    async def clear(self, partition: int, race: str) -> None:
        await self._router.command("HDEL", keys.outbox(partition), race)

    def transaction(self) -> Transaction:
        return Transaction(self._router)

    async def claim(self, change: Transaction, race: str) -> bool:
        """Whether the race has yet to be counted. If so, this transaction counts it."""
        marker = keys.ledger(f"counted:{race}")
        change.write("SET", marker, 1, "PX", MARKER_MS)
        return await change.read("GET", marker) is None

    async def career_to_change(self, change: Transaction, player: str) -> Career | None:
        """None for a player who has been deleted."""
        return _read_career(await change.read("GET", _career(player)))

    def write_career(self, change: Transaction, player: str, career: Career) -> None:
        doc = _CAREER.write(career)
        change.write("SET", _career(player), doc, "PX", self._lifetimes.player_ms)

    def add_to_history(self, change: Transaction, player: str, past: PastRace) -> None:
        change.write("LPUSH", _history(player), _PAST_RACE.write(past))
        change.write("LTRIM", _history(player), 0, MOST_HISTORY - 1)
        change.write("PEXPIRE", _history(player), self._lifetimes.player_ms)
        # A race that ends in an outage is settled late, and its replay lasts that much longer.
        kept_ms = self._lifetimes.replay_ms + DAY_MS
        change.write("ZADD", _replays(player), past.ended_at, past.race)
        change.write("ZREMRANGEBYSCORE", _replays(player), 0, past.ended_at - kept_ms)
        change.write("PEXPIRE", _replays(player), kept_ms)

    async def replays_to_erase(self, change: Transaction, player: str) -> list[str]:
        """The transaction fails if another race of the player's is counted first."""
        await change.read("LINDEX", _history(player), 0)
        return list(await self._router.command("ZRANGE", _replays(player), 0, -1))

    def erase(self, change: Transaction, player: str) -> None:
        change.write("SET", _career(player), _DELETED, "PX", MARKER_MS)
        change.write("DEL", _history(player))
        change.write("DEL", _replays(player))

    async def career(self, player: str) -> Career:
        return _read_career(await self._router.command("GET", _career(player))) or Career()

    async def history(
        self, player: str, page: PageQuery | None = None
    ) -> tuple[list[PastRace], int]:
        """A page of it, or all, and its whole length."""
        span = (page.offset, page.offset + page.limit - 1) if page else (0, -1)
        rows, total = await asyncio.gather(
            self._router.command("LRANGE", _history(player), *span),
            self._router.command("LLEN", _history(player)),
        )
        return _PAST_RACE.read_all(rows), total


def _read_career(stored: str | None) -> Career | None:
    if stored == _DELETED:
        return None
    return _CAREER.read(stored) if stored else Career()
