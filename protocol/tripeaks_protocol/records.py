"""A player's own records, history and rivals."""

from tripeaks_protocol.base import Instant, Model
from tripeaks_protocol.games import GameName
from tripeaks_protocol.paging import Paged
from tripeaks_protocol.players import Player
from tripeaks_protocol.replays import TimedMove
from tripeaks_protocol.rooms import Result
from tripeaks_protocol.settings import Settings


class Best(Model):
    """A personal best, and the race that set it."""

    value: int
    race: str


class VariantRecord(Model):
    """One game and variant. Only races on secret deals, with no hints, count."""

    game: GameName
    options: dict[str, bool | int]
    races: int = 0
    wins: int = 0
    """First places against a rival, and cleared boards with none."""
    win_streak: int = 0
    best_win_streak: int = 0
    best_time_ms: Best | None = None
    """Like the best scores, it takes a run with no undo that was not too fast."""
    best_score: Best | None = None
    """Under `time` and `cards` scoring."""
    best_streak_score: Best | None = None


class Records(Model):
    """One record for each variant played, so there are only ever a few."""

    records: list[VariantRecord]


class PastRace(Model):
    """A race that a player was in."""

    race: str
    ended_at: Instant
    settings: Settings
    racers: int
    result: Result
    challenge: str | None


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
