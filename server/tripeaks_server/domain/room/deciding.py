"""Deciding all of a room's waiting commands on one reading of it, so that they share a commit."""

import json
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace

from tripeaks_protocol.refusal import Refusal
from tripeaks_server.domain.race.race import DealtRace
from tripeaks_server.domain.room import chat, lifecycle
from tripeaks_server.domain.room.change import Change
from tripeaks_server.domain.room.pace import Pace
from tripeaks_server.domain.room.room import Room

Decide = Callable[[Room, int], Room | Change]
"""Takes a room and the time, and gives what to commit. It must be pure, as it may run twice."""
DecideOnRace = Callable[[Room, DealtRace | None, int], Change]
"""The same, for a command that also needs the race that the room has on."""

_DONE = "done"


@dataclass(frozen=True, slots=True)
class Proposal:
    """One command, waiting to change a room. With neither function, it only applies deadlines."""

    decide: Decide | None = None
    decide_on_race: DecideOnRace | None = None
    idempotency_key: str | None = None
    """A repeat with the same key gets the first outcome, even a refusal."""


@dataclass(frozen=True, slots=True)
class Verdict:
    error: Exception | None = None
    outcome: str | None = None
    """What to record under the proposal's key."""
    adds_data: bool = False
    """It adds a seat, a line of chat or a race. A full Redis refuses such a command with a key."""
    starts_race: bool = False
    """A full Redis refuses a start even if it has no key."""


@dataclass(slots=True)
class Group:
    change: Change
    verdicts: list[Verdict] = field(default_factory=list)
    """One for each proposal that was decided, in order. The rest wait for the next commit."""
    outcomes: dict[str, str] = field(default_factory=dict)
    """The outcomes to record, by idempotency key."""


def decided(
    due: Change,
    race: DealtRace | None,
    proposals: Sequence[Proposal],
    recorded: Mapping[str, str],
    now: int,
    pace: Pace,
) -> Group:
    """Applies proposals in order, on top of what the clock has made due.

    `race` is the room's running one, if a proposal needs it. `recorded` are earlier outcomes.
    """
    group = Group(replace(due, room=lifecycle.refreshed(due.room, now, pace)))
    for proposal in proposals:
        key, before = proposal.idempotency_key, group.change.room
        if key and (earlier := recorded.get(key) or group.outcomes.get(key)):
            group.verdicts.append(_repeat_of(earlier))
            continue
        change, verdict = _judged(proposal, before, race, now)
        group.verdicts.append(verdict)
        if key and verdict.outcome:
            group.outcomes[key] = verdict.outcome
        if change.room is not before or change.race:
            room = lifecycle.refreshed(change.room, now, pace)
            group.change = _on_top(group.change, replace(change, room=room))
            if _must_be_last(due.room, change):
                break
    return group


def refusing(refusal: Refusal) -> Decide:
    def decide(room: Room, now: int) -> Room:
        raise refusal

    return decide


def _judged(
    proposal: Proposal, room: Room, race: DealtRace | None, now: int
) -> tuple[Change, Verdict]:
    try:
        if proposal.decide_on_race:
            decision: Room | Change = proposal.decide_on_race(room, race, now)
        else:
            decision = proposal.decide(room, now) if proposal.decide else room
    except Exception as error:
        # Even a bug fails only its own command. Only a lasting refusal is recorded for repeats.
        outcome = None
        if isinstance(error, Refusal) and not error.code.retry:
            outcome = json.dumps([error.reason, error.message, error.params])
        return Change(room), Verdict(error, outcome)
    change = Change(decision) if isinstance(decision, Room) else decision
    adds_data = lifecycle.has_grown(room, change.room)
    starts_race = change.room.running is not None and room.running is None
    return change, Verdict(outcome=_DONE, adds_data=adds_data, starts_race=starts_race)


def _on_top(earlier: Change, later: Change) -> Change:
    """Joins two changes. If the earlier one changes the race, it holds bots' or ghosts' moves."""
    if earlier.race is None:
        return later
    race = later.race or earlier.race
    return replace(earlier, room=later.room, race=race, deleted_player=later.deleted_player)


def _must_be_last(first: Room, change: Change) -> bool:
    """Whether to commit now, since a further command could hide this change from clients."""
    room = change.room
    return (
        change.race is not None
        or change.deleted_player is not None
        or room.phase != first.phase
        or room.removed != first.removed
        or chat.last_number(room) - chat.last_number(first) >= chat.LINES_KEPT
    )


def _repeat_of(outcome: str) -> Verdict:
    if outcome == _DONE:
        return Verdict()
    reason, message, params = json.loads(outcome)
    return Verdict(Refusal(reason, message=message, **params))
