"""A room's phases: lobby, countdown, racing, results, and round again."""

from dataclasses import replace
from operator import attrgetter

from tripeaks_protocol.commands import EndRace
from tripeaks_protocol.refusal import Refusal
from tripeaks_protocol.rooms import Racer
from tripeaks_protocol.settings import DealSummary
from tripeaks_server.domain.challenge import views as challenge_views
from tripeaks_server.domain.contest import contest_of, series
from tripeaks_server.domain.identity.names import bot_name, distinct
from tripeaks_server.domain.race import views as race_views
from tripeaks_server.domain.race.deal import Deal
from tripeaks_server.domain.race.race import DealtRace
from tripeaks_server.domain.room import absence, chat, seating, teams
from tripeaks_server.domain.room.change import Change, called_off
from tripeaks_server.domain.room.lineup import Lineup
from tripeaks_server.domain.room.pace import DEFAULT_PACE, Pace
from tripeaks_server.domain.room.room import Room, Seat

_PUT_OFF_MS = 5000

# The fields of a room and its seats that no client sees. Seats are compared one by one.
_UNSEEN = frozenset(
    {"seats", "owner", "creator", "departed", "withdrawals", "idle_since", "next_step_at"}
    | {"chat", "lines_said", "spoke_at", "rested_at", "gateways", "rest_until", "away_since"}
    | {"own_name", "screens", "first_racers"}
)

_shown_of_room = attrgetter(*(name for name in Room.__slots__ if name not in _UNSEEN))
_shown_of_seat = attrgetter("connected", *(name for name in Seat.__slots__ if name not in _UNSEEN))


def check_start(room: Room, player: str) -> None:
    room.require_host(player)
    room.require_no_race("start another")
    if not _has_a_person_to_race(room):
        raise Refusal("no_racers")
    room.origin.check_start(has_raced=room.race is not None)


def auto_start_at(room: Room, pace: Pace) -> int | None:
    """When the next race starts by itself, unless something changes first."""
    if room.origin.countdown_by is not None:
        return room.origin.countdown_by if _awaits_the_clock(room) else None
    racers = [seat for seat in room.seats if seat.can_race]
    wanted = room.setup.settings.auto_start and not room.running and _has_a_person_to_race(room)
    if not (wanted and len(racers) >= 2 and all(seat.is_ready for seat in racers)):
        return None
    if sum(seat.strength is None for seat in racers) < 2 and _is_owner_away(room):
        # A phone drops its socket while its owner sends the invite, and bots are always ready.
        return None
    # Somebody who has only just gone may be reloading the page.
    gone = (seat.away_since for seat in room.seats if not (seat.can_race or seat.sitting_out))
    return max((at + pace.absence_grace_ms for at in gone if at is not None), default=0)


def starts_by_itself(room: Room, now: int, pace: Pace) -> bool:
    starts_at = auto_start_at(room, pace)
    return starts_at is not None and starts_at <= now


def put_off(room: Room, now: int) -> Room:
    """Delays an automatic start that failed, so that the room does not retry at once."""
    if room.origin.countdown_by is not None:
        return room.with_origin(countdown_by=now + _PUT_OFF_MS)
    return room.with_nobody_ready()


def start(room: Room, lineup: Lineup, now: int) -> Change:
    settings, challenge = room.setup.settings, room.origin.challenge
    if lineup.is_repeat:
        repeated = DealSummary(kind="deck", choice=settings.deal.choice)
        settings = settings.model_copy(update={"deal": repeated})
    of_event = room.origin.round
    starts_at = of_event.starts_at if of_event else now + settings.countdown_s * 1000
    race = DealtRace(
        lineup.race_id,
        room.code,
        settings,
        lineup.deal,
        starts_at,
        ends_at=starts_at + settings.time_limit_s * 1000,
        challenge=challenge,
        quick=lineup.quick,
        round=of_event,
        secret_until=lineup.secret_until,
    )
    room = replace(room, ended_series=None)
    if room.series and series.is_over(room.series):
        room = replace(room, series=None)
    room = replace(room.with_nobody_ready(), phase="countdown", race=race_views.race(race))
    room = replace(room, origin=room.origin.counting_down([seat.id for seat in room.seats]))
    if not room.origin.racers_follow_seats:
        room = room.with_race(racers=_with_ghosts_and_bots(room, lineup))
    return Change(room, race, planned_runs=lineup.planned_runs)


