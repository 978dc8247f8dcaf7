"""Where each game's cards lie, for clients that draw a board."""

from functools import cache
from typing import Any

from tripeaks_protocol.base import FACE_DOWN
from tripeaks_protocol.triple_scorpion import TripleScorpionOptions
from tripeaks_server.games.cards import PACK
from tripeaks_server.games.catalog import GAMES
from tripeaks_server.games.tri_peaks.layout import EXTRA_ROW, PLACES, STANDARD, Layout


@cache
def layouts() -> dict[str, Any]:
    return {
        "tri_peaks": {"standard": _slots(STANDARD), "extra_row": _slots(EXTRA_ROW)},
        "triple_scorpion": {str(count): _piles(count) for count in (13, 14)},
    }


def _slots(layout: Layout) -> list[dict[str, Any]]:
    return [
        {
            "slot": slot,
            "row": row,
            "x": x,
            "covered_by": [other for other in range(layout.size) if covers >> other & 1],
        }
        for slot, ((row, x), covers) in enumerate(zip(PLACES, layout.covers, strict=False))
    ]


def _piles(count: int) -> list[dict[str, int]]:
    game = GAMES["triple_scorpion"]
    piles = game.lay_out(PACK * game.packs, TripleScorpionOptions(piles=count)).visible()["piles"]
    return [{"cards": len(pile), "face_down": pile.count(FACE_DOWN)} for pile in piles]
