"""A room's origin (friends, a challenge attempt, a quick race or a heat) decides its policy.

The rules ask a room's origin, and never test which one it is. So a new kind of room is a new class
here, and a way to fetch its races' lineups: in `service/rooms/starts.py` if a host starts them,
or in `service/service.py` if the clock does.
"""

from collections.abc import Collection
from dataclasses import dataclass, field, replace
from typing import Annotated, ClassVar, Literal, Self

from pydantic import Field

from tripeaks_protocol import rooms
from tripeaks_protocol.refusal import Refusal
from tripeaks_protocol.rooms import QuickRace
from tripeaks_server.domain.identity.accounts import Kind
from tripeaks_server.domain.race.race import Round


@dataclass(frozen=True, kw_only=True)
class _Policy:
    """The defaults are those of a room among friends."""

    challenge: str | None = None
    """The challenge whose deal is raced, and whose standings the result enters."""
    round: Round | None = None
    """The event's round that is raced, which fixes when the race starts."""
    countdown_by: int | None = None
    """Set if the room's one race starts by the clock, and not when its players are ready."""
    yet_to_see: tuple[str, ...] = ()
    """The racers who have been away ever since the deal. The race does not count against them."""

    racers_follow_seats: ClassVar[bool] = True
    """Whoever is present at any time in the countdown races. If not, the start fixes the racers."""
    early_end_counts: ClassVar[bool] = False
    """A race that the host ends early sets records like any other."""
    is_among_friends: ClassVar[bool] = True
    """Its players find it in their lists of rooms, and its creator may delete it."""
    has_host: ClassVar[bool] = True
    has_free_text: ClassVar[bool] = True
    """If not, the chat takes only emotes."""
    waits_for_the_absent: ClassVar[bool] = True
    """If not, racers who have gone are resigned once somebody is waiting for the results."""
    may_open_boards: ClassVar[bool] = True
    """If not, others will race the deal later, so nobody may watch a board."""
    most_idle_ms: ClassVar[int | None] = None
    """If set, an empty room is kept no longer than this, whatever the operator allows."""

    @property
    def label(self) -> str:
        """How an operator's list of rooms marks it."""
        return ""

    @property
    def as_quick_race(self) -> QuickRace | None:
        return None

    @property
    def as_heat(self) -> rooms.Heat | None:
        return None

    def counting_down(self, racers: Collection[str]) -> Self:
        """The origin once the countdown has begun for these players."""
        return self

    def check_sitting(self, player: str) -> None:
        """Anybody may sit."""

    def check_start(self, *, has_raced: bool) -> None:
        """The room holds one race after another."""

    def check_hosting(self) -> None:
        """The host sets the rules, and decides who stays."""

    def check_calling_off(self) -> None:
        """The host may call a race off."""


@dataclass(frozen=True, kw_only=True)
class Friends(_Policy):
    """Somebody made the room, and shares its code."""

    source: Literal["friends"] = "friends"


@dataclass(frozen=True, kw_only=True)
class AttemptAt(_Policy):
    """One player's one race at a challenge."""

    source: Literal["attempt"] = "attempt"
    challenge: str = field()
    player: str

    racers_follow_seats = False
    early_end_counts = True
    is_among_friends = False
    may_open_boards = False

    @property
    def label(self) -> str:
        return f"attempt at {self.challenge}"

    def check_sitting(self, player: str) -> None:
        if player != self.player:
            raise Refusal("room_for_an_attempt")

    def check_start(self, *, has_raced: bool) -> None:
        if has_raced:
            raise Refusal("attempt_used")

    def check_hosting(self) -> None:
        raise Refusal("rules_fixed")

    def check_calling_off(self) -> None:
        raise Refusal("attempt_must_go_on")


@dataclass(frozen=True, kw_only=True)
class _Unhosted(_Policy):
    """One race that the clock starts, among people who need not know each other."""

    countdown_by: int = field()

    racers_follow_seats = False
    is_among_friends = False
    has_host = False
    has_free_text = False
    most_idle_ms = 600_000

    def counting_down(self, racers: Collection[str]) -> Self:
        return replace(self, yet_to_see=tuple(racers))


@dataclass(frozen=True, kw_only=True)
class Strangers(_Unhosted):
    """One quick race, for whoever asked within the same few seconds."""

    source: Literal["quick"] = "quick"
    kind: Kind
    """The kind of player that sits here, so that programs never meet people."""
    opened_at: int

    waits_for_the_absent = False
    may_open_boards = False

    @property
    def is_rated(self) -> bool:
        return self.kind is Kind.PERSON

    @property
    def label(self) -> str:
        return "quick race"

    @property
    def as_quick_race(self) -> QuickRace:
        return QuickRace(countdown_by=self.countdown_by, rated=self.is_rated)

    def check_sitting(self, player: str) -> None:
        raise Refusal("room_for_a_quick_race")


@dataclass(frozen=True, kw_only=True)
class Heat(_Unhosted):
    """One round of an event, for a few of its entrants."""

    source: Literal["heat"] = "heat"
    round: Round = field()
    rounds: int
    version: int
    """The version of the event that the room has followed."""

    @property
    def label(self) -> str:
        return f"heat of event {self.round.event}"

    @property
    def as_heat(self) -> rooms.Heat:
        of = self.round
        return rooms.Heat(
            event=of.event, round=of.number, rounds=self.rounds, starts_at=of.starts_at
        )

    def check_sitting(self, player: str) -> None:
        raise Refusal("room_for_a_heat")


Origin = Annotated[Friends | AttemptAt | Strangers | Heat, Field(discriminator="source")]
