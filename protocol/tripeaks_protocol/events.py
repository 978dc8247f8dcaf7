"""An event: the same deals for everybody, in rounds at set times."""

from pydantic import Field

from tripeaks_protocol.base import Instant, Model
from tripeaks_protocol.paging import Paged
from tripeaks_protocol.players import Player
from tripeaks_protocol.settings import Settings, SettingsChange
from tripeaks_protocol.text import Title

MOST_ROUNDS = 20


class NewEvent(SettingsChange):
    """An event's schedule, and its races' settings. Those of seats and contests have no effect."""

    title: Title
    starts_at: Instant
    rounds: int = Field(default=3, ge=1, le=MOST_ROUNDS)
    break_s: int = Field(default=30, ge=0, le=3600)
    """The pause between one round's time limit and the next round's start."""
    for_bots: bool | None = None
    """Whether declared bots enter, and not people. By default, it is for the organiser's kind."""


class EventChange(Model):
    """What an organiser can change. What is left out keeps its value."""

    title: Title | None = None
    starts_at: Instant | None = None
    """It can be moved until the first countdown begins."""
    generated_names: bool | None = None


class EventSummary(Model):
    """An event. Round k, from 0, starts at `starts_at + k * (time_limit_s + break_s)` seconds."""

    id: str
    title: str
    settings: Settings
    starts_at: Instant
    ends_at: Instant
    """When the last round's time is up."""
    rounds: int
    break_s: int
    for_bots: bool
    cancelled: bool


class Round(Model):
    """One deal of an event."""

    number: int
    """From 1."""
    starts_at: Instant
    ends_at: Instant
    """When its time is up, and its replays open."""
    scored: bool
    """Whether the standings include it, which they do as soon as all of its heats have ended."""


class RoundScore(Model):
    """What one round gave a racer: 2 for each racer in the field they beat, and 1 for each tie."""

    points: int
    race: str
    """Their heat's replay."""


class EventStanding(Model):
    """One entrant. Equal points are ranked by boards cleared, and then by time."""

    player: str
    name: str
    bot: bool
    place: int | None
    """Null until they have raced in a round that is scored."""
    previous_place: int | None
    """Their place before the latest round."""
    points: int
    cleared: int
    time_ms: int
    """The total time of the boards that they cleared, less lag credit."""
    rounds: list[RoundScore | None]
    """One for each round that is scored; null for a round that they missed."""


class Entry(Model):
    """The caller's own part in an event."""

    standing: EventStanding
    near: list[EventStanding]
    """The caller, with up to two entrants on either side."""
    room: str | None
    """Their heat in the round that is under way."""


class Event(EventSummary, Paged):
    """An event, with a page of its entrants."""

    now: Instant
    organiser: Player
    schedule: list[Round]
    """If it was cancelled, only the rounds whose countdown had begun."""
    over: bool
    """Every round of the schedule is scored."""
    standings: list[EventStanding]
    """Best first. Those who have yet to race come last, in the order that they entered."""
    entry: Entry | None
    """Null without a token, or for somebody who has not entered."""


class Events(Paged):
    """Latest start first."""

    events: list[EventSummary]
