"""Every file that is generated from the models, the routes and the rules. Run it to write them."""

import json
from pathlib import Path
from typing import Any

from generators.typescript import declarations
from tripeaks_protocol.base import FACE_DOWN
from tripeaks_protocol.triple_scorpion import TripleScorpionOptions
from tripeaks_server.games.cards import PACK
from tripeaks_server.games.catalog import GAMES
from tripeaks_server.games.tri_peaks.layout import EXTRA_ROW, PLACES, STANDARD, Layout
from tripeaks_server.gateway.specs.frames import asyncapi, json_schema
from tripeaks_server.gateway.specs.openapi import openapi

ROOT = Path(__file__).parents[2]


def published() -> dict[Path, str]:
    specs = {
        "openapi": openapi(),
        "asyncapi": asyncapi(),
        "frames.schema": json_schema(),
        "layouts": _layouts(),
    }
    files = {ROOT / "clients/js/src/protocol.d.ts": declarations()}
    for name, spec in specs.items():
        files[ROOT / f"protocol/spec/{name}.json"] = json.dumps(spec, indent=2) + "\n"
    return files


def _layouts() -> dict[str, Any]:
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


if __name__ == "__main__":
    for path, text in published().items():
        path.write_text(text, "utf-8")
