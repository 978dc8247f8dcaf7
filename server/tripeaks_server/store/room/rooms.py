"""Loading and storing rooms. A change is stored only if the room's revision is still as read."""

import asyncio
from collections.abc import AsyncIterator, Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Any

from pydantic_core import to_json

from tripeaks_protocol.paging import PageQuery
from tripeaks_protocol.rooms import FinishedRace
from tripeaks_server.domain.race.race import DealtRace
from tripeaks_server.domain.room.change import Change
from tripeaks_server.domain.room.past_races import MOST_RACES_KEPT
from tripeaks_server.domain.room.room import Room
from tripeaks_server.slices import give_way
from tripeaks_server.store import keys, notices
from tripeaks_server.store.documents import Document
from tripeaks_server.store.ledger.careers import FINISHED
from tripeaks_server.store.lifetimes import LOAD_TEST_MS, OUTCOME_MS, Lifetimes
from tripeaks_server.store.lua import load_lua
from tripeaks_server.store.race import races
from tripeaks_server.store.race.boards import KnownBoards
from tripeaks_server.store.recent import Recent
from tripeaks_server.store.redis.batching import long_reads
from tripeaks_server.store.redis.connection import LuaScript
from tripeaks_server.store.redis.router import Router
from tripeaks_server.store.room.deadlines import lease_of
from tripeaks_server.store.room.room_fields import RoomHash

_LOAD = load_lua("load_room", "no-writes")
# A full Redis refuses new rooms, races and outcomes, and lets what exists run its course.
_CREATE = load_lua("commit_room")
_COMMIT = load_lua("commit_room", "allow-oom")
_ROOMS_REMEMBERED = 500
_PAST_RACE = Document(FinishedRace, is_packed=True)


@dataclass(frozen=True, slots=True)
class StoredRoom:
    """What one read of a room's code found."""

    code: str
    now: int
    hash: RoomHash
    is_due: bool
    """The room's deadline has passed."""
    outcomes: Mapping[str, str]
    """The recorded outcomes of the idempotency keys that the load asked about."""

    @property
    def room(self) -> Room | None:
        return self.hash.room


