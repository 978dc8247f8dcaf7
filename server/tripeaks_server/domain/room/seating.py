"""Who has a seat, who is connected, and who is host."""

from collections.abc import Collection, Iterator
from dataclasses import replace

from tripeaks_protocol.players import Player
from tripeaks_protocol.refusal import Refusal
from tripeaks_protocol.settings import Strength
from tripeaks_server.domain.identity import generated_names
from tripeaks_server.domain.identity.accounts import is_load_tester
from tripeaks_server.domain.identity.names import bot_name, distinct
from tripeaks_server.domain.room.pace import Pace
from tripeaks_server.domain.room.room import Room, Seat, Withdrawal
from tripeaks_server.domain.room.settings import Setup
from tripeaks_server.games.catalog import GAMES

MOST_BOTS = 7
EMPTY_SEAT_MS = 12 * 3_600_000
"""A seat that has been empty for this long is freed, so that each evening starts afresh."""
REST_PRESENCE_MS = 30_000
# A little extra lets a stream of REST calls renew its presence once a second, not once a call.
_REST_SLACK_MS = 1_000


def open_room(code: str, setup: Setup, host: Player, now: int) -> Room:
    room = take_seat(Room(code, setup, host=host.id, owner=host.id, creator=host.id), host)
    return seen_over_rest(room, host.id, now)


def take_seat(room: Room, player: Player) -> Room:
    if room.find_seat(player.id):
        return room if room.running else with_name(room, player.id, player.name)
    if player.id in room.removed:
        raise Refusal("removed")
    room.origin.check_sitting(player.id)
    if room.locked and player.id != room.creator:
        raise Refusal("room_locked")
    return give_seat(room, player)


def give_seat(room: Room, player: Player) -> Room:
    """Seats a player without checking the room's origin or its lock."""
    seat = Seat(player.id, player.name, bot=player.bot, is_load_tester=is_load_tester(player))
    return with_name(_with_new_seat(room, seat), player.id, player.name)


def with_name(room: Room, player: str, own_name: str) -> Room:
    """Names a seat after its player, or gives it a generated name. Clashes get a suffix."""
    others = (seat.name for seat in room.seats if seat.id != player)
    if not room.setup.settings.generated_names:
        return room.with_seat(player, name=distinct(own_name, others), own_name=None)
    name = distinct(generated_names.name_in(room.names_seed, player), others)
    return room.with_seat(player, name=name, own_name=own_name)


def seat_bot(room: Room, bot_id: str, strength: Strength) -> Room:
    room.origin.check_hosting()
    room.require_no_race("add a bot")
    require_bot(room.setup, strength)
    if sum(seat.strength is not None for seat in room.seats) >= MOST_BOTS:
        raise Refusal("too_many_bots", most=MOST_BOTS)
    name = distinct(bot_name(strength), (seat.name for seat in room.seats))
    return _with_new_seat(room, Seat(bot_id, name, bot=True, strength=strength))


def require_bot(setup: Setup, strength: Strength) -> None:
    game = GAMES[setup.settings.game]
    if not game.bots:
        raise Refusal("no_bots", game=game.title)
    if strength not in game.bots:
        raise Refusal(
            "no_such_bot", game=game.title, strength=strength, offered=", ".join(game.bots)
        )


def unfit_bots(room: Room) -> list[str]:
    """The seats of bots that can't play the room's game."""
    offered = (None, *GAMES[room.setup.settings.game].bots)
    return [seat.id for seat in room.seats if seat.strength not in offered]


def _with_new_seat(room: Room, seat: Seat) -> Room:
    if len(room.seats) >= room.setup.settings.max_players:
        raise Refusal("room_full", seats=len(room.seats))
    return replace(room, seats=(*room.seats, seat))


def free_seat(room: Room, player: str, now: int, *, by_host: bool = False) -> Room:
    """Takes a player's seat away. In mid-race, their run is then due to be resigned."""
    if room.find_seat(player) is None:
        return room
    room = room.without_seat(player, by_host=by_host)
    racers = room.race.racers if room.race and room.phase == "racing" else []
    if all(racer.id != player for racer in racers):
        return room
    withdrawals = {player: Withdrawal(now, by_host), **room.withdrawals}
    return replace(room, withdrawals=withdrawals, next_step_at=now)


