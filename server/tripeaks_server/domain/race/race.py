"""A race: one deal, its racers, and their runs."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from itertools import accumulate
from typing import NamedTuple

from tripeaks_protocol.games import AnyMove
from tripeaks_protocol.rooms import Progress, Racer, Result, TeamResult
from tripeaks_protocol.settings import Settings, Strength
from tripeaks_server.domain.identity.names import TO_LOOK_UP
from tripeaks_server.domain.race.board import Board
from tripeaks_server.domain.race.deal import Deal
from tripeaks_server.domain.stored import Stored


class Step(NamedTuple):
    at_ms: int
    move: AnyMove
    credit_ms: int = 0


@dataclass(frozen=True, slots=True)
class RunLog:
    """A run as it is kept: one racer's timed moves. Times count from the start of the race."""

    steps: tuple[Step, ...] = ()
    resigned_ms: int | None = None

    @property
    def last_move_ms(self) -> int:
        return self.steps[-1].at_ms if self.steps else 0

    @property
    def last_change_ms(self) -> int:
        return self.last_move_ms if self.resigned_ms is None else self.resigned_ms

    @property
    def times(self) -> list[int]:
        """The time of each change to the run."""
        return [*(step.at_ms for step in self.steps), self.last_change_ms]

    def retimed(self, board: Board, dealt_ms: int) -> Board:
        """Gives a board this run's times. `dealt_ms` is when its racer was shown the deal."""
        until_scored = self.steps[: board.scored_n]
        lag = board.lag and replace(
            board.lag,
            moved_ms=self.last_move_ms if self.steps else dealt_ms,
            earned_ms=sum(step.credit_ms for step in self.steps),
            counted_ms=sum(step.credit_ms for step in until_scored),
        )
        return board.with_times(until_scored[-1].at_ms if until_scored else 0, lag)

    def then(self, at_ms: int, move: AnyMove) -> "RunLog":
        return RunLog((*self.steps, Step(at_ms, move)))

    def delayed(self, ms: int) -> "RunLog":
        steps = tuple(step._replace(at_ms=step.at_ms + ms) for step in self.steps)
        return RunLog(steps, None if self.resigned_ms is None else self.resigned_ms + ms)

    def until(self, at_ms: int) -> "RunLog":
        if self.last_change_ms <= at_ms:
            return self
        return RunLog(tuple(step for step in self.steps if step.at_ms <= at_ms))

    def boards(self, dealt: Board) -> Iterator[Board]:
        """The board as dealt, and then after each move."""
        return accumulate(self.steps, _after_step, initial=dealt)

    def board(self, dealt: Board) -> Board:
        *_, last = self.boards(dealt)
        return last if self.resigned_ms is None else last.resigned()


def _after_step(board: Board, step: Step) -> Board:
    return board.after(step.move).timed(step.at_ms, step.credit_ms)


class Role(Enum):
    """Who makes a racer's moves."""

    LIVE = auto()
    """A player with a token, who sends them."""
    BOT = auto()
    """The server, from a run that it made at the start."""
    GHOST = auto()
    """The server, from an earlier race. Its player has no say in this one."""


@dataclass(frozen=True, slots=True)
class PoolDeal:
    """Identifies a deal in the pool from which quick races are dealt."""

    id: str
    opens_at: int
    """When the deal stops being secret. Every race on it has ended by then."""


@dataclass(frozen=True, slots=True)
class QuickLineup:
    """The deal, bots and ghosts of a quick race. Other races have none of this."""

    pooled: PoolDeal | None = None
    """None in a race among programs, which gets a fresh deal and is not rated."""
    bots: Mapping[str, Strength] = field(default_factory=dict)
    ghosts: Mapping[str, str] = field(default_factory=dict)
    """The race in which each ghost's run was made, by player."""
    unplaced_bots: Mapping[Strength, tuple[int, ...]] = field(default_factory=dict)
    """Bots with no place in the race, which only rate the racers, and each merit they reach."""


@dataclass(frozen=True, slots=True)
class Round:
    """One round of an event. All of its heats race one deal at one time."""

    event: str
    number: int
    starts_at: int
    ends_at: int
    is_rehearsal: bool = False
    """The event is a load test's."""


