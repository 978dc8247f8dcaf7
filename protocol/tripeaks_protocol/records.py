"""A player's own records, history and rivals."""

from pydantic import Field

from tripeaks_protocol.base import Instant, Model
from tripeaks_protocol.events import EventSummary
from tripeaks_protocol.games import GameName
from tripeaks_protocol.paging import Paged
from tripeaks_protocol.players import Player
from tripeaks_protocol.quick import Outing, Rating
from tripeaks_protocol.replays import TimedMove
from tripeaks_protocol.rooms import Result
from tripeaks_protocol.settings import Settings


class Best(Model):
    """A personal best, and the race that set it."""

    value: int
    race: str


class VariantRecord(Model):
    """One game and variant. Only whole races on secret deals, with no hints, count."""

    game: GameName
    options: dict[str, bool | int]
    races: int = 0
    wins: int = 0
    """First places against a rival, and cleared boards with none. An attempt at a challenge
    counts by its place in the standings, so a later, better attempt takes its win away."""
    win_streak: int = 0
    best_win_streak: int = 0
    best_time_ms: Best | None = None
    """Like the best scores, it takes a run with no undo that was not too fast."""
    best_score: Best | None = None
    """Under `time` and `cards` scoring."""
    best_streak_score: Best | None = None
    best_free_draws_score: Best | None = None
    """Under `streak` scoring with `free_draws`."""


class Records(Model):
    """One record for each variant played, so there are only ever a few."""

    records: list[VariantRecord]


class PastRace(Model):
    """A race that a player was in."""

    race: str
    ended_at: Instant
    settings: Settings
    racers: int
    """For an attempt at a challenge, this and the result's place are as in the standings."""
    result: Result
    challenge: str | None
    ranked: bool = True
    """False for an attempt that the standings leave out. Its place is where it would have come."""
    cut_short: bool = False
    """The host ended the race, or this run, early. So it set no record."""
    quick: bool = False
    """It was a quick race."""
    event: str | None = None
    """Set if it was a heat of this event. Its place is the place in the heat."""
    opens_at: Instant | None = None
    """Set if its replay is shut until then, since others may yet be dealt its deal."""


class History(Paged):
    """Latest first."""

    races: list[PastRace]


class Rival(Model):
    """Head to head, from the caller's side, over races and challenge links."""

    player: Player
    wins: int
    losses: int
    ties: int


class Rivals(Paged):
    """Latest met first."""

    rivals: list[Rival]


class ExportedRace(PastRace):
    """The deck and moves are null while the deal is secret, and once the replay has expired."""

    deck: list[str] | None
    moves: list[TimedMove] | None


class Export(Model):
    """All that the server keeps about a player."""

    player: Player
    records: list[VariantRecord]
    daily_streaks: dict[GameName, int]
    rivals: list[Rival]
    races: list[ExportedRace]
    ratings: list[Rating] = Field(default_factory=list)
    outings: list[Outing] = Field(default_factory=list)
    events: list[EventSummary] = Field(default_factory=list)
