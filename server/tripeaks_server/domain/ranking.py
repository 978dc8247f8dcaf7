"""Results, as a pure function of the sealed runs."""

from collections.abc import Collection, Mapping

from tripeaks_protocol.rooms import Result
from tripeaks_server.domain.board import Board
from tripeaks_server.domain.lag import HUMAN_MS_A_MOVE
from tripeaks_server.domain.race import RunLog

Merit = int
"""Orders results by score and then by time: lower is better, and equal shares a place."""

_FEWEST_MOVES_TO_TELL = 10
# Above any time in milliseconds, and small enough that Redis holds every merit exactly.
_MERIT_A_POINT = 10**9


def rank(
    played: Mapping[str, tuple[RunLog, Board]], unranked: Collection[str] = ()
) -> tuple[Result, ...]:
    """From each racer's run, and the board that it led to. The `unranked` come after the rest."""
    judged = [judge(player, *each) for player, each in played.items()]
    standings = [(result.player in unranked, merit) for merit, result in judged]
    placed = [
        result.model_copy(
            update={"place": 1 + sum(other < own for other in standings), "unranked": own[0]}
        )
        for own, (_, result) in zip(standings, judged, strict=True)
    ]
    return tuple(sorted(placed, key=lambda result: (result.place, result.player)))


def judge(player: str, run: RunLog, board: Board) -> tuple[Merit, Result]:
    """A finished run's merit, and its result as if it had raced alone."""
    board = board.cut_off()
    result = Result(
        player=player,
        place=1,
        status=board.status,
        cards_left=board.cards_left,
        score=board.score,
        elapsed_ms=run.last_move_ms + board.penalty_ms,
        too_fast=board.n >= _FEWEST_MOVES_TO_TELL and run.last_move_ms < board.n * HUMAN_MS_A_MOVE,
        reached_ms=board.reached_ms,
        credit_ms=board.credit_ms,
    )
    return merit_of(result), result


def merit_of(result: Result) -> Merit:
    # A win has the top score and reaches it with its last move, so this orders winners too.
    return -result.score * _MERIT_A_POINT + (result.reached_ms or 0) - result.credit_ms


def time_in(merit: Merit) -> int:
    return merit % _MERIT_A_POINT
