"""One round of a room's changes: load it, apply what is due and what waits, and commit."""

import time
from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import dataclass, replace

from tripeaks_protocol.refusal import Refusal
from tripeaks_server.domain.race.board import Board
from tripeaks_server.domain.race.race import BoardsAhead, DealtRace, RaceState, RunLog
from tripeaks_server.domain.room import deciding, lifecycle, racing
from tripeaks_server.domain.room.change import Change
from tripeaks_server.domain.room.deciding import Group, Proposal, Verdict
from tripeaks_server.domain.room.lineup import Lineup
from tripeaks_server.domain.room.pace import Pace
from tripeaks_server.domain.room.room import Room
from tripeaks_server.slices import gathered, give_way
from tripeaks_server.store.race.races import EVERYONE
from tripeaks_server.store.redis.router import Full
from tripeaks_server.store.room.rooms import StoredRoom
from tripeaks_server.store.store import Store
from tripeaks_server.store.transactions import tries


@dataclass(frozen=True, slots=True)
class Committed:
    room: Room
    now: int
    due_in_ms: int | None = None
    """How long until the room next needs attention. None if nothing had to be written."""
    verdicts: Sequence[Verdict] = ()
    """One for each proposal that was decided, in order. The rest wait for the next round."""


class Committing:
    def __init__(
        self,
        store: Store,
        line_up: Callable[[Room], Awaitable[Lineup | Room]],
        pace: Pace,
        on_finished: Callable[[Change], None],
    ) -> None:
        """`line_up` fetches the deal and bots for a race that starts by itself.

        If that race is not to start after all, it gives the room as it should be.
        """
        self._store = store
        self._fetch_lineup = line_up
        self._pace = pace
        self._on_finished = on_finished

    async def round(self, code: str, proposals: Sequence[Proposal]) -> Committed:
        """Loads, decides and commits, again if the room changed meanwhile. Raises if it is gone."""
        lineup: Lineup | Room | None = None
        is_full = False
        asked = [each.idempotency_key for each in proposals if each.idempotency_key]
        for _ in tries():
            stored = await self._store.rooms.load(code, asked)
            room = await self._unless_expired(stored)
            if room is None:
                continue
            due, race = await self._due(stored, room, proposals)
            if due is None:
                continue
            # Commands wait for a new phase to be committed, so that everyone hears of each one.
            waiting = proposals if due.room.phase == room.phase else ()
            group = deciding.decided(due, race, waiting, stored.outcomes, stored.now, self._pace)
            if self._starts_by_itself(group.change, stored.now):
                room = group.change.room
                if is_full:
                    # A start that stayed due would jam every other command.
                    group.change = Change(lifecycle.put_off(room, stored.now))
                else:
                    if not (isinstance(lineup, Lineup) and lineup.fits(room)):
                        lineup, stored = await self._line_up(room, stored)
                    group.change = (
                        lifecycle.start(room, lineup, stored.now)
                        if isinstance(lineup, Lineup)
                        else Change(lineup)
                    )
            try:
                if committed := await self._commit_group(stored, group):
                    return committed
            except Full:
                if is_full:
                    raise
                is_full, proposals = True, _for_a_full_redis(proposals, group, stored.outcomes)
        raise AssertionError("`tries` raises once it runs out")

    async def commit(
        self, stored: StoredRoom, change: Change, outcomes: Mapping[str, str]
    ) -> Committed | None:
        """Commits a change. Gives None if somebody else changed the room first."""
        now = stored.now
        room = lifecycle.refreshed(change.room, now, self._pace)
        if lifecycle.looks_different(stored.room, room):
            room = replace(room, version=room.version + 1)
        change = replace(change, room=room)
        if room.running and not (stored.room and stored.room.running):
            change = await _without_waiting(change, now)
        if change.passed_through:
            change = replace(change, room=replace(change.room, version=room.version + 1))
        room = change.room
        idle_ms = self._store.lifetimes.of_room(room)
        deadline = lifecycle.next_deadline(room, now, idle_ms, self._pace)
        if change.past_race:
            await self._store.tables.make_way_for(room.code, change.past_race.number)
        if not await self._store.rooms.commit(stored, change, deadline, outcomes):
            return None
        if change.finished:
            self._on_finished(change)
        return Committed(room, now, deadline - now)

    async def _commit_group(self, stored: StoredRoom, group: Group) -> Committed | None:
        change = group.change
        if not (stored.is_due or group.outcomes or change.race) and change.room == stored.room:
            return Committed(change.room, stored.now, verdicts=group.verdicts)
        committed = await self.commit(stored, change, group.outcomes)
        return committed and replace(committed, verdicts=group.verdicts)

    async def _line_up(self, room: Room, stored: StoredRoom) -> tuple[Lineup | Room, StoredRoom]:
        """Fetches a lineup, and adds the time that this took, so that it shortens no countdown."""
        began = time.monotonic()
        lineup = await self._fetch_lineup(room)
        return lineup, replace(stored, now=stored.now + int((time.monotonic() - began) * 1000))

    async def _unless_expired(self, stored: StoredRoom) -> Room | None:
        """The room. If it has expired, this deletes it and gives None: load it again."""
        room, life_of = stored.room, self._store.lifetimes.of_room
        if stored.is_due and (not room or lifecycle.has_expired(room, stored.now, life_of(room))):
            await self._store.rooms.delete(stored)
            return None
        if room is None:
            raise Refusal("room_not_found", code=stored.code)
        return room

    async def _due(
        self, stored: StoredRoom, room: Room, proposals: Sequence[Proposal]
    ) -> tuple[Change | None, DealtRace | None]:
        """The change that the clock has made due, and the running race if anything needs it.

        The change is None if the room must be loaded again, as when runs had to be resigned first.
        """
        is_needed = stored.is_due or any(each.decide_on_race for each in proposals)
        if not (room.running and is_needed):
            return Change(room), None
        state = await self._store.races.load(room.running.id, EVERYONE if stored.is_due else None)
        race = state.race if state else None
        if not stored.is_due:
            return Change(room), race
        if race and race.results is not None:
            # Another gateway has settled it since the room was read.
            return None, race
        if state and await self._resign_the_unseated(room, state):
            return None, race
        if state and room.phase == "countdown":
            # From the deal, since another gateway may have begun the race since the room was read.
            state = replace(state, ahead=await _ahead(state.race, state.planned_runs, {}))
        elif state and state.sealed:
            state = replace(state, ahead=await _ahead(state.race, state.planned_runs, state.boards))
        change = racing.advance(room, state)
        await give_way()
        return await self._with_place(change), race

    async def _resign_the_unseated(self, room: Room, state: RaceState) -> bool:
        """Resigns the runs of racers who are gone for good, and says whether there were any.

        It comes after the commit that took the seats, so a refused command resigns nobody.
        """
        boards = {} if state.sealed else racing.runs_to_resign(room, state, self._pace)
        for player, board in boards.items():
            await self._store.moves.commit(
                room.code, state.race.id, player, board, board.resigned()
            )
        return bool(boards)

    async def _with_place(self, change: Change) -> Change:
        """Gives a finished attempt the place that it takes in its challenge's standings."""
        if not (change.finished and (challenge := change.finished.challenge)):
            return change
        [(player, finisher)] = change.finished.finishers.items()
        rank = await self._store.challenges.rank(challenge, player, finisher.merit)
        return racing.at_place(change, rank.place)

    def _starts_by_itself(self, change: Change, now: int) -> bool:
        is_plain = change.race is None and change.deleted_player is None
        return is_plain and lifecycle.starts_by_itself(change.room, now, self._pace)


