"""What a worker's process is asked to do."""

import random
import sys
from typing import Any, NamedTuple

from tripeaks_protocol.games import AnyBoard, AnyMove, GameName
from tripeaks_protocol.settings import Strength
from tripeaks_server import offline
from tripeaks_server.cli.policies.worker import Fault, Watched
from tripeaks_server.domain.race.board import MAX_MOVES


class Deal(NamedTuple):
    seed: str
    game: GameName
    options: dict[str, Any]

    def dealt(self) -> offline.Game:
        return offline.deal(self.seed, self.game, **self.options)


class Outcome(NamedTuple):
    won: bool
    score: int
    cards_left: int
    moves: int
    thought_s: float


def play(watched: Watched, deal: Deal, bot: Strength | None = None) -> Outcome:
    """Plays a deal with the worker's file, or with one of our bots."""
    game = deal.dealt()
    random.seed(deal.seed)
    if numpy_random := sys.modules.get("numpy.random"):
        numpy_random.seed(random.Random(deal.seed).getrandbits(32))
    if bot:
        watched.policy = game.bot(bot)
    watched.thought_s = 0
    end = game.play(watched.choose).board
    if end.status == "stuck" and end.n >= MAX_MOVES:
        raise Fault(f"was still moving after {MAX_MOVES:,} moves", "Return None to resign.")
    moves = end.n + (end.status == "resigned")
    return Outcome(end.status == "won", end.score, end.cards_left, moves, watched.thought_s)


def solve(watched: Watched, deal: Deal) -> bool | None:
    return deal.dealt().solve().winnable


def choose(watched: Watched, board: AnyBoard) -> AnyMove | None:
    legal = [move.model_copy() for move in board.legal]
    move = watched.choose(board)
    if move is not None and move not in legal:
        raise offline.IllegalMove(offline.not_a_legal_move(move))
    return move
