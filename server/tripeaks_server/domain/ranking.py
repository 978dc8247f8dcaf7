"""Results, as a pure function of the sealed runs."""

from collections.abc import Mapping

from tripeaks_protocol.rooms import Result
from tripeaks_server.domain.board import Board
from tripeaks_server.domain.race import Run

Merit = int
"""Orders results by score and then by time: lower is better, and equal shares a place."""

HUMAN_MS_A_MOVE = 150
"""Nobody keeps up a faster pace through a run."""
_FEWEST_MOVES_TO_TELL = 10
# Above any time in milliseconds, and small enough that Redis holds every merit exactly.
_MERIT_A_POINT = 10**9


def rank(dealt: Board, runs: Mapping[str, Run]) -> tuple[Result, ...]:
    judged = {player: judge(dealt, player, run) for player, run in runs.items()}
    merits = [merit for merit, _ in judged.values()]
    placed = [
        result.model_copy(update={"place": 1 + sum(other < merit for other in merits)})
        for merit, result in judged.values()
    ]
    return tuple(sorted(placed, key=lambda result: (result.place, result.player)))


def judge(dealt: Board, player: str, run: Run) -> tuple[Merit, Result]:
    """A finished run's merit, and its result as if it had raced alone."""
    board = run.board(dealt).cut_off()
    result = Result(
        player=player,
        place=1,
        status=board.status,
        cards_left=board.position.cards_left,
        score=board.score,
        elapsed_ms=run.last_move_ms + board.penalty_ms,
        too_fast=board.n >= _FEWEST_MOVES_TO_TELL and run.last_move_ms < board.n * HUMAN_MS_A_MOVE,
    )
    merit = -board.score * _MERIT_A_POINT
    if dealt.settings.scoring == "time":
        # A win has the top score and reaches it with its last move, so this orders winners too.
        merit += _score_reached_ms(dealt, run) + board.penalty_ms
    return merit, result


def _score_reached_ms(dealt: Board, run: Run) -> int:
    scores = [board.score for board in run.boards(dealt)]
    changes = zip(run.steps, scores, scores[1:], strict=False)
    return max((step.at_ms for step, before, after in changes if before != after), default=0)
