"""An event: its schedule, who may enter, and what its organiser may change."""

from dataclasses import dataclass, replace

from tripeaks_protocol.events import EventChange, NewEvent
from tripeaks_protocol.players import Player
from tripeaks_protocol.refusal import Refusal
from tripeaks_protocol.series import NoSeries
from tripeaks_server.domain.challenge.challenge import DAY_MS
from tripeaks_server.domain.identity.accounts import Kind, kind_of, refuse_a_load_tester
from tripeaks_server.domain.race.race import Round
from tripeaks_server.domain.room import settings
from tripeaks_server.domain.room.settings import Setup
from tripeaks_server.domain.stored import Stored

HEAT_SIZE = 8
MOST_ENTRANTS = 4000
MOST_REMOVED = 256
MOST_DAYS_AHEAD = 90
_MOST_REHEARSAL_MS = 3_600_000


@dataclass(frozen=True, slots=True)
class Event(Stored):
    id: str
    setup: Setup
    organiser: str
    kind: Kind
    """The kind of player that may enter, so that programs never meet people."""
    starts_at: int
    rounds: int
    break_s: int
    cancelled_after: int | None = None
    """If it was cancelled: how many rounds had begun."""
    removed: tuple[str, ...] = ()
    version: int = 0
    """Rises with each change that the heats must follow."""
    scored: int = 0
    """How many rounds the stored standings include. Lowering it has them worked out again."""

    @property
    def schedule(self) -> list[Round]:
        held = self.rounds if self.cancelled_after is None else self.cancelled_after
        return [self._round(number) for number in range(1, held + 1)]

    @property
    def ends_at(self) -> int:
        return self._round(self.rounds).ends_at

    def countdown_at(self, of: Round) -> int:
        return of.starts_at - self.setup.settings.countdown_s * 1000

    def next_countdown_at(self, now: int) -> int | None:
        """A change must be stored before this, so that all of a round's heats see the same."""
        return next((at for at in map(self.countdown_at, self.schedule) if at > now), None)

    def round_to_enter(self, player: Player, now: int) -> Round:
        """The next round that has not started. Refuses a player who may not race in it."""
        if player.id in self.removed:
            raise Refusal("removed_from_event")
        if kind_of(player) is not self.kind:
            refuse_a_load_tester(player, "enter this event")
            raise Refusal(_ONLY_FOR[self.kind])
        for each in self.schedule:
            if each.starts_at > now:
                return each
        raise Refusal("no_round_left" if self.cancelled_after is None else "event_cancelled")

    def require_organiser(self, player: str) -> None:
        if player != self.organiser:
            raise Refusal("not_organiser")

    def _round(self, number: int) -> Round:
        limit_ms = self.setup.settings.time_limit_s * 1000
        starts_at = self.starts_at + (number - 1) * (limit_ms + self.break_s * 1000)
        return Round(
            self.id, number, starts_at, starts_at + limit_ms, self.kind is Kind.LOAD_TESTER
        )


_ONLY_FOR = {
    Kind.PERSON: "event_for_people",
    Kind.BOT: "event_for_bots",
    Kind.LOAD_TESTER: "event_for_load_tests",
}


def planned(event_id: str, asked: NewEvent, organiser: Player, now: int) -> Event:
    kind = kind_of(organiser)
    if asked.for_bots is not None and kind is not Kind.LOAD_TESTER:
        kind = Kind.BOT if asked.for_bots else Kind.PERSON
    setup = _for_heats(settings.changed(Setup(), asked))
    event = Event(event_id, setup, organiser.id, kind, asked.starts_at, asked.rounds, asked.break_s)
    return _with_start_checked(event, now)


def changed(event: Event, change: EventChange, now: int) -> Event:
    shown = change.model_dump(include={"title", "generated_names"}, exclude_none=True)
    setup = replace(event.setup, settings=event.setup.settings.model_copy(update=shown))
    if change.starts_at in (None, event.starts_at):
        return replace(event, setup=setup)
    if event.cancelled_after is not None:
        raise Refusal("event_cancelled")
    require_not_begun(event, now)
    return _with_start_checked(replace(event, setup=setup, starts_at=change.starts_at or 0), now)


def cancelled(event: Event, now: int) -> Event:
    """Drops the rounds to come. One that has begun is played out, and counts."""
    begun = sum(event.countdown_at(each) <= now for each in event.schedule)
    if begun == event.rounds:
        raise Refusal("no_round_left")
    return replace(event, cancelled_after=begun)


def without(event: Event, player: str) -> Event:
    """Removes a player for good. The rounds so far are scored again, as if they had never come."""
    if player in event.removed:
        return event
    if len(event.removed) >= MOST_REMOVED:
        raise Refusal("too_many_removed", most=MOST_REMOVED)
    return replace(event, removed=(*event.removed, player), scored=0)


def require_not_begun(event: Event, now: int) -> None:
    if any(event.countdown_at(each) <= now for each in event.schedule):
        raise Refusal("event_has_begun")


def _for_heats(setup: Setup) -> Setup:
    chosen = setup.settings
    if chosen.deal.kind in ("seed", "deck"):
        raise Refusal("event_deals_are_secret")
    if chosen.open_boards == "everyone":
        raise Refusal("event_boards_are_secret")
    fixed = {"max_players": HEAT_SIZE, "series": NoSeries(), "knockout": False, "teams": 0}
    # Racers are scored against the whole field, so a fast heat-mate must not shorten their time.
    fixed |= {"finish_window_s": chosen.time_limit_s, "auto_start": False}
    return replace(setup, settings=chosen.model_copy(update=fixed))


def _with_start_checked(event: Event, now: int) -> Event:
    if event.starts_at < now:
        raise Refusal("start_has_passed", now=now)
    if event.starts_at > now + MOST_DAYS_AHEAD * DAY_MS:
        raise Refusal("start_too_far", days=MOST_DAYS_AHEAD)
    if event.kind is Kind.LOAD_TESTER and event.ends_at > now + _MOST_REHEARSAL_MS:
        raise Refusal("not_for_load_tests", what="hold an event that ends later than that")
    return event
