"""Rooms. A change is a compare-and-set on the room's rev."""

import secrets
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Any

from pydantic import TypeAdapter
from pydantic_core import to_json

from tripeaks_server.domain.challenge import DAY_MS
from tripeaks_server.domain.change import Change
from tripeaks_server.domain.records import Finished
from tripeaks_server.domain.room import Room
from tripeaks_server.store import events, keys, races
from tripeaks_server.store.deadlines import lease_of
from tripeaks_server.store.ledger import FINISHED
from tripeaks_server.store.lifetimes import LOAD_TEST_MS, OUTCOME_MS, Lifetimes
from tripeaks_server.store.recent import Recent
from tripeaks_server.store.router import Router
from tripeaks_server.store.scripts import Script

_LOAD = Script("load_room", "no-writes")
# A full Redis refuses new rooms and races, and lets those that exist run their course.
_CREATE = Script("commit_room")
_COMMIT = Script("commit_room", "allow-oom")
_ROOMS_REMEMBERED = 500
_ROOM = TypeAdapter(Room)


@dataclass(frozen=True, slots=True)
class StoredRoom:
    """What one read of a room's code found."""

    code: str
    now: int
    rev: str
    room: Room | None
    is_due: bool
    """The room's deadline has passed."""
    scope: str | None
    outcome: str | None
    """What was recorded under `scope`, the command's idempotency key."""


class RoomStore:
    def __init__(self, router: Router, lifetimes: Lifetimes, gateway: str) -> None:
        self._router = router
        self._lifetimes = lifetimes
        self._gateway = gateway
        self._written: Recent[str, tuple[str, Room]] = Recent(_ROOMS_REMEMBERED)
        """With their revs, by code. A room is mostly read next by its last writer."""

    async def load(self, code: str, scope: str | None = None) -> StoredRoom:
        known_rev, room = self._written.get(code) or ("", None)
        reply = await self._router.run(_LOAD, _keys(code, scope), code, known_rev)
        now, rev, doc, deadline, outcome = reply
        if rev != known_rev:
            room = _ROOM.validate_json(doc) if doc else None
        is_due = deadline is not None and float(deadline) <= now
        return StoredRoom(code, now, rev or "", room, is_due, scope, outcome)

    async def commit(
        self,
        stored: StoredRoom,
        change: Change,
        deadline: int,
        published: Sequence[events.Event],
        outcome: str | None,
    ) -> bool:
        """Whether it was written. If not, somebody else was first: load and decide again."""
        room, before = change.room, stored.room
        # The deadline ends an idle room. This is a backstop, long enough that a race cut short
        # by an outage is still settled.
        backstop_ms = self._lifetimes.room_ms + self._lifetimes.replay_ms + DAY_MS
        rev = secrets.token_hex(8)
        self._written.put(stored.code, (rev, room))
        request: dict[str, Any] = {"rev": rev, "room_ms": backstop_ms, "deadline": deadline}
        texts = [events.encode(published), _ROOM.dump_json(room).decode(), ""]
        if any(self._gateway in seat.gateways for seat in room.seats):
            request |= {"lease": lease_of(self._gateway), "lease_ms": self._lifetimes.lease_ms}
        if stored.scope and outcome is not None:
            request |= {"outcome": outcome, "outcome_ms": OUTCOME_MS}

        if change.finished:
            request["finished"] = change.finished.race
            texts[2] = FINISHED.dump_json(change.finished).decode()

        race_id = None
        if race := change.race:
            race_id = race.id
            texts += chain(*races.fields_of(race, change).items())
            request["race_ms"] = self._replay_ms(change.finished) if race.results else backstop_ms
        elif before and before.running and room.race is None:
            race_id = before.running.id
            request["race_called_off"] = True

        creates = before is None or (room.running and not before.running)
        return await self._write(_CREATE if creates else _COMMIT, stored, request, texts, race_id)

    async def delete(self, stored: StoredRoom) -> bool:
        return await self._write(_COMMIT, stored, {}, [events.encode([events.RoomExpired()])], None)

    def _replay_ms(self, finished: Finished | None) -> int:
        is_brief = finished and all(map(keys.is_load_tester, finished.finishers))
        replay_ms = self._lifetimes.replay_ms
        return min(replay_ms, LOAD_TEST_MS) if is_brief else replay_ms

    async def _write(
        self,
        script: Script,
        stored: StoredRoom,
        request: dict[str, Any],
        texts: list[str],
        race_id: str | None,
    ) -> bool:
        code = stored.code
        touched = _keys(code, stored.scope)
        touched.append(keys.rooms_held(keys.partition_of_text(code), self._gateway))
        touched.append(keys.outbox(keys.partition_of_text(code)))
        if race_id:
            touched.append(keys.by_id("race", race_id))
        request |= {"code": code, "expected_rev": stored.rev, "channel": keys.channel(code)}
        return bool(await self._router.run(script, touched, to_json(request).decode(), *texts))


def _keys(code: str, scope: str | None) -> list[str]:
    partition = keys.partition_of_text(code)
    return [keys.room(code), keys.deadlines(partition), keys.outcome(partition, scope)]
