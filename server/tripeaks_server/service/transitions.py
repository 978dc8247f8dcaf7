"""The one path by which a room changes: load it, apply what is due, decide, commit."""

import asyncio
import contextlib
from collections.abc import Awaitable, Callable
from dataclasses import replace
from weakref import WeakValueDictionary

from tripeaks_protocol.errors import ErrorCode
from tripeaks_protocol.refusal import Refusal, quoted
from tripeaks_server.domain import lifecycle, racing
from tripeaks_server.domain.change import Change
from tripeaks_server.domain.deal import Deal
from tripeaks_server.domain.pace import Pace
from tripeaks_server.domain.race import RaceState
from tripeaks_server.domain.room import Room
from tripeaks_server.service.background import Background
from tripeaks_server.service.dealer import Dealer
from tripeaks_server.service.ledger.ledger import Ledger
from tripeaks_server.store import keys
from tripeaks_server.store.races import EVERYONE
from tripeaks_server.store.redis.router import Full
from tripeaks_server.store.rooms import StoredRoom
from tripeaks_server.store.store import Store
from tripeaks_server.store.tries import tries, until_done

Decide = Callable[[Room, int], Room | Awaitable[Change]]
"""From a room and the time, to what should be committed. It may run more than once."""

_DONE = "done"
# Later deadlines are rarely reached unchanged, and the poll is soon enough for them.
_LONGEST_TIMER_MS = 600_000


def room_not_found(code: str) -> Refusal:
    why = f"there is no room {quoted(code)}: the code is wrong, or the room has expired"
    return Refusal(ErrorCode.ROOM_NOT_FOUND, why)


