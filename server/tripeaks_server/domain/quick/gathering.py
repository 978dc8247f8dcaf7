"""A quick race's room: seating those who ask, and choosing its bots."""

from collections.abc import Iterable
from itertools import cycle, islice

from tripeaks_protocol.games import GameName
from tripeaks_protocol.players import Player
from tripeaks_protocol.refusal import Refusal
from tripeaks_protocol.settings import SettingsChange, Strength
from tripeaks_server.domain.career.ratings import mu_of
from tripeaks_server.domain.identity.accounts import kind_of
from tripeaks_server.domain.race.board import Board
from tripeaks_server.domain.race.race import RunLog
from tripeaks_server.domain.race.ranking import Merit, judge
from tripeaks_server.domain.room import seating, settings
from tripeaks_server.domain.room.origins import Strangers
from tripeaks_server.domain.room.pace import Pace
from tripeaks_server.domain.room.room import Room
from tripeaks_server.games.catalog import GAMES

RACERS = 4


def setup_for(game: GameName) -> settings.Setup:
    if not GAMES[game].bots:
        raise Refusal("no_bots", game=GAMES[game].title)
    change = SettingsChange(game=game, lag_credit=True, open_boards="nobody", max_players=RACERS)
    return settings.changed(settings.Setup(), change)


def open_room(code: str, game: GameName, first: Player, now: int, pace: Pace) -> Room:
    origin = Strangers(kind=kind_of(first), opened_at=now, countdown_by=now + pace.gathering_ms)
    return seat(Room(code, setup_for(game), origin=origin), game, first, now)


def seat(room: Room, game: GameName, player: Player, now: int) -> Room:
    """Refuses as `room_full` if the player must look for another room."""
    origin, wanted = room.origin, (kind_of(player), game)
    if not isinstance(origin, Strangers) or (origin.kind, room.setup.settings.game) != wanted:
        raise Refusal("gathering_over")
    held = room.find_seat(player.id)
    # Somebody who closed the page and asks again wants a race from its start.
    if held and not held.connected and room.phase == "racing" and held.id in origin.yet_to_see:
        raise Refusal("gathering_over")
    if held is None:
        # A room that all have left is no longer where others are sent.
        if room.race or (not room.seats and now > origin.countdown_by):
            raise Refusal("gathering_over")
        room = seating.give_seat(room, player)
        if len(room.seats) == RACERS:
            room = room.with_origin(countdown_by=min(origin.countdown_by, now))
    return seating.seen_over_rest(room, player.id, now)


def bots_near(game: GameName, mu: float, count: int) -> list[Strength]:
    bots = GAMES[game].bots
    nearest_first = sorted(bots, key=lambda strength: abs(mu_of(bots[strength].rating) - mu))
    return list(islice(cycle(nearest_first), count))


def merits_reached(run: RunLog, boards: Iterable[Board]) -> tuple[Merit, ...]:
    """Each merit of a run's boards. A merit also holds the time at which it was reached."""
    return tuple(dict.fromkeys(judge("", run, board)[0] for board in boards))