@dataclass(frozen=True, slots=True)
class DealtRace(Stored):
    id: str
    room: str
    settings: Settings
    deal: Deal
    starts_at: int
    ends_at: int
    """A bot's planned win can bring this forward, so clients see the room's copy instead."""
    racers: tuple[Racer, ...] = ()
    """Empty during the countdown. Once the race is over, only bots' names are stored."""
    challenge: str | None = None
    hinted: bool = False
    results: tuple[Result, ...] | None = None
    cut_off_ms: int = 0
    """When runs timed out. Bots play on past `ends_at` once no person is playing."""
    cut_short: bool = False
    called_off: bool = False
    move_counts: Mapping[str, int] = field(default_factory=dict)
    """Once it is over: the length of each racer's run."""
    load_testers: tuple[str, ...] = ()
    """The racers who are load testers, and so get no records from this race."""
    team_results: tuple[TeamResult, ...] = ()
    to_drop: int = 0
    still_in: int = 0
    secret_until: int = 0
    """For a challenge attempt: the latest time at which its deal opens to everybody."""
    quick: QuickLineup | None = None
    round: Round | None = None

    @property
    def opens_at(self) -> int | None:
        """When the deal stops being secret, if other races have it too."""
        if self.round:
            return self.round.ends_at
        return self.quick.pooled.opens_at if self.quick and self.quick.pooled else None

    @property
    def secret_for_ms(self) -> int:
        """How long after the race its replay stays secret. Its lifetime begins only then."""
        return max(0, (self.opens_at or self.secret_until) - self.ends_at)

    @property
    def people(self) -> list[str]:
        """Of a race that is over: the racers whose names are to be looked up."""
        return [racer.id for racer in self.racers if racer.name == TO_LOOK_UP]

    def ran_live(self, player: str) -> bool:
        """Of a race that is over: whether this player made the moves of a run in it."""
        return any(r.id == player and r.name == TO_LOOK_UP and not r.ghost for r in self.racers)

    def ranks(self, racer: Racer) -> bool:
        """Whether a racer gets a result. An attempt's ghosts have theirs in the standings."""
        return not (racer.ghost and self.challenge)

    def dealt(self) -> Board:
        return Board.dealt(self.settings, self.deal.deck)

    def wait_ms(self, player: str) -> int:
        """How long this racer must wait for their board, while others have their head start."""
        seconds = {racer.id: racer.head_start_s for racer in self.racers}
        return (max(seconds.values(), default=0) - seconds.get(player, 0)) * 1000

    def lead_ms(self, player: str) -> int:
        """How much later than usual the finish window closes, if this racer's win opens it.

        It is their head start over the last to get a board. An unranked win hurries nobody.
        """
        if any(racer.unranked for racer in self.racers if racer.id == player):
            return self.settings.time_limit_s * 1000
        seconds = {racer.id: racer.head_start_s for racer in self.racers}
        return (seconds[player] - min(seconds.values())) * 1000


BoardsAhead = Mapping[str, Sequence[Board]]
"""For each bot or ghost: its current board, and then its board after each move to come.

Playing whole runs takes too long for one step of a room's change, so it is done beforehand.
"""


@dataclass(frozen=True, slots=True)
class RaceState:
    """A race as it stood at one instant."""

    race: DealtRace
    now: int
    sealed: bool
    """No run can change any more."""
    runs: Mapping[str, RunLog]
    """The runs that the load asked for, by player."""
    boards: Mapping[str, Board]
    """The board that each of those runs has reached."""
    progress: Mapping[str, Progress]
    planned_runs: Mapping[str, RunLog]
    """Whole runs that are played back by the clock, if all runs were asked for."""
    live: Collection[str]
    """The racers whose moves the store accepts."""
    ahead: BoardsAhead = field(default_factory=dict)

    def role(self, player: str) -> Role | None:
        racer = next((racer for racer in self.race.racers if racer.id == player), None)
        if racer is None:
            return None
        return Role.LIVE if player in self.live else Role.GHOST if racer.ghost else Role.BOT

    def board(self, player: str) -> Board | None:
        """The board that is this player's to see and to play, if there is one."""
        board = self.boards.get(player) if self.role(player) is Role.LIVE else None
        if board and self.sealed:
            return board.cut_off()
        return None if self.is_waiting(player) else board

    def is_waiting(self, player: str) -> bool:
        wait_ms = self.race.wait_ms(player)
        is_early = wait_ms > 0 and self.now < self.race.starts_at + wait_ms
        return player in self.boards and is_early and not self.sealed


def grace_ms(board: Board, catch_up_ms: int | None = None) -> int | None:
    """How long the others have left, if this board is a win that opens the finish window.

    The winner's lead comes on top, so that everyone gets at least as long as the winner took.
    """
    if board.status != "won" or board.settings.scoring != "time":
        return None
    # A rival could still win on credit for `catch_up_ms`, or, if that is not known, for as long as
    # a whole run's credit can be.
    least_ms = board.lag.most_ms if board.lag else 0
    if catch_up_ms is not None:
        least_ms = min(least_ms, catch_up_ms)
    return board.penalty_ms + max(board.settings.finish_window_s * 1000, least_ms)