def deal_to_repeat(room: Room, last: DealtRace | None, salt: str, now: int) -> Deal:
    if last is None:
        raise Refusal("no_earlier_deal")
    if last.settings.game != room.setup.settings.game:
        raise Refusal("deal_of_another_game")
    return replace(challenge_views.opened_deal(last, None, now), salt=salt)


def end_early(
    room: Room, race: DealtRace | None, player: str, command: EndRace, now: int
) -> Change:
    """The host ends the race, or calls it off. `race` is the one that the room has on."""
    room.require_host(player)
    if race is None or race.id != command.race:
        raise Refusal("race_not_on")
    call_off = command.call_off
    if call_off or room.phase == "countdown":
        room.origin.check_calling_off()
    if room.phase == "countdown":
        return called_off(room)
    cut_short = not room.origin.early_end_counts
    race = replace(race, ends_at=min(race.ends_at, now), cut_short=cut_short, called_off=call_off)
    room = room.with_race(ends_at=race.ends_at, cut_short=race.cut_short, called_off=call_off)
    return Change(room, race)


def refreshed(room: Room, now: int, pace: Pace = DEFAULT_PACE) -> Room:
    """Brings hosts, teams, racers and idle time up to date. Call it after any change to a room."""
    room = teams.filled(seating.refreshed(absence.noting_who_sees(room), now, pace))
    if room.race and room.phase == "countdown" and room.origin.racers_follow_seats:
        entered = {racer.id for racer in room.race.racers}
        seats = [s for s in room.seats if s.can_race or (s.id in entered and not s.sitting_out)]
        shown, contest = room.shown_series, contest_of(room.race.settings)
        room = replace(room, race=contest.entered(room.race, [s.racer for s in seats], shown))
    if room.running or _awaits_the_clock(room) or any(seat.is_around for seat in room.seats):
        return room if room.idle_since is None else replace(room, idle_since=None)
    return room if room.idle_since is not None else replace(room, idle_since=now)


def looks_different(before: Room | None, after: Room) -> bool:
    """Whether clients would see a difference, so that the room needs a new version."""
    return before is None or _as_clients_see(before) != _as_clients_see(after)


def has_grown(before: Room, after: Room) -> bool:
    """Whether a change adds a seat, a line of chat or a race."""
    return (
        len(after.seats) > len(before.seats)
        or chat.last_number(after) > chat.last_number(before)
        or (after.running is not None and before.running is None)
    )


def has_expired(room: Room, now: int, idle_ms: int) -> bool:
    return room.idle_since is not None and now >= room.idle_since + _idle_life_ms(room, idle_ms)


def next_deadline(room: Room, now: int, idle_ms: int, pace: Pace = DEFAULT_PACE) -> int:
    """When the room next needs attention, even if nobody sends anything."""
    times = [
        *seating.deadlines(room, pace),
        (room.idle_since or now) + _idle_life_ms(room, idle_ms),
    ]
    if race := room.running:
        times.append(race.starts_at if room.phase == "countdown" else race.ends_at)
    others = room.next_step_at, auto_start_at(room, pace), absence.next_look(room, now)
    times += (at for at in others if at is not None)
    return max(now, min(times))


def _awaits_the_clock(room: Room) -> bool:
    return room.origin.countdown_by is not None and bool(room.seats) and room.race is None


def _as_clients_see(room: Room) -> object:
    return _shown_of_room(room), room.host_stands_in, [_shown_of_seat(seat) for seat in room.seats]


def _idle_life_ms(room: Room, operators_ms: int) -> int:
    return min(operators_ms, room.origin.most_idle_ms or operators_ms)


def _with_ghosts_and_bots(room: Room, lineup: Lineup) -> list[Racer]:
    """The seats' racers, and then the ghosts and the bots that have no seat."""
    bots = lineup.quick.bots if lineup.quick else {}
    unseated = [Racer(id=g.id, name=g.name, bot=g.bot, ghost=True) for g in lineup.ghosts]
    unseated += (Racer(id=bot, name=bot_name(bots[bot]), bot=True) for bot in bots)
    racers = [seat.racer for seat in room.seats]
    for each in unseated:
        name = distinct(each.name, (racer.name for racer in racers))
        racers.append(each.model_copy(update={"name": name}))
    return racers


def _is_owner_away(room: Room) -> bool:
    owner = room.find_seat(room.owner)
    return owner is not None and not (owner.is_around or owner.sitting_out)


def _has_a_person_to_race(room: Room) -> bool:
    return any(seat.can_race and seat.connected for seat in room.seats)
