"""Triple Scorpion: sort three packs into twelve runs, moving any face-up card with its load."""

from functools import partial
from importlib import import_module
from typing import cast

from tripeaks_protocol.base import FACE_DOWN
from tripeaks_protocol.triple_scorpion import TripleScorpionBoard
from tripeaks_server.games.cards import PACK
from tripeaks_server.games.difficulty import DIFFICULTIES
from tripeaks_server.games.interface import Bot, Game, Solver
from tripeaks_server.games.triple_scorpion.bot import choose
from tripeaks_server.games.triple_scorpion.builder import build
from tripeaks_server.games.triple_scorpion.piles import PACKS, deal, names
from tripeaks_server.games.triple_scorpion.rules import lay_out


def _layout(count: int) -> list[dict[str, int]]:
    piles = map(names, deal(PACK * PACKS, count))
    return [{"cards": len(pile), "face_down": pile.count(FACE_DOWN)} for pile in piles]


_BOT = Bot(lambda options, chance: partial(choose, chance=chance), move_ms=4000, rating=1000)

GAME = Game(
    title="Triple Scorpion",
    packs=PACKS,
    scorings=("time", "cards"),
    time_limit_s=1800,
    board=TripleScorpionBoard,
    lay_out=lay_out,
    layouts={str(count): _layout(count) for count in (13, 14)},
    difficulties=DIFFICULTIES,
    build=build,
    # An easy deal takes a third of a second to find, which is too long to spend on a race's start.
    shelf_size=10,
    patience_s=5,
    solver=lambda: cast(Solver, import_module(f"{__name__}.solver")),
    bots={"skilled": _BOT},
)
