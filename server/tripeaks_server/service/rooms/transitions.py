"""The one path by which a room changes. Commands queue, and those that wait share a commit."""

import asyncio
import contextlib
from collections.abc import AsyncIterator, Callable, Iterator, Sequence
from typing import NamedTuple

from tripeaks_protocol.errors import ErrorCode
from tripeaks_protocol.refusal import Refusal
from tripeaks_server.domain.room.change import Change
from tripeaks_server.domain.room.deciding import Decide, DecideOnRace, Proposal
from tripeaks_server.domain.room.room import Room
from tripeaks_server.service.background import Background, log_any_bug
from tripeaks_server.service.rooms.committing import Committed, Committing
from tripeaks_server.store import keys
from tripeaks_server.store.redis.batching import resolving
from tripeaks_server.store.store import Store
from tripeaks_server.store.transactions import tries, until_done

_MOST_IN_A_GROUP = 128
_FINDS_AT_ONCE = 8
# A later deadline gets no timer: it usually changes first, and otherwise the poll finds it.
_LONGEST_TIMER_MS = 600_000
_WHAT_IS_DUE = Proposal()


class RoomAt(NamedTuple):
    room: Room
    now: int


class _Waiting(NamedTuple):
    proposal: Proposal
    answer: asyncio.Future[RoomAt]
    """Cancelled if its caller has gone. The proposal is then dropped, unless it is under way."""


class Transitions:
    """Queues each room's commands, to save commits. Safety comes from the compare-and-set."""

    def __init__(self, store: Store, committing: Committing, background: Background) -> None:
        self._store = store
        self._committing = committing
        self._background = background
        self._queues: dict[str, list[_Waiting]] = {}
        """By code, for each room that has a task working through its queue."""
        self._timers: dict[str, asyncio.TimerHandle] = {}
        store.moves.on_room_due = self.prompt

    async def read(self, code: str) -> RoomAt:
        """The room, with all that was due applied."""
        stored = await self._store.rooms.load(code)
        if stored.is_due:
            return await self._propose(code, _WHAT_IS_DUE)
        if stored.room is None:
            raise Refusal("room_not_found", code=code)
        return RoomAt(stored.room, stored.now)

    async def find(self, code: str) -> Room | None:
        with even_if_gone():
            return (await self.read(code)).room
        return None

    async def find_each(self, codes: Sequence[str]) -> AsyncIterator[tuple[str, Room | None]]:
        """A few at a time, since Redis's answer to a move would queue behind all of these."""
        for first in range(0, len(codes), _FINDS_AT_ONCE):
            some = codes[first : first + _FINDS_AT_ONCE]
            for found in zip(some, await asyncio.gather(*map(self.find, some)), strict=True):
                yield found

    async def change(self, code: str, decide: Decide, key: str | None = None) -> RoomAt:
        """Returns once the change, and whatever it makes due at once, is committed."""
        return await self._propose(code, Proposal(decide, idempotency_key=key))

    async def change_race(self, code: str, decide: DecideOnRace, key: str | None = None) -> RoomAt:
        return await self._propose(code, Proposal(decide_on_race=decide, idempotency_key=key))

    async def create(self, build: Callable[[str, int], Room], key: str | None) -> str:
        """Stores the room built for an unused code and the time, and returns that code."""
        partition, asked = keys.partition_of_text(key or keys.new_id(0)), [key] if key else []

        async def attempt() -> str | None:
            stored = await self._store.rooms.load(keys.new_room_code(partition), asked)
            if stored.outcomes or stored.room:
                return stored.outcomes.get(key or "")
            change = Change(build(stored.code, stored.now))
            outcomes = dict.fromkeys(asked, stored.code)
            committed = await self._committing.commit(stored, change, outcomes)
            self._set_timer(committed)
            return committed.room.code if committed else None

        return await until_done(attempt)

    async def create_at(self, code: str, build: Callable[[int], Room]) -> Room | None:
        """Stores the room built for the time, and returns it. None if the code is in use."""
        stored = await self._store.rooms.load(code)
        if stored.room:
            return None
        committed = await self._committing.commit(stored, Change(build(stored.now)), {})
        self._set_timer(committed)
        return committed.room if committed else None

    async def seat(self, code: str, decide: Decide) -> Room | None:
        """Like `change`, for a player who is to try another room if this one is full or gone."""
        try:
            return (await self.change(code, decide)).room
        except Refusal as refusal:
            if refusal.code not in (ErrorCode.ROOM_FULL, ErrorCode.ROOM_NOT_FOUND):
                raise
            return None

    async def delete(self, code: str, check: Callable[[Room], None] = lambda room: None) -> None:
        """Deletes a room unless `check` refuses. A race that is still on counts for nothing."""
        # Reading it settles a race that has ended.
        await self.read(code)
        for _ in tries():
            stored = await self._store.rooms.load(code)
            if stored.room is None:
                raise Refusal("room_not_found", code=code)
            check(stored.room)
            if await self._store.rooms.delete(stored):
                return

    def prompt(self, code: str) -> None:
        """Has whatever is due in a room applied. Any gateway may, and twice is harmless."""
        waiting = (each.proposal for each in self._queues.get(code, ()) if not each.answer.done())
        if all(proposal is not _WHAT_IS_DUE for proposal in waiting):
            self._propose(code, _WHAT_IS_DUE).add_done_callback(log_any_bug)

    def _propose(self, code: str, proposal: Proposal) -> asyncio.Future[RoomAt]:
        if code not in self._queues:
            self._queues[code] = []
            self._background.start(self._work_through(code), owner=code)
        answer = asyncio.get_running_loop().create_future()
        self._queues[code].append(_Waiting(proposal, answer))
        return answer

    async def _work_through(self, code: str) -> None:
        try:
            while queue := [each for each in self._queues[code] if not each.answer.done()]:
                group, self._queues[code] = queue[:_MOST_IN_A_GROUP], queue[_MOST_IN_A_GROUP:]
                undecided = await self._commit_and_answer(code, group)
                self._queues[code][:0] = undecided
        finally:
            del self._queues[code]

    async def _commit_and_answer(self, code: str, group: list[_Waiting]) -> list[_Waiting]:
        """Returns those of the group that must wait for another commit."""
        try:
            committed = await self._committing.round(code, [each.proposal for each in group])
            verdicts = committed.verdicts
            # Apply what follows at once, such as a start with no countdown, before the ack.
            for _ in tries():
                if committed.due_in_ms != 0:
                    break
                committed = await self._committing.round(code, ())
            self._set_timer(committed)
        except Exception as error:
            for each in group:
                resolving(each.answer)(error)
            return []
        for each, verdict in zip(group, verdicts, strict=False):
            resolving(each.answer)(verdict.error or RoomAt(committed.room, committed.now))
        return group[len(verdicts) :]

    def _set_timer(self, committed: Committed | None) -> None:
        if committed is None or committed.due_in_ms is None:
            return
        code = committed.room.code
        if earlier := self._timers.pop(code, None):
            earlier.cancel()
        if committed.due_in_ms <= _LONGEST_TIMER_MS:
            delay_s = (committed.due_in_ms + 1) / 1000
            self._timers[code] = asyncio.get_running_loop().call_later(delay_s, self._ring, code)

    def _ring(self, code: str) -> None:
        del self._timers[code]
        self.prompt(code)


@contextlib.contextmanager
def even_if_gone() -> Iterator[None]:
    try:
        yield
    except Refusal as refusal:
        if refusal.code is not ErrorCode.ROOM_NOT_FOUND:
            raise
