"""A heat: the room in which up to eight entrants race one round."""

from dataclasses import replace

from tripeaks_protocol.players import Player
from tripeaks_protocol.refusal import Refusal
from tripeaks_server.domain.event.event import Event
from tripeaks_server.domain.race.race import Round
from tripeaks_server.domain.room import removals, renaming, seating
from tripeaks_server.domain.room.origins import Heat
from tripeaks_server.domain.room.room import Room


def open_room(code: str, event: Event, of: Round, first: Player, now: int) -> Room:
    return seat(Room(code, event.setup, origin=_origin(event, of)), of, first, now)


def seat(room: Room, of: Round, player: Player, now: int) -> Room:
    """Refuses as `room_full` if the player must be given another heat."""
    held = room.origin.round
    if held is None or (held.event, held.number) != (of.event, of.number):
        raise Refusal("gathering_over")
    if room.find_seat(player.id) is None:
        if room.phase in ("racing", "results"):
            raise Refusal("gathering_over")
        room = seating.give_seat(room, player)
        if room.race:
            racers = [r for r in room.race.racers if r.id != player.id]
            racers.append(room.seat(player.id).racer)
            room = room.with_race(racers=racers)
            room = replace(room, origin=room.origin.counting_down([r.id for r in racers]))
    return seating.seen_over_rest(room, player.id, now)


def in_step(room: Room, event: Event, now: int) -> Room:
    """Brings a heat up to date with its event. An older version of the event changes nothing."""
    origin = room.origin
    if not isinstance(origin, Heat) or origin.round.event != event.id:
        return room
    for player in room.named_players.intersection(event.removed).difference(room.removed):
        room = removals.remove(room, player, now)
    if event.version < origin.version:
        return room
    of = next((each for each in event.schedule if each.number == origin.round.number), None)
    if room.race is None and (of is None or now >= of.ends_at):
        # The round was cancelled, or went by while the server was down.
        room = emptied(room, now)
    if event.version == origin.version:
        return room
    hid_names = room.setup.settings.generated_names
    hides_names = event.setup.settings.generated_names
    origin = replace(_origin(event, of or origin.round), yet_to_see=origin.yet_to_see)
    room = replace(room, setup=event.setup, origin=origin)
    if hides_names == hid_names:
        return room
    return renaming.to_generated_names(room) if hides_names else renaming.to_own_names(room)


def emptied(room: Room, now: int) -> Room:
    for each in room.seats:
        room = seating.free_seat(room, each.id, now, by_host=True)
    return room


def _origin(event: Event, of: Round) -> Heat:
    return Heat(
        round=of, rounds=event.rounds, version=event.version, countdown_by=event.countdown_at(of)
    )
