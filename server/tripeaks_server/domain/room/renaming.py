"""Putting a new name wherever a room holds the old one, and naming those in finished races."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import TypeVar

from tripeaks_protocol.chat import ChatLine
from tripeaks_protocol.players import Player
from tripeaks_protocol.rooms import Racer
from tripeaks_protocol.series import Series, SeriesRow
from tripeaks_protocol.settings import Settings
from tripeaks_server.domain.identity import generated_names
from tripeaks_server.domain.identity.names import DELETED_NAME, TakenNames, distinct
from tripeaks_server.domain.race.race import DealtRace
from tripeaks_server.domain.room import seating
from tripeaks_server.domain.room.change import Change
from tripeaks_server.domain.room.room import Room

Row = TypeVar("Row", ChatLine, SeriesRow)


def in_room(room: Room, running: DealtRace | None, player: str, name: str) -> Change:
    """Gives a player the name that an operator has chosen."""
    if player not in room.named_players:
        return Change(room)
    if not room.setup.settings.generated_names:
        room = _everywhere(room, player, name)
    elif room.find_seat(player):
        room = room.with_seat(player, own_name=name)
    renamed = running and _in_race(running, player, name)
    return Change(room, None if renamed == running else renamed)


def erase_name(room: Room, running: DealtRace | None, player: str) -> Change:
    """Takes a deleted player's name and ping out of the room's race and series."""
    if room.race:
        room = room.with_race(racers=_racers(room.race.racers, player, DELETED_NAME, ping_ms=None))
    if running:
        racers = _racers(running.racers, player, DELETED_NAME, ping_ms=None)
        running = replace(running, racers=tuple(racers))
    return Change(_in_series(room, player, DELETED_NAME), running, deleted_player=player)


def to_generated_names(room: Room) -> Room:
    """Gives everybody a generated name, even those who have left. The server's bots keep theirs."""
    bots = {seat.id for seat in room.seats if seat.strength}
    seats = (replace(seat, own_name=None if seat.strength else seat.name) for seat in room.seats)
    room = replace(room, seats=tuple(seats))
    for player in sorted(room.named_players - bots):
        room = _everywhere(room, player, generated_names.name_in(room.names_seed, player))
    return room


def names_to_show(
    players: Iterable[str],
    people: Mapping[str, Player],
    raced: Settings,
    seed: str,
    room: Room | None,
) -> dict[str, str]:
    """The names of a finished race's players today. `people` are those of them who still exist."""
    hides_names = room is not None and room.setup.settings.generated_names
    is_generated = raced.generated_names or hides_names
    # Look-alikes keep the suffixes that they have in the room.
    seats = room.seats if room and is_generated == hides_names else ()
    seated = {seat.id: seat.name for seat in seats}
    names = {p: seated.get(p, "") if p in people else DELETED_NAME for p in players}
    taken = TakenNames(filter(None, names.values()))
    for player in [player for player, name in names.items() if not name]:
        own = generated_names.name_in(seed, player) if is_generated else people[player].name
        names[player] = taken.take(own)
    return names


def up_to_date(room: Room, people: Mapping[str, Player]) -> Room:
    """The room with today's names. A seat itself follows its player only when they next join."""
    for seat in room.seats:
        if seat.id in people and people[seat.id].name != (seat.own_name or seat.name):
            room = seating.with_name(room, seat.id, people[seat.id].name)
    return room


def to_own_names(room: Room) -> Room:
    """Gives the seats their own names back. Past races and chat keep the generated ones."""
    for seat in room.seats:
        room = seating.with_name(room, seat.id, seat.own_name or seat.name)
    return room


def _everywhere(room: Room, player: str, name: str) -> Room:
    racers = room.race.racers if room.race else []
    others = [seat.name for seat in room.seats if seat.id != player]
    name = distinct(name, [*others, *(racer.name for racer in racers if racer.id != player)])
    if room.find_seat(player):
        room = room.with_seat(player, name=name)
    if room.race:
        room = room.with_race(racers=_racers(racers, player, name))
    room = _in_series(room, player, name)
    if (chat := tuple(_rows(room.chat, player, name))) != room.chat:
        room = replace(room, chat=chat, chat_edits=room.chat_edits + 1)
    return room


def _in_series(room: Room, player: str, name: str) -> Room:
    def renamed(series: Series | None) -> Series | None:
        return series and series.model_copy(update={"table": _rows(series.table, player, name)})

    return replace(room, series=renamed(room.series), ended_series=renamed(room.ended_series))


def _in_race(race: DealtRace, player: str, name: str) -> DealtRace:
    if race.settings.generated_names:
        return race
    name = distinct(name, (racer.name for racer in race.racers if racer.id != player))
    return replace(race, racers=tuple(_racers(race.racers, player, name)))


def _racers(racers: Iterable[Racer], player: str, name: str, **also: None) -> list[Racer]:
    return [r.model_copy(update={"name": name, **also}) if r.id == player else r for r in racers]


def _rows(rows: Iterable[Row], player: str, name: str) -> list[Row]:
    return [r.model_copy(update={"name": name}) if r.player == player else r for r in rows]