class Transitions:
    def __init__(
        self,
        store: Store,
        dealer: Dealer,
        ledger: Ledger,
        background: Background,
        pace: Pace,
    ) -> None:
        self._pace = pace
        self._store = store
        self._dealer = dealer
        self._ledger = ledger
        self._background = background
        # Not for safety, which the compare-and-set gives: this gateway's own would only collide.
        self._locks: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()
        self._timers: dict[str, asyncio.TimerHandle] = {}
        self._prompted: set[str] = set()

    async def read(self, code: str) -> tuple[Room, int]:
        """The room, with all that was due applied, and the time."""
        stored = await self._read(code)
        if stored.room is None:
            raise room_not_found(code)
        return stored.room, stored.now

    async def find(self, code: str) -> Room | None:
        return (await self._read(code)).room

    async def change(self, code: str, decide: Decide, idempotency_key: str | None = None) -> None:
        """With an `idempotency_key`, a repeat gets the first outcome, even a refusal."""
        async with self._lock(code):
            for _ in tries():
                stored = await self._load_current(code, idempotency_key)
                if stored.outcome is not None:
                    _repeat(stored.outcome)
                    return
                if stored.room is None:
                    raise room_not_found(code)
                if await self._attempt(stored, stored.room, decide):
                    return

    async def create(self, build: Callable[[str, int], Room], idempotency_key: str | None) -> str:
        """Stores the room built for an unused code and the time, and returns that code."""
        partition = keys.partition_of_text(idempotency_key or keys.new_id(0))

        async def attempt() -> str | None:
            stored = await self._store.rooms.load(keys.new_room_code(partition), idempotency_key)
            if stored.outcome is not None or stored.room is not None:
                return stored.outcome
            change = Change(build(stored.code, stored.now))
            is_written = await self._commit(stored, change, outcome=stored.code) is not None
            return stored.code if is_written else None

        return await until_done(attempt)

    async def create_at(self, code: str, build: Callable[[int], Room]) -> None:
        """Stores the room built for the time, unless the code is in use."""
        stored = await self._store.rooms.load(code)
        if stored.room is None:
            await self._commit(stored, Change(build(stored.now)))

    async def new_race(self, room: Room, repeat: Deal | None = None) -> Change:
        race_id = keys.new_id(keys.partition_of_text(room.code))
        deal = repeat or await self._dealer.deal(room.setup)
        bots = {seat.id: seat.strength for seat in room.seats if seat.strength}
        planned_runs = await self._dealer.bot_runs(room.setup.settings, deal, bots)
        # Read last, or the time that all this took would come out of the countdown.
        now = await self._store.rooms.now(room.code)
        return lifecycle.start(room, race_id, deal, planned_runs, now, repeat=repeat is not None)

    def prompt(self, code: str) -> None:
        """Has whatever is due in a room applied. Any gateway may, and twice is harmless."""
        if code not in self._prompted:
            self._prompted.add(code)
            self._background.start(self._catch_up(code))

    async def _read(self, code: str) -> StoredRoom:
        stored = await self._store.rooms.load(code)
        if stored.is_due:
            async with self._lock(code):
                return await self._load_current(code)
        return stored

    async def _catch_up(self, code: str) -> None:
        async with self._lock(code):
            self._prompted.discard(code)
            await self._load_current(code)

    async def _attempt(self, stored: StoredRoom, room: Room, decide: Decide) -> bool:
        try:
            decision = decide(room, stored.now)
            change = Change(decision) if isinstance(decision, Room) else await decision
        except Refusal as refusal:
            if stored.idempotency_key is None or refusal.code.retry:
                raise
            # A full Redis has no room to remember a refusal.
            with contextlib.suppress(Full):
                outcome = f"{refusal.code} {refusal.message}"
                if await self._commit(stored, Change(room), outcome) is None:
                    return False
            raise
        if change == Change(room) and stored.idempotency_key is None:
            return True
        try:
            due_in_ms = await self._commit(stored, change, _DONE)
        except Full:
            if lifecycle.has_grown(room, change.room):
                raise
            # Leaving, or ending a race, must still work, and does no harm if it is repeated.
            due_in_ms = await self._commit(replace(stored, idempotency_key=None), change)
        if due_in_ms == 0:
            # So that the ack comes after what follows at once, such as a start with no countdown.
            await self._load_current(stored.code)
        return due_in_ms is not None

    async def _load_current(self, code: str, idempotency_key: str | None = None) -> StoredRoom:
        for _ in tries():
            stored = await self._store.rooms.load(code, idempotency_key)
            if not stored.is_due:
                break
            await self._apply_what_is_due(replace(stored, idempotency_key=None))
        return stored

    async def _apply_what_is_due(self, stored: StoredRoom) -> None:
        room, idle_ms = stored.room, self._store.lifetimes.room_ms
        if room is None or lifecycle.has_expired(room, stored.now, idle_ms):
            await self._store.rooms.delete(stored)
        elif room.running:
            await self._advance(
                stored, room, await self._store.races.load(room.running.id, EVERYONE)
            )
        else:
            room = lifecycle.refreshed(room, stored.now, self._pace)
            starts_at = lifecycle.auto_start_at(room, self._pace)
            starts = starts_at is not None and starts_at <= stored.now
            try:
                await self._commit(stored, await self.new_race(room) if starts else Change(room))
            except Full:
                # A start that stayed due would jam every other command.
                await self._commit(stored, Change(room.with_nobody_ready()))

    async def _advance(self, stored: StoredRoom, room: Room, state: RaceState | None) -> None:
        if state and not state.sealed and (boards := racing.runs_to_resign(room, state)):
            # The room stays due, so the next try goes on from these resignations.
            for player, board in boards.items():
                moves = self._store.moves
                await moves.commit(room.code, state.race.id, player, board, board.resigned())
            return
        change = racing.advance(room, state)
        if change.finished and (challenge := change.finished.challenge):
            [(player, finisher)] = change.finished.finishers.items()
            rank = await self._store.challenges.rank(challenge, player, finisher.merit)
            change = racing.at_place(change, rank.place)
        await self._commit(stored, change)

    async def _commit(
        self, stored: StoredRoom, change: Change, outcome: str | None = None
    ) -> int | None:
        """How long until the room is next due, or None if somebody else changed it first."""
        now = change.decided_at or stored.now
        room = lifecycle.refreshed(change.room, now, self._pace)
        if lifecycle.looks_different(stored.room, room):
            room = replace(room, version=room.version + 1)
        deadline = lifecycle.next_deadline(room, now, self._store.lifetimes.room_ms, self._pace)
        if not await self._store.rooms.commit(
            stored, replace(change, room=room), deadline, outcome
        ):
            return None
        if change.race:
            for player in set(change.movers).difference(change.withheld):
                # So that the first move need not load the race.
                place = room.code, change.race.id, player
                self._store.races.boards.put(place, change.boards[player])
        if change.finished:
            self._ledger.prompt(keys.partition_of_text(room.code))
        self._set_timer(room.code, deadline - now)
        return deadline - now

    def _set_timer(self, code: str, delay_ms: int) -> None:
        if earlier := self._timers.pop(code, None):
            earlier.cancel()
        if delay_ms <= _LONGEST_TIMER_MS:
            loop = asyncio.get_running_loop()
            self._timers[code] = loop.call_later((delay_ms + 1) / 1000, self._ring, code)

    def _ring(self, code: str) -> None:
        del self._timers[code]
        self.prompt(code)

    def _lock(self, code: str) -> asyncio.Lock:
        return self._locks.setdefault(code, asyncio.Lock())


def _repeat(outcome: str) -> None:
    if outcome != _DONE:
        code, message = outcome.split(" ", 1)
        raise Refusal(ErrorCode(code), message)
