"""Tri Peaks: clear three peaks by playing cards one rank above or below the waste."""

from tripeaks_protocol.tri_peaks import TriPeaksBoard
from tripeaks_server.games.interface import Game
from tripeaks_server.games.tri_peaks.rules import lay_out

GAME = Game(
    title="Tri Peaks",
    packs=1,
    scorings=("time", "cards", "streak"),
    time_limit_s=300,
    board=TriPeaksBoard,
    lay_out=lay_out,
)