def seen_over_rest(room: Room, player: str, now: int) -> Room:
    seat = room.find_seat(player)
    if seat is None or (seat.rest_until or 0) >= now + REST_PRESENCE_MS:
        return room
    return room.with_seat(player, rest_until=now + REST_PRESENCE_MS + _REST_SLACK_MS)


def seen_on_socket(room: Room, player: str, gateway: str) -> Room:
    # The socket takes over from the REST call that made the room, so closing it shows at once.
    gateways = room.seat(player).gateways | {gateway}
    return room.with_seat(player, gateways=gateways, rest_until=None)


def seen_on_screen(room: Room, player: str, gateway: str) -> Room:
    seat = room.find_seat(player)
    return room.with_seat(player, screens=seat.screens | {gateway}) if seat else room


def held_by(
    room: Room, gateway: str, players: Collection[str], watchers: Collection[str] = ()
) -> Room:
    """Notes exactly which players and watchers have a socket on this gateway."""

    def as_held(seat: Seat) -> Seat:
        if (gateway in seat.gateways) != (seat.id in players):
            seat = replace(seat, gateways=seat.gateways ^ {gateway})
        if (gateway in seat.screens) != (seat.id in watchers):
            # A host's time away counts from when their screen closes.
            seat = replace(seat, screens=seat.screens ^ {gateway}, away_since=None)
        return seat

    return replace(room, seats=tuple(map(as_held, room.seats)))


def refreshed(room: Room, now: int, pace: Pace) -> Room:
    """Applies what follows from the seats and the time: who is away, and who is host."""
    seats = tuple(_with_absence(seat, now) for seat in room.seats)
    if seats != room.seats:
        room = replace(room, seats=seats)
    for player, freed_at in _empty_seats(room):
        if now >= freed_at:
            room = free_seat(room, player, now)
    if not room.origin.has_host:
        return room
    owner = room.find_seat(room.creator) or room.find_seat(room.owner)
    host = room.find_seat(room.host)
    if owner and owner.is_around:
        host = owner
    elif host is None or ((at := _stand_in_at(host, pace)) is not None and now >= at):
        host = next((seat for seat in room.seats if seat.connected), host)
    host_id = host.id if host else None
    owner_id = owner.id if owner else host_id
    if (host_id, owner_id) == (room.host, room.owner):
        return room
    return replace(room, host=host_id, owner=owner_id)


def deadlines(room: Room, pace: Pace) -> Iterator[int]:
    yield from (seat.rest_until for seat in room.seats if seat.rest_until is not None)
    yield from (freed_at for _, freed_at in _empty_seats(room))
    host = room.find_seat(room.host)
    stand_in_at = _stand_in_at(host, pace) if host else None
    if stand_in_at is not None and any(seat.connected for seat in room.seats):
        yield stand_in_at


def _stand_in_at(host: Seat, pace: Pace) -> int | None:
    if host.is_around or host.away_since is None:
        return None
    return host.away_since + pace.host_grace_ms


def _empty_seats(room: Room) -> Iterator[tuple[str, int]]:
    """The empty seats to free, and when. A locked room frees none, as nobody could sit again."""
    if room.locked or not room.is_worth_keeping:
        return
    for seat in room.seats:
        is_kept = seat.is_around or seat.strength or seat.id == room.creator
        if seat.away_since is not None and not is_kept:
            yield seat.id, seat.away_since + EMPTY_SEAT_MS


def _with_absence(seat: Seat, now: int) -> Seat:
    if seat.rest_until is not None and now >= seat.rest_until:
        seat = replace(seat, rest_until=None)
    if seat.connected:
        return seat if seat.away_since is None else replace(seat, away_since=None)
    return seat if seat.away_since is not None else replace(seat, away_since=now)