class RoomStore:
    def __init__(
        self, router: Router, lifetimes: Lifetimes, gateway: str, boards: KnownBoards
    ) -> None:
        self._router = router
        self._lifetimes = lifetimes
        self._gateway = gateway
        self._boards = boards
        self._long_reads = long_reads()
        self._known: Recent[str, RoomHash] = Recent(_ROOMS_REMEMBERED)
        """The last hash seen for each code. Redis sends a room only if its rev has changed."""
        self.races_finished = 0
        """How many races this process has ended. Only one commit of a race's end can win."""

    async def load(self, code: str, idempotency_keys: Sequence[str] = ()) -> StoredRoom:
        partition, known = keys.partition_of_text(code), self._known.get(code) or RoomHash()
        touched = [keys.room(code), keys.deadlines(partition)]
        touched += (keys.outcome(partition, key) for key in idempotency_keys)
        now, flat, deadline, found = await self._router.run(_LOAD, touched, code, known.rev)
        if flat is not None:
            known = known.as_read(dict(zip(flat[::2], flat[1::2], strict=True)))
            if known.room:
                self._known.put(code, known)
        outcomes = {key: text for key, text in zip(idempotency_keys, found, strict=True) if text}
        return StoredRoom(
            code, now, known, deadline is not None and float(deadline) <= now, outcomes
        )

    async def races(
        self, code: str, page: PageQuery | None = None
    ) -> tuple[AsyncIterator[FinishedRace], int]:
        """A page of a room's past races (or all), without people's names, and the total."""
        key = keys.races_of_room(code)
        span = (page.offset, page.offset + page.limit - 1) if page else (0, -1)
        async with self._long_reads:
            rows, total = await asyncio.gather(
                self._router.command("LRANGE", key, *span), self._router.command("LLEN", key)
            )
        return _PAST_RACE.read_each(rows), total

    async def hiding_names(self, codes: Iterable[str]) -> set[str]:
        """Those of these rooms that have generated names on."""
        rooms = (each.room for each in await asyncio.gather(*map(self.load, set(codes))))
        return {room.code for room in rooms if room and room.setup.settings.generated_names}

    async def naming(self, player: str) -> list[str]:
        """The codes of the rooms that hold a player's name."""
        sets = (keys.rooms_naming(partition, player) for partition in keys.PARTITIONS)
        return list(
            chain(*await asyncio.gather(*(self._router.command("SMEMBERS", s) for s in sets)))
        )

    async def commit(
        self, stored: StoredRoom, change: Change, deadline: int, outcomes: Mapping[str, str]
    ) -> bool:
        """Whether it was written. If not, somebody else was first: load and decide again."""
        room, before = change.room, stored.room
        written, room_fields = stored.hash.holding(room)
        request: dict[str, Any] = {"deadline": deadline}
        request["room_ms"] = self._lifetimes.of_room(room) + self._lifetimes.backstop_ms
        request["room_fields"] = len(room_fields)
        if dropped := stored.hash.chat_fields - written.chat_fields:
            request["dropped_fields"] = list(dropped)
        if self._gateway in _gateways_of(room):
            request |= {"lease": lease_of(self._gateway), "lease_ms": self._lifetimes.lease_ms}
        texts = [notices.encode(notices.announcing(before, change)), "", ""]
        texts += chain(*room_fields.items())
        await give_way()
        request["has_raced"] = room.finished_races > 0
        if change.past_race:
            request["most_past_races"] = MOST_RACES_KEPT
            texts[2] = _PAST_RACE.write(change.past_race)
        if change.finished:
            request["finished"] = change.finished.race
            texts[1] = FINISHED.write(change.finished)

        race_id = None
        if race := change.race:
            race_id = race.id
            texts += chain(*(await races.fields_of(race, change)).items())
            request["race_is_over"] = race.results is not None
            request["race_ms"] = self._lifetime_of(race, change)
        elif before and before.running and room.race is None:
            race_id = before.running.id
            request["race_called_off"] = True

        creates = before is None or (room.running and not before.running) or outcomes
        script = _CREATE if creates else _COMMIT
        if not await self._write(script, stored, room, request, texts, outcomes, race_id):
            return False
        self._known.put(stored.code, written)
        if race_id:
            self._note_boards(race_id, change)
        if change.past_race:
            self.races_finished += 1
        return True

    async def delete(self, stored: StoredRoom) -> bool:
        """Whether it went, with any race that it had on."""
        texts = [notices.encode([notices.RoomExpired()])]
        race_id = stored.room.running.id if stored.room and stored.room.running else None
        request = {"room_fields": 0, "race_called_off": race_id is not None}
        return await self._write(_COMMIT, stored, None, request, texts, {}, race_id)

    async def announce(self, code: str, notice: notices.Notice) -> None:
        """Tells the room's gateways, in order with its commits."""
        await self._router.command("SPUBLISH", keys.channel(code), notices.encode([notice]))

    def _note_boards(self, race_id: str, change: Change) -> None:
        code = change.room.code
        if not change.room.running:
            self._boards.forget(code, race_id)
        for player in set(change.movers).difference(change.withheld):
            self._boards.put(code, race_id, player, change.boards[player])

    def _lifetime_of(self, race: DealtRace, change: Change) -> int:
        if race.results is None:
            return self._lifetimes.backstop_ms
        # A race that leaves no records was raced by load testers alone, so it expires soon.
        replay_ms = self._lifetimes.replay_ms
        is_kept = change.finished and not change.finished.is_rehearsal
        return race.secret_for_ms + replay_ms if is_kept else min(replay_ms, LOAD_TEST_MS)

    def _sets(self, code: str, before: Room | None, after: Room | None) -> dict[str, object]:
        """The sets of rooms that this one joins or leaves: each gateway's, and each player's."""
        partition, held = keys.partition_of_text(code), _gateways_of(after)
        sets: dict[str, object] = {
            keys.rooms_held(partition, gateway): {"holds_room": gateway in held}
            for gateway in (_gateways_of(before) - held) | {self._gateway}
        }
        named, were_named = (room.named_players if room else set() for room in (after, before))
        for player in were_named - named:
            sets[keys.rooms_naming(partition, player)] = {"holds_room": False}
        # The indexes are renewed whenever the room's idle time begins, so they outlast it.
        has_emptied = before and after and after.idle_since and not before.idle_since
        for player in named if has_emptied else named - were_named:
            entry = {"holds_room": True, "lifetime_ms": self._lifetimes.name_index_ms}
            sets[keys.rooms_naming(partition, player)] = entry
        return sets

    async def _write(
        self,
        script: LuaScript,
        stored: StoredRoom,
        room: Room | None,
        request: dict[str, Any],
        texts: Sequence[str],
        outcomes: Mapping[str, str],
        race_id: str | None,
    ) -> bool:
        code, partition = stored.code, keys.partition_of_text(stored.code)
        sets = self._sets(code, stored.room, room)
        touched = [keys.room(code), keys.deadlines(partition), keys.outbox(partition)]
        touched += [keys.races_of_room(code), *keys.table_of_room(code)]
        touched += [*(keys.outcome(partition, key) for key in outcomes), *sets]
        if race_id:
            touched.append(keys.by_id("race", race_id))
        request |= {"code": code, "expected_rev": stored.hash.rev, "channel": keys.channel(code)}
        request |= {"outcomes": list(outcomes.values()), "outcome_ms": OUTCOME_MS}
        request["sets"] = list(sets.values())
        return bool(await self._router.run(script, touched, to_json(request).decode(), *texts))


def _gateways_of(room: Room | None) -> set[str]:
    seats = room.seats if room else ()
    return {gateway for seat in seats for gateway in seat.gateways | seat.screens}
