"""Hints, for practice."""

from dataclasses import replace
from random import Random

from tripeaks_protocol.games import AnyMove
from tripeaks_protocol.refusal import Refusal
from tripeaks_server.domain.race import judging, views
from tripeaks_server.domain.race.race import DealtRace, RaceState
from tripeaks_server.domain.room.change import Change
from tripeaks_server.domain.room.room import Room
from tripeaks_server.games.catalog import GAMES


def hint(state: RaceState, player: str) -> AnyMove:
    """What the strongest bot would do, seeing what the player sees."""
    board = judging.board_of(state, player)
    judging.require_playing(state.race.id, board)
    if len(state.race.racers) > 1 or state.race.challenge or state.race.round:
        raise Refusal("hints_only_alone")
    game = GAMES[board.settings.game]
    if not game.bots:
        raise Refusal("no_hints", game=game.title)
    *_, strongest = game.bots.values()
    policy = strongest.new_policy(board.settings.options, Random(board.n))
    can_move = board.position.legal()
    move = policy(views.board(state.race.id, board)) if can_move else None
    if move is None:
        raise Refusal("no_move_helps")
    return move


def mark(room: Room, race: DealtRace | None, race_id: str) -> Change:
    """`race` is the one that the room has on."""
    if race is None or race.id != race_id:
        raise Refusal("race_over")
    return Change(room.with_race(hinted=True), replace(race, hinted=True))
