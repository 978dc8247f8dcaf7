"""Tri Peaks: clear three peaks by playing cards one rank above or below the waste."""

from tripeaks_protocol.tri_peaks import TriPeaksBoard
from tripeaks_server.games.interface import Game, Solver
from tripeaks_server.games.tri_peaks.bots import BOTS
from tripeaks_server.games.tri_peaks.builder import build
from tripeaks_server.games.tri_peaks.rules import lay_out


def _solver() -> Solver:
    from tripeaks_server.games.tri_peaks import solver

    return solver


GAME = Game(
    title="Tri Peaks",
    packs=1,
    scorings=("time", "cards", "streak"),
    time_limit_s=300,
    board=TriPeaksBoard,
    lay_out=lay_out,
    difficulties=("easy", "medium", "hard", "any"),
    build=build,
    solver=_solver,
    bots=BOTS,
)
