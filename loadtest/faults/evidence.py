"""What a run leaves for the checker. Instants are Unix milliseconds by the clock Redis reads."""

import time
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from loadtest.faults.schedule import Fault
from tripeaks_protocol.base import Status
from tripeaks_protocol.commands import AnyCommand
from tripeaks_protocol.events import Event
from tripeaks_protocol.games import AnyBoard
from tripeaks_protocol.records import Export
from tripeaks_protocol.replays import Replay
from tripeaks_protocol.rooms import FinishedRace, Progress, Race, Room
from tripeaks_server.domain.race.race import DealtRace

Findings = Iterator[str]
"""What a check makes of the evidence: a line for each broken promise."""


def now_ms() -> float:
    return time.time() * 1000


class Exchange(NamedTuple):
    """A command and its final answer, however many sockets and resends that took."""

    command: AnyCommand
    refusal: str | None
    sent_at: float
    answered_at: float


class Ask(NamedTuple):
    """A request for a quick race and the room that it gave, however many tries that took."""

    room: str
    sent_at: float
    answered_at: float


class Peek(NamedTuple):
    """A racer's try to read a finished quick race, whose deal is still in the pool."""

    race: str
    route: str
    refusal: str | None


class SeenBoard(NamedTuple):
    race: str
    n: int
    status: Status
    json: str
    """The board as JSON, which is far smaller than its model. A run sees some hundred thousand."""
    at: float

    @classmethod
    def of(cls, board: AnyBoard, at: float) -> "SeenBoard":
        return cls(board.race, board.n, board.status, board.model_dump_json(), at)


class SeenRace(NamedTuple):
    race: Race
    at: float


class Drop(NamedTuple):
    """A working socket was lost in the middle of a run."""

    race: str
    at: float


class Setback(NamedTuple):
    """The first `unavailable` that a command got."""

    sent_at: float
    refused_at: float


class View(NamedTuple):
    room: Room
    progress: dict[str, Progress]


@dataclass
class History:
    """All that one client did and was told, in order."""

    name: str
    room: str
    """A quick racer's is their latest, and is empty until they have asked for one."""
    player: str | None
    """None for a spectator."""
    plays: bool
    """A spectator and a racer's second tab only look."""
    exchanges: list[Exchange] = field(default_factory=list)
    boards: list[SeenBoard] = field(default_factory=list)
    races: list[SeenRace] = field(default_factory=list)
    chat: set[tuple[int, str]] = field(default_factory=set)
    """Each line's number and text."""
    asks: list[Ask] = field(default_factory=list)
    drops: list[Drop] = field(default_factory=list)
    setbacks: list[Setback] = field(default_factory=list)
    ending: str = ""
    """Why the SDK gave up, or the server sent it away."""
    last_view: View | None = None
    """What the client showed at the end. None if it had no connection then."""


@dataclass(frozen=True)
class Strike:
    """A fault as it happened."""

    fault: Fault
    began_at: float
    ended_at: float
    alone: bool
    readiness: list[int]
    """What the gateways' `/readyz` said while Redis was away."""


@dataclass
class Evidence:
    histories: list[History] = field(default_factory=list)
    strikes: list[Strike] = field(default_factory=list)
    rooms: dict[str, Room] = field(default_factory=dict)
    """The rooms by code, as the server has them at the end."""
    replays: dict[str, Replay] = field(default_factory=dict)
    """The replays by id. A quick race's is shut, so it is made from what Redis holds."""
    stored: dict[str, DealtRace] = field(default_factory=dict)
    """Every race in Redis by id, whether or not anybody heard of it."""
    room_races: dict[str, list[FinishedRace]] = field(default_factory=dict)
    """Each room's list of races, by code. Older quick races have lost their rooms."""
    events: list[Event] = field(default_factory=list)
    peeks: list[Peek] = field(default_factory=list)
    exports: dict[str, Export] = field(default_factory=dict)
    """Each player's records, history, rivals and ratings."""
    logs: list[str] = field(default_factory=list)
    stalls: list[str] = field(default_factory=list)
    """What was waited for in vain."""
    lags_ms: list[float] = field(default_factory=list)
    """How late the run's own event loop was. Its lag delays all the clients and relays."""

    def missed(self, race: str, player: str) -> bool:
        """Whether they made no move, and their history excuses them for never having seen it."""
        runs = self.replays[race].runs if race in self.replays else ()
        has_moved = any(run.moves for run in runs if run.player == player)
        return not has_moved and any(
            past.race == race and past.cut_short for past in self.exports[player].races
        )
