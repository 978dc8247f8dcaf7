"""Results, as a pure function of the sealed runs."""

from collections.abc import Mapping

from tripeaks_protocol.rooms import Result
from tripeaks_server.domain.board import Board
from tripeaks_server.domain.race import Run

Merit = tuple[int, ...]
"""Orders results: lower is better, and equal shares a place."""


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
    )
    if dealt.settings.scoring != "time":
        return (-board.score, 0), result
    # A win has the top score and reaches it with its last move, so this orders winners too.
    return (-board.score, _score_reached_ms(dealt, run) + board.penalty_ms), result


def _score_reached_ms(dealt: Board, run: Run) -> int:
    scores = [board.score for board in run.boards(dealt)]
    changes = zip(run.steps, scores, scores[1:], strict=False)
    return max((step.at_ms for step, before, after in changes if before != after), default=0)
