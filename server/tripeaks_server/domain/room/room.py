"""A room: seats, a host, settings, and one race after another."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from tripeaks_protocol.chat import ChatLine
from tripeaks_protocol.refusal import Refusal
from tripeaks_protocol.rooms import Phase, Racer
from tripeaks_protocol.rooms import Race as RaceSummary
from tripeaks_protocol.series import Series
from tripeaks_protocol.settings import Strength
from tripeaks_server.domain.contest.series import without
from tripeaks_server.domain.identity.names import DELETED_NAME
from tripeaks_server.domain.room.origins import Friends, Origin
from tripeaks_server.domain.room.settings import Setup
from tripeaks_server.domain.stored import Stored

_MOST_DEPARTED_REMEMBERED = 64


@dataclass(frozen=True, slots=True)
class Seat:
    id: str
    name: str
    ready: bool = False
    sitting_out: bool = False
    gateways: frozenset[str] = frozenset()
    """The gateways that hold a socket of this player's."""
    screens: frozenset[str] = frozenset()
    """The gateways that hold a socket on which this player only watches, such as a big screen."""
    rest_until: int | None = None
    """Until when a REST call counts as being connected."""
    away_since: int | None = None
    ping_ms: int | None = None
    head_start_s: int = 0
    bot: bool = False
    strength: Strength | None = None
    """Set for a bot that the server plays. It is never connected, and always ready."""
    is_load_tester: bool = False
    team: int | None = None
    own_name: str | None = None
    """The player's name, while the seat shows a generated one."""

    @property
    def connected(self) -> bool:
        return bool(self.gateways) or self.rest_until is not None

    @property
    def is_around(self) -> bool:
        """Whether the player is connected or watching. Either lets a host stay the host."""
        return self.connected or bool(self.screens)

    @property
    def can_race(self) -> bool:
        return (self.connected and not self.sitting_out) or self.strength is not None

    @property
    def is_ready(self) -> bool:
        return self.ready or self.strength is not None

    @property
    def racer(self) -> Racer:
        return Racer(
            id=self.id,
            name=self.name,
            bot=self.bot,
            head_start_s=self.head_start_s,
            ping_ms=self.ping_ms,
            team=self.team,
        )


@dataclass(frozen=True, slots=True)
class Withdrawal:
    """A racer lost their seat in mid-race, so their run is to be resigned."""

    at: int
    by_host: bool


@dataclass(frozen=True, slots=True)
class SeriesRemovals:
    """The players who were removed when a series ended, or are now if it is still going on."""

    players: tuple[str, ...]
    races: int
    """How many races the series has had. Only the last of them can have a champion."""
    finished_races: int
    """How many races the room had finished. It tells when this record can be dropped."""


@dataclass(frozen=True, slots=True)
class Room(Stored):
    code: str
    setup: Setup
    version: int = 0
    phase: Phase = "lobby"
    seats: tuple[Seat, ...] = ()
    """Longest seated first."""
    host: str | None = None
    owner: str | None = None
    """The player who is host whenever they are connected. Others only stand in for them."""
    locked: bool = False
    removed: tuple[str, ...] = ()
    race: RaceSummary | None = None
    series: Series | None = None
    ended_series: Series | None = None
    """A series that a change of settings has ended. The results show it until the next race."""
    series_removals: Mapping[str, SeriesRemovals] = field(default_factory=dict)
    """By series id, for each series in the list of races that a removal has touched."""
    origin: Origin = field(default_factory=Friends)
    finished_races: int = 0
    first_racers: tuple[str, ...] = ()
    """The first two players to have raced here. Once there are two, the room is worth keeping."""
    next_step_at: int | None = None
    """When a bot or ghost next moves, a head start ends, or a run is to be resigned."""
    chat: tuple[ChatLine, ...] = ()
    idle_since: int | None = None
    creator: str | None = None
    """The player who made the room, or was handed it. No host may unseat them."""
    departed: tuple[str, ...] = ()
    """Players who have had a seat lately, and can still be removed."""
    unseated: tuple[str, ...] = ()
    """Those of `departed` whose latest seat was taken from them."""
    withdrawals: Mapping[str, Withdrawal] = field(default_factory=dict)
    lines_said: int = 0
    """The last line's number when lines were last deleted, so that no number is used twice."""
    chat_edits: int = 0
    """Rises when a line is rewritten, so that gateways which hold the old line read it again."""
    spoke_at: Mapping[str, tuple[int, ...]] = field(default_factory=dict)
    """When each player spoke lately, for the rate limit. Taking a new seat does not reset it."""
    rested_at: Mapping[str, int] = field(default_factory=dict)
    """For the rate limit on changes: when each player will have their whole allowance back."""

    @property
    def running(self) -> RaceSummary | None:
        """The race, from its countdown until it is settled."""
        return self.race if self.phase in ("countdown", "racing") else None

    @property
    def is_worth_keeping(self) -> bool:
        is_club = len(self.first_racers) > 1 or bool(self.setup.settings.title)
        return is_club and self.origin.is_among_friends

    @property
    def is_listed(self) -> bool:
        return self.origin.is_among_friends and self.setup.settings.max_players > 1

    @property
    def names_seed(self) -> str:
        """What generated names are drawn from. An event's are the same in all of its heats."""
        return self.origin.round.event if self.origin.round else self.code

    @property
    def host_stands_in(self) -> bool:
        return self.host is not None and self.host != self.creator

    @property
    def shown_series(self) -> Series | None:
        return self.series and without(self.series, self.removed)

    @property
    def named_players(self) -> set[str]:
        """Everyone whose name is somewhere in the room."""
        past = [(racer.id, racer.name) for racer in self.race.racers] if self.race else []
        series = self.series or self.ended_series
        past += [(row.player, row.name) for row in series.table] if series else []
        return {
            *(seat.id for seat in self.seats),
            *(line.player for line in self.chat),
            *(player for player, name in past if name != DELETED_NAME),
        }

    def find_seat(self, player: str | None) -> Seat | None:
        return next((seat for seat in self.seats if seat.id == player), None)

    def seat(self, player: str) -> Seat:
        seat = self.find_seat(player)
        if seat is None:
            raise Refusal("not_seated")
        return seat

    def with_seat(self, player: str, **changes: Any) -> "Room":
        changed = replace(self.seat(player), **changes)
        return replace(self, seats=tuple(changed if s.id == player else s for s in self.seats))

    def without_seat(self, player: str, *, by_host: bool) -> "Room":
        departed = (*(p for p in self.departed if p != player), player)[-_MOST_DEPARTED_REMEMBERED:]
        unseated = tuple(p for p in departed if (by_host if p == player else p in self.unseated))
        seats = tuple(seat for seat in self.seats if seat.id != player)
        return replace(self, seats=seats, departed=departed, unseated=unseated)

    def with_nobody_ready(self) -> "Room":
        return replace(self, seats=tuple(replace(seat, ready=False) for seat in self.seats))

    def with_origin(self, **changes: Any) -> "Room":
        return replace(self, origin=replace(self.origin, **changes))

    def with_race(self, **changes: Any) -> "Room":
        assert self.race is not None
        return replace(self, race=self.race.model_copy(update=changes))

    def require_host(self, player: str) -> None:
        if not self.origin.has_host:
            raise Refusal("no_host")
        if player != self.host:
            raise Refusal("not_host")

    def require_no_race(self, doing: str) -> None:
        if self.running:
            raise Refusal("race_is_on", doing=doing)
