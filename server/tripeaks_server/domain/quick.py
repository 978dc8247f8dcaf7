"""A quick race's room: opening it, and seating those who ask."""

from dataclasses import replace
from itertools import cycle, islice

from tripeaks_protocol.errors import ErrorCode
from tripeaks_protocol.games import GameName
from tripeaks_protocol.players import Player
from tripeaks_protocol.refusal import Refusal
from tripeaks_protocol.settings import SettingsChange, Strength
from tripeaks_server.domain import seating, settings
from tripeaks_server.domain.accounts import kind_of
from tripeaks_server.domain.origins import Strangers
from tripeaks_server.domain.pace import Pace
from tripeaks_server.domain.ratings import BOT_SKILLS
from tripeaks_server.domain.room import Room
from tripeaks_server.games.catalog import GAMES

RACERS = 4
# So that a newcomer's first bot is one that they can beat.
_BOTS_WEAKER_BY = 3


def setup_for(game: GameName) -> settings.Setup:
    change = SettingsChange(game=game, lag_credit=True, max_players=RACERS)
    return settings.changed(settings.Setup(), change)


def open_room(code: str, game: GameName, first: Player, now: int, pace: Pace) -> Room:
    origin = Strangers(kind_of(first), opened_at=now, countdown_by=now + pace.gathering_ms)
    return seat(Room(code, setup_for(game), quick=origin), game, first, now)


def seat(room: Room, game: GameName, player: Player, now: int) -> Room:
    """Refuses as `room_full` if the player must look for another room."""
    origin = room.quick
    if origin is None or (origin.kind, room.setup.settings.game) != (kind_of(player), game):
        raise _look_elsewhere()
    if room.find_seat(player.id) is None:
        # A room that all have left is no longer where others are sent.
        if room.race or (not room.seats and now > origin.countdown_by):
            raise _look_elsewhere()
        room = seating.give_seat(room, player)
        if len(room.seats) == RACERS:
            room = replace(room, quick=replace(origin, countdown_by=min(origin.countdown_by, now)))
    return seating.seen_over_rest(room, player.id, now)


def bots_near(game: GameName, mu: float, count: int) -> list[Strength]:
    wanted = mu - _BOTS_WEAKER_BY
    nearest_first = sorted(GAMES[game].bots, key=lambda bot: abs(BOT_SKILLS[bot].mu - wanted))
    return list(islice(cycle(nearest_first), count))


def _look_elsewhere() -> Refusal:
    return Refusal(ErrorCode.ROOM_FULL, "this room takes nobody else")
