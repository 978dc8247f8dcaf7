"""Every file that is generated from the models, routes, rules and version. Run it to write them."""

import json
import re
from pathlib import Path

from generators.typescript import declarations
from tripeaks_protocol.chat import EMOTES, MAX_CHAT_LENGTH
from tripeaks_protocol.errors import CloseCode
from tripeaks_protocol.quick import PROVISIONAL_RACES
from tripeaks_protocol.settings import MAX_PLAYERS, MAX_TEAMS
from tripeaks_protocol.text import MAX_SEED_LENGTH
from tripeaks_server.domain.career.ratings import FIRST_RATING
from tripeaks_server.domain.identity.recovery import TRANSFER_LENGTH
from tripeaks_server.gateway.config import MAX_MESSAGE_BYTES
from tripeaks_server.gateway.specs.frames import asyncapi, json_schema
from tripeaks_server.gateway.specs.openapi import openapi
from tripeaks_server.gateway.specs.routes import layouts
from tripeaks_server.store.identity.transfers import TRANSFER_MS
from tripeaks_server.version import VERSION

ROOT = Path(__file__).parents[2]
_MANIFESTS = ["pyproject.toml", "clients/python/pyproject.toml", "clients/js/package.json"]
_VERSION_LINE = re.compile(r'^(version = |  "version": )"[^"]*"', re.MULTILINE)
_WEB_CONSTANTS = {
    "CLOSE_CODES": {code.value: code.name.lower() for code in CloseCode},
    "EMOTES": EMOTES,
    "FIRST_RATING": FIRST_RATING,
    "MAX_CHAT_LENGTH": MAX_CHAT_LENGTH,
    "MAX_MESSAGE_BYTES": MAX_MESSAGE_BYTES,
    "MAX_PLAYERS": MAX_PLAYERS,
    "MAX_SEED_LENGTH": MAX_SEED_LENGTH,
    "MAX_TEAMS": MAX_TEAMS,
    "PROVISIONAL_RACES": PROVISIONAL_RACES,
    "TRANSFER_LENGTH": TRANSFER_LENGTH,
    "TRANSFER_MS": TRANSFER_MS,
}


def _web_constants() -> str:
    lines = [f"export const {name} = {json.dumps(it)};\n" for name, it in _WEB_CONSTANTS.items()]
    return "// The server's constants, written by scripts/generate. Do not edit.\n" + "".join(lines)


def published() -> dict[Path, str]:
    specs = {
        "openapi": openapi(),
        "asyncapi": asyncapi(),
        "frames.schema": json_schema(),
        "layouts": layouts(),
    }
    files = {ROOT / "clients/js/src/protocol.d.ts": declarations()}
    files[ROOT / "clients/web/constants.js"] = _web_constants()
    for name, spec in specs.items():
        files[ROOT / f"protocol/spec/{name}.json"] = json.dumps(spec, indent=2) + "\n"
    for path in map(ROOT.joinpath, _MANIFESTS):
        files[path] = _VERSION_LINE.sub(rf'\1"{VERSION}"', path.read_text("utf-8"), count=1)
    return files


if __name__ == "__main__":
    for path, text in published().items():
        path.write_text(text, "utf-8")
