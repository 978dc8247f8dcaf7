"""Quick races, and the ratings that come of them."""

from tripeaks_protocol.base import Instant, Model
from tripeaks_protocol.games import GameName
from tripeaks_protocol.paging import Paged
from tripeaks_protocol.players import Player


class NewQuickRace(Model):
    """A request to race whoever is there."""

    game: GameName = "tri_peaks"


class RatingChange(Model):
    """What one quick race did to a rating."""

    race: str
    ended_at: Instant
    before: int
    after: int


class Rating(Model):
    """A player's own rating in one game. Everyone begins at 1000."""

    game: GameName
    rating: int
    races: int
    provisional: bool
    """For the first ten races. It is on no leaderboard, and earns rivals nothing."""
    place: int | None
    """On the leaderboard, if it is there."""
    changes: list[RatingChange]
    """Those of the last 200 races, latest first."""


class RatedPlayer(Model):
    """One line of a leaderboard. Equal ratings share a place."""

    place: int
    player: Player
    rating: int


class Ratings(Paged):
    """A game's leaderboard, best first."""

    ratings: list[RatedPlayer]


class Outing(Model):
    """A later quick race in which a run of yours was played back. It moved no rating of yours."""

    run: str
    """The race in which you made the run."""
    game: GameName
    ended_at: Instant
    place: int
    racers: int
    people: int
    """How many raced it live."""
    people_beaten: int


class Outings(Paged):
    """Latest first."""

    outings: list[Outing]
