"""Triple Scorpion: sort three packs into twelve runs, moving any face-up card with its load."""

from functools import partial
from importlib import import_module
from typing import cast

from tripeaks_protocol.triple_scorpion import TripleScorpionBoard
from tripeaks_server.games.interface import Bot, Game, Solver
from tripeaks_server.games.triple_scorpion.bot import choose
from tripeaks_server.games.triple_scorpion.builder import build
from tripeaks_server.games.triple_scorpion.piles import PACKS
from tripeaks_server.games.triple_scorpion.rules import lay_out

GAME = Game(
    title="Triple Scorpion",
    packs=PACKS,
    scorings=("time", "cards"),
    time_limit_s=1800,
    board=TripleScorpionBoard,
    lay_out=lay_out,
    difficulties=("any",),
    build=build,
    solver=lambda: cast(Solver, import_module(f"{__name__}.solver")),
    bots={"skilled": Bot(lambda options, chance: partial(choose, chance=chance), move_ms=4000)},
)
