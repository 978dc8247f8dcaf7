"""Each player's career, history and head-to-heads, and which races have been added to them."""

import asyncio
from collections.abc import AsyncIterator, Mapping, Sequence
from itertools import chain

from tripeaks_protocol.paging import PageQuery
from tripeaks_protocol.records import PastRace
from tripeaks_server.domain.career.finished import Finished
from tripeaks_server.domain.career.records import Career
from tripeaks_server.domain.career.rivals import Meetings
from tripeaks_server.domain.challenge.challenge import DAY_MS
from tripeaks_server.store import keys
from tripeaks_server.store.documents import Document, Unreadable
from tripeaks_server.store.lifetimes import LOAD_TEST_MS, MARKER_MS, Lifetimes
from tripeaks_server.store.lua import load_lua
from tripeaks_server.store.redis.batching import long_reads
from tripeaks_server.store.redis.router import Router
from tripeaks_server.store.transactions import Transaction

MOST_HISTORY = 500
FINISHED = Document(Finished, remembered=100)

_LOAD_MEETINGS = load_lua("load_meetings", "no-writes")
_CAREER = Document(Career)
_MEETINGS = Document(Meetings, is_packed=True)
_PAST_RACE = Document(PastRace, is_packed=True)
# Stands in for a deleted player's career, so that a race still being counted can't revive it.
_DELETED = "deleted"


def _career(player: str) -> str:
    return keys.ledger(f"career:{player}")


def _history(player: str) -> str:
    return keys.ledger(f"history:{player}")


def _meetings(player: str) -> str:
    return keys.ledger(f"meetings:{player}")


def _counted(race: str) -> str:
    return keys.ledger(f"counted:{race}")


def _races_on(day: int) -> str:
    return keys.ledger(f"races:{day}")


class LedgerStore:
    def __init__(self, router: Router, lifetimes: Lifetimes) -> None:
        self._router = router
        self._lifetime_ms = lifetimes.player_ms
        self._long_reads = long_reads()

    def transaction(self) -> Transaction:
        return Transaction(self._router)

    async def read_for_counting(
        self, change: Transaction, people: Mapping[str, Sequence[str]]
    ) -> tuple[set[str], dict[str, Career]]:
        """Takes each race's players. Returns the uncounted races, and the players' careers."""
        players = list(dict.fromkeys(chain(*people.values())))
        stored = await change.read_strings([*map(_counted, people), *map(_career, players)])
        markers, careers = stored[: len(people)], stored[len(people) :]
        uncounted = {race for race, marker in zip(people, markers, strict=True) if not marker}
        return uncounted, _read_careers(players, careers) if uncounted else {}

    def mark_counted(self, change: Transaction, finished: Finished) -> None:
        kept_ms = LOAD_TEST_MS if finished.is_rehearsal else MARKER_MS
        change.write("SET", _counted(finished.race), 1, "PX", kept_ms)

    def add_race_to_day(self, change: Transaction, day: int) -> None:
        change.write("INCRBY", _races_on(day), 1)
        change.write("PEXPIREAT", _races_on(day), (day + 2) * DAY_MS)

    async def races_on(self, day: int) -> int:
        return int(await self._router.command("GET", _races_on(day)) or 0)

    async def careers_to_change(
        self, change: Transaction, players: Sequence[str]
    ) -> dict[str, Career]:
        """Reads careers within a transaction. Players who have been deleted are left out."""
        return _read_careers(players, await change.read_strings(list(map(_career, players))))

    def write_career(self, change: Transaction, player: str, career: Career) -> None:
        change.write("SET", _career(player), _CAREER.write(career), "PX", self._lifetime_ms)

    def add_to_history(self, change: Transaction, player: str, past: PastRace) -> None:
        change.push(_history(player), _PAST_RACE.write(past), MOST_HISTORY, self._lifetime_ms)

    def add_meetings(self, change: Transaction, player: str, row: Meetings) -> None:
        """Follow it with `renew_meetings`, which gives the list its lifetime."""
        change.write("RPUSH", _meetings(player), _MEETINGS.write(row))

    def renew_meetings(self, change: Transaction, player: str) -> None:
        change.write("PEXPIRE", _meetings(player), self._lifetime_ms)

    async def meetings_to_fold(self, change: Transaction, player: str) -> list[Meetings]:
        """Reads a player's meetings, oldest first. The commit fails if they are folded first."""
        await change.read("LINDEX", _meetings(player), 0)
        rows = await self._router.command("LRANGE", _meetings(player), 0, -1)
        meetings = [row async for row in _MEETINGS.read_each(rows)]
        if len(meetings) < len(rows):
            raise Unreadable
        return meetings

    def replace_meetings(
        self, change: Transaction, player: str, oldest: int, folded: Meetings
    ) -> None:
        """Replaces the `oldest` rows with their sum. Follow it with `renew_meetings`."""
        change.write("LTRIM", _meetings(player), oldest, -1)
        change.write("LPUSH", _meetings(player), _MEETINGS.write(folded))

    async def history_to_erase(self, change: Transaction, player: str) -> AsyncIterator[PastRace]:
        """Reads a player's history. The commit fails if a race is added to it first."""
        await change.read("LINDEX", _history(player), 0)
        return _PAST_RACE.read_each(await self._router.command("LRANGE", _history(player), 0, -1))

    def erase(self, change: Transaction, player: str) -> None:
        change.write("SET", _career(player), _DELETED, "PX", MARKER_MS)
        change.write("DEL", _history(player))
        change.write("DEL", _meetings(player))

    async def career(self, player: str) -> Career:
        return _read_career(await self._router.command("GET", _career(player))) or Career()

    async def career_and_meetings(self, player: str) -> tuple[Career, list[Meetings]]:
        async with self._long_reads:
            touched = [_career(player), _meetings(player)]
            career, rows = await self._router.run(_LOAD_MEETINGS, touched)
        return _read_career(career) or Career(), [row async for row in _MEETINGS.read_each(rows)]

    async def history(
        self, player: str, page: PageQuery | None = None
    ) -> tuple[list[PastRace], int]:
        """A page of the player's history, or all of it, and its whole length."""
        span = (page.offset, page.offset + page.limit - 1) if page else (0, -1)
        async with self._long_reads:
            rows, total = await asyncio.gather(
                self._router.command("LRANGE", _history(player), *span),
                self._router.command("LLEN", _history(player)),
            )
        return [past async for past in _PAST_RACE.read_each(rows)], total


def _read_careers(players: Sequence[str], stored: Sequence[str | None]) -> dict[str, Career]:
    careers = zip(players, map(_read_career, stored), strict=True)
    return {player: career for player, career in careers if career}


def _read_career(stored: str | None) -> Career | None:
    if stored == _DELETED:
        return None
    return _CAREER.read(stored) if stored else Career()