async def _without_waiting(started: Change, now: int) -> Change:
    if started.race is None or now < started.race.starts_at:
        return started
    return racing.dealt_at_once(started, await _ahead(started.race, started.planned_runs, {}))


async def _ahead(
    race: DealtRace, planned: Mapping[str, RunLog], reached: Mapping[str, Board]
) -> BoardsAhead:
    ahead = {}
    for player, run in planned.items():
        board = reached.get(player) or race.dealt()
        if board.status == "playing":
            ahead[player] = await gathered(RunLog(run.steps[board.n :]).boards(board))
    return ahead


def _for_a_full_redis(
    proposals: Sequence[Proposal], group: Group, recorded: Mapping[str, str]
) -> list[Proposal]:
    """In a full Redis, proposals that add data are refused, and the others lose their keys.

    Leaving, or ending a race, must still work, and does no harm if it is repeated.
    """

    judged = list(zip(proposals, group.verdicts, strict=False))
    refused_keys = {each.idempotency_key for each, verdict in judged if verdict.adds_data} - {None}

    def adapted(proposal: Proposal, verdict: Verdict) -> Proposal:
        if proposal.idempotency_key in recorded:
            return proposal
        if verdict.starts_race or proposal.idempotency_key in refused_keys:
            return Proposal(deciding.refusing(Full()))
        return replace(proposal, idempotency_key=None)

    return [adapted(*each) for each in judged]
