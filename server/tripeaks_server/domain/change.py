"""What a room's transition gives."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from tripeaks_server.domain.board import Board
from tripeaks_server.domain.finished import Finished
from tripeaks_server.domain.race import DealtRace, RunLog
from tripeaks_server.domain.room import Room


@dataclass(frozen=True, slots=True)
class Change:
    """All that one transition changes. It is committed whole or not at all."""

    room: Room
    race: DealtRace | None = None
    """Needed for any of the rest."""
    boards: Mapping[str, Board] = field(default_factory=dict)
    withheld: Sequence[str] = ()
    """Racers whose board is not to be told of yet."""
    runs: Mapping[str, RunLog] = field(default_factory=dict)
    """Those to store. Each has its board in `boards`."""
    planned_runs: Mapping[str, RunLog] = field(default_factory=dict)
    """Runs to play back later."""
    movers: Sequence[str] = ()
    """At the start, the racers who may send moves."""
    finished: Finished | None = None
    """At the end, what the bookkeeping needs."""
    deleted_player: str | None = None
    """Whose name this change takes out of the room, since they have deleted their data."""
    decided_at: int | None = None
    """The time that the change starts from, if slow work came after the room was loaded."""


def called_off(room: Room) -> Change:
    return Change(replace(room, phase="lobby", race=None, next_step_at=None, withdrawals={}))
