"""Rooms. A change is a compare-and-set on the room's rev."""

import asyncio
import secrets
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Any

from pydantic_core import to_json

from tripeaks_server.domain.challenge import DAY_MS
from tripeaks_server.domain.change import Change
from tripeaks_server.domain.finished import Finished
from tripeaks_server.domain.room import Room
from tripeaks_server.store import events, keys, races
from tripeaks_server.store.deadlines import lease_of
from tripeaks_server.store.documents import Document
from tripeaks_server.store.ledger import FINISHED
from tripeaks_server.store.lifetimes import LOAD_TEST_MS, OUTCOME_MS, Lifetimes
from tripeaks_server.store.recent import Recent
from tripeaks_server.store.redis.calls import LuaScript
from tripeaks_server.store.redis.router import Router
from tripeaks_server.store.scripts import NOW, load_lua
from tripeaks_server.store.transaction import Transaction

_LOAD = load_lua("load_room", "no-writes")
# A full Redis refuses new rooms, races and outcomes, and lets what exists run its course.
_CREATE = load_lua("commit_room")
_COMMIT = load_lua("commit_room", "allow-oom")
_ROOMS_REMEMBERED = 500
_ROOM = Document(Room)


@dataclass(frozen=True, slots=True)
class StoredRoom:
    """What one read of a room's code found."""

    code: str
    now: int
    rev: str
    room: Room | None
    is_due: bool
    """The room's deadline has passed."""
    idempotency_key: str | None
    outcome: str | None
    """What was recorded under `idempotency_key`, the command's idempotency key."""


class RoomStore:
    def __init__(self, router: Router, lifetimes: Lifetimes, gateway: str) -> None:
        self._router = router
        self._lifetimes = lifetimes
        self._gateway = gateway
        self._written: Recent[str, tuple[str, Room]] = Recent(_ROOMS_REMEMBERED)
        """With their revs, by code. A room is mostly read next by its last writer."""
        # The deadline ends an idle room. This is a backstop, long enough that a race cut short
        # by an outage is still settled.
        self._backstop_ms = lifetimes.room_ms + lifetimes.replay_ms + DAY_MS
        self._index_ms = lifetimes.player_ms + self._backstop_ms

    async def load(self, code: str, idempotency_key: str | None = None) -> StoredRoom:
        known_rev, room = self._written.get(code) or ("", None)
        reply = await self._router.run(_LOAD, _keys(code, idempotency_key), code, known_rev)
        now, rev, doc, deadline, outcome = reply
        if rev != known_rev:
            room = _ROOM.read(doc) if doc else None
        is_due = deadline is not None and float(deadline) <= now
        return StoredRoom(code, now, rev or "", room, is_due, idempotency_key, outcome)

    async def now(self, code: str) -> int:
        """By the clock of the node that holds the room."""
        return int(await self._router.run(NOW, [keys.room(code)]))

    async def naming(self, player: str) -> list[str]:
        """The codes of the rooms that hold a player's name."""
        sets = (keys.rooms_naming(partition, player) for partition in keys.PARTITIONS)
        return list(
            chain(*await asyncio.gather(*(self._router.command("SMEMBERS", s) for s in sets)))
        )

    async def index_names(self, room: Room) -> None:
        """Lets `naming` find a room that was written with no such index."""
        change = Transaction(self._router)
        for player in room.named_players:
            index = keys.rooms_naming(keys.partition_of_text(room.code), player)
            change.write("SADD", index, room.code)
            change.write("PEXPIRE", index, self._index_ms)
        if room.named_players:
            await change.commit()

    async def commit(
        self, stored: StoredRoom, change: Change, deadline: int, outcome: str | None
    ) -> bool:
        """Whether it was written. If not, somebody else was first: load and decide again."""
        room, before = change.room, stored.room
        rev = secrets.token_hex(8)
        request: dict[str, Any] = {"rev": rev, "room_ms": self._backstop_ms, "deadline": deadline}
        texts = [events.encode(events.telling_of(before, change)), _ROOM.write(room), ""]
        if self._gateway in _gateways_of(room):
            request |= {"lease": lease_of(self._gateway), "lease_ms": self._lifetimes.lease_ms}
        if stored.idempotency_key and outcome is not None:
            request |= {"outcome": outcome, "outcome_ms": OUTCOME_MS}

        if change.finished:
            request["finished"] = change.finished.race
            texts[2] = FINISHED.write(change.finished)

        race_id = None
        if race := change.race:
            race_id = race.id
            texts += chain(*races.fields_of(race, change).items())
            kept_ms = self._replay_ms(change.finished) if race.results else self._backstop_ms
            request["race_ms"] = kept_ms
        elif before and before.running and room.race is None:
            race_id = before.running.id
            request["race_called_off"] = True

        creates = before is None or (room.running and not before.running) or "outcome" in request
        self._written.put(stored.code, (rev, room))
        script = _CREATE if creates else _COMMIT
        return await self._write(script, stored, room, request, texts, race_id)

    async def delete(self, stored: StoredRoom) -> bool:
        texts = [events.encode([events.RoomExpired()])]
        return await self._write(_COMMIT, stored, None, {}, texts, None)

    def _replay_ms(self, finished: Finished | None) -> int:
        is_brief = finished and all(map(keys.is_load_tester, finished.finishers))
        replay_ms = self._lifetimes.replay_ms
        return min(replay_ms, LOAD_TEST_MS) if is_brief else replay_ms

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
        # Each return renews the index, however long the room lasts.
        for player in (named - were_named) | (_connected(after) - _connected(before)):
            entry = {"holds_room": True, "lifetime_ms": self._index_ms}
            sets[keys.rooms_naming(partition, player)] = entry
        return sets

    async def _write(
        self,
        script: LuaScript,
        stored: StoredRoom,
        room: Room | None,
        request: dict[str, Any],
        texts: Sequence[str],
        race_id: str | None,
    ) -> bool:
        code, sets = stored.code, self._sets(stored.code, stored.room, room)
        touched = [
            *_keys(code, stored.idempotency_key),
            keys.outbox(keys.partition_of_text(code)),
            *sets,
        ]
        if race_id:
            touched.append(keys.by_id("race", race_id))
        request |= {"code": code, "expected_rev": stored.rev, "channel": keys.channel(code)}
        request["sets"] = list(sets.values())
        return bool(await self._router.run(script, touched, to_json(request).decode(), *texts))


def _gateways_of(room: Room | None) -> set[str]:
    return {gateway for seat in room.seats for gateway in seat.gateways} if room else set()


def _connected(room: Room | None) -> set[str]:
    return {seat.id for seat in room.seats if seat.connected} if room else set()


def _keys(code: str, idempotency_key: str | None) -> list[str]:
    partition = keys.partition_of_text(code)
    return [keys.room(code), keys.deadlines(partition), keys.outcome(partition, idempotency_key)]
