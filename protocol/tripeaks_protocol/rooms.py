"""Rooms and races, as every viewer sees them."""

from typing import Literal

from pydantic import Field

from tripeaks_protocol.base import CreditMs, Instant, Model, ReachedMs, Status
from tripeaks_protocol.paging import Paged
from tripeaks_protocol.players import Player
from tripeaks_protocol.series import Series
from tripeaks_protocol.settings import Settings, Strength

Phase = Literal["lobby", "countdown", "racing", "results"]


class Racer(Player):
    """A player as a room knows them. The name has a suffix if another one there looks the same."""

    ping_ms: int | None = None
    """Their socket's round trip, as the server measures it."""
    head_start_s: int = 0
    """Each racer gets their board as long after `starts_at` as theirs is short of the longest."""
    ghost: bool = False
    """A recorded run of this player's, played back. In a quick race it gets a result like anyone;
    in an attempt at a challenge it has only progress."""
    team: int | None = None
    """From 1 to the settings' `teams`."""
    unranked: bool = False
    """Out of the knockout, or too late for it. They race on, and are placed after the rest."""


class Seat(Racer):
    """A player's place in a room."""

    ready: bool
    connected: bool
    sitting_out: bool = False
    """Seated, but not racing: a host who only runs the room, say."""
    strength: Strength | None = None
    """Set for a bot that the server plays."""


class Result(Model):
    """How one racer finished. Equal results share a place."""

    player: str
    place: int
    status: Status
    cards_left: int
    score: int
    elapsed_ms: int
    """The time of the last move, plus penalties. Lag credit is not taken off."""
    too_fast: bool = False
    """Faster than a person can play. It sets no best, and stays off leaderboards."""
    reached_ms: ReachedMs = None
    credit_ms: CreditMs = 0
    unranked: bool = False
    """Placed after all who are still in the knockout, however well they did."""


class TeamResult(Model):
    """How one team did. Each of its racers has a duel with each racer of the other teams."""

    team: int
    place: int
    score: int
    """The share of its duels that it won, in percent. A tie is half a win."""
    racers: int


class Race(Model):
    """A room's current or latest race."""

    id: str
    starts_at: Instant
    ends_at: Instant
    commitment: str
    """Hex SHA-256 of the salt, a colon, and the deck joined by spaces. The replay opens it."""
    settings: Settings
    """What this race is played by; the room's settings may have changed since it ended."""
    racers: list[Racer]
    """Who is in the race, seated still or not."""
    hinted: bool = False
    """A hint was taken, so the run sets no record."""
    cut_short: bool = False
    """The host ended it early, so it sets no record."""
    called_off: bool = False
    """It was cut short, and counts in no series either."""
    results: list[Result] | None
    """Best first; null until the race is over."""
    team_results: list[TeamResult] = Field(default_factory=list)
    """Best first, once the race is over, if two or more teams raced."""
    to_drop: int = 0
    """In a knockout: how many of the ranked racers this race drops, unless there is a tie."""
    still_in: int = 0
    """In a knockout: how many were still in as this race began, whether or not they came to it."""
    opens_at: Instant | None = None
    """Set if others may yet be dealt this deal. Until then there is no replay or analysis."""


class QuickRace(Model):
    """What marks a room that was made for one quick race. It has no host, and starts by itself."""

    countdown_by: Instant
    """When the countdown begins at the latest. It begins at once when every seat is taken."""
    rated: bool
    """False among declared bots and load testers."""


class Heat(Model):
    """What marks a room that races one round of an event. It has no host, and starts by itself."""

    event: str
    round: int
    """From 1."""
    rounds: int
    starts_at: Instant


class Room(Model):
    """A room. It is the same for every viewer."""

    code: str
    version: int
    """Rises with every change but progress."""
    host: str | None
    """The host's player id; null from when a host leaves an empty room until somebody comes."""
    host_stands_in: bool = False
    """The host is not the room's creator, nor somebody whom they handed it to. Such a host can't
    change `generated_names`, and is host only until the creator is back."""
    locked: bool = False
    """A locked room gives out no new seats."""
    settings: Settings
    phase: Phase
    players: list[Seat]
    """Longest seated first."""
    removed: list[str] = Field(default_factory=list)
    """Of the last 64 players to lose their seats, the ids of those whom the host has removed."""
    freed: list[str] = Field(default_factory=list)
    """Of the same players, those who did not leave by themselves, and are not removed."""
    race: Race | None
    series: Series | None = None
    """Null until a series has had its first race."""
    ended_series: Series | None = None
    """The series as `race` left it, if a change of settings has since ended it."""
    challenge: str | None = None
    """Set if the room is for one attempt at this challenge."""
    quick: QuickRace | None = None
    heat: Heat | None = None
    finished_races: int = 0
    """How many races have ended here. The latest has this `number` in the room's races."""


class RemovedPlayers(Model):
    """Those whom a host has removed, latest first. `free_seat` lets one in again."""

    players: list[Player]


class Progress(Model):
    """All that others learn of a board: counts, and no card, slot or move."""

    player: str
    n: int
    status: Status
    cards_left: int
    score: int
    reached_ms: ReachedMs = None
    credit_ms: CreditMs = 0


class NamedResult(Result):
    """A result, with who it was."""

    name: str
    bot: bool = False
    ghost: bool = False
    team: int | None = None
    head_start_s: int = 0


class FinishedRace(Model):
    """One race of a room's. Its `id` is its replay's too."""

    id: str
    number: int
    """Rises by one with each race that ends in the room."""
    starts_at: Instant
    ends_at: Instant
    settings: Settings
    results: list[NamedResult]
    """Best first."""
    team_results: list[TeamResult]
    cut_short: bool
    called_off: bool
    series: Series | None
    """The series that it was part of, as that stood after it, but for players removed from it."""


class RoomRaces(Paged):
    """Latest first."""

    races: list[FinishedRace]
