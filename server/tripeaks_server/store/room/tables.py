"""Rooms' tables, which are brought up to date from their lists of races."""

import asyncio

from tripeaks_protocol.paging import PageQuery
from tripeaks_server.domain.room.past_races import MOST_RACES_KEPT
from tripeaks_server.domain.room.table import Snapshot, Tally
from tripeaks_server.slices import give_way
from tripeaks_server.store import keys
from tripeaks_server.store.documents import Document
from tripeaks_server.store.lifetimes import Lifetimes
from tripeaks_server.store.redis.router import Router
from tripeaks_server.store.room.rooms import RoomStore
from tripeaks_server.store.transactions import Transaction, tries

_TALLY = Document(Tally, is_packed=True)
_SNAPSHOT = Document(Snapshot, is_packed=True)
_RACES_AT_ONCE = 20
# Every time zone's day begins on a quarter hour, so the first snapshot of each is kept for longer.
_QUARTER_MS = 900_000
_MOST_QUARTERS = 4000
_MOST_OTHERS = 2000


class TableStore:
    def __init__(self, router: Router, lifetimes: Lifetimes, rooms: RoomStore) -> None:
        self._router = router
        self._lifetimes = lifetimes
        self._rooms = rooms

    async def make_way_for(self, code: str, number: int) -> None:
        """Call it before a race is listed, so that no race leaves the list uncounted.

        It also counts every batch as it fills, so that a reader never has many to catch up on.
        """
        if number > MOST_RACES_KEPT or number % _RACES_AT_ONCE == 0:
            await self.tally(code, number - 1)

    async def tally(self, code: str, finished: int) -> Tally:
        """The totals, once they include the race with this number."""
        key, quarters, others = keys.table_of_room(code)
        for _ in tries():
            change = Transaction(self._router)
            text = await change.read("GET", key)
            tally = _TALLY.read(text) if text else Tally()
            if tally.counted >= finished:
                return tally
            # The commit fails if the list has moved on, or has gone with its room.
            await change.read("LINDEX", keys.races_of_room(code), 0)
            # The list has the newest race first, so the oldest uncounted ones are `behind` deep.
            latest, listed = await self._rooms.races(code, PageQuery(limit=1))
            behind = min(listed, sum([race.number - tally.counted async for race in latest]))
            page = PageQuery(offset=max(0, behind - _RACES_AT_ONCE), limit=_RACES_AT_ONCE)
            races, _ = await self._rooms.races(code, page)
            for race in reversed([race async for race in races if race.number > tally.counted]):
                is_first = race.starts_at // _QUARTER_MS > tally.last_at // _QUARTER_MS
                snapshot = _SNAPSHOT.write(tally.before(race))
                change.write("ZADD", quarters if is_first else others, race.starts_at, snapshot)
                tally = tally.after(race)
                await give_way()
            if not change.has_writes:
                return tally
            change.write("SET", key, _TALLY.write(tally))
            change.write("ZREMRANGEBYRANK", quarters, 0, -_MOST_QUARTERS - 1)
            change.write("ZREMRANGEBYRANK", others, 0, -_MOST_OTHERS - 1)
            for each in (key, quarters, others):
                change.write("PEXPIRE", each, self._lifetimes.name_index_ms)
            await change.commit()
        raise AssertionError("`tries` raises once it runs out")

    async def snapshot(self, code: str, since: int) -> Snapshot | None:
        """The first one that is kept from this instant on."""
        first = (since, "+inf", "BYSCORE", "LIMIT", 0, 1)
        reads = (self._router.command("ZRANGE", k, *first) for k in keys.table_of_room(code)[1:])
        found = (_SNAPSHOT.read(text) for texts in await asyncio.gather(*reads) for text in texts)
        return min(found, key=lambda snapshot: snapshot.at, default=None)
