"""Every file that is generated from the models, the routes and the rules. Run it to write them."""

import json
from pathlib import Path

from generators.typescript import declarations
from tripeaks_server.gateway.specs.frames import asyncapi, json_schema
from tripeaks_server.gateway.specs.layouts import layouts
from tripeaks_server.gateway.specs.openapi import openapi

ROOT = Path(__file__).parents[2]


def published() -> dict[Path, str]:
    specs = {
        "openapi": openapi(),
        "asyncapi": asyncapi(),
        "frames.schema": json_schema(),
        "layouts": layouts(),
    }
    files = {ROOT / "clients/js/src/protocol.d.ts": declarations()}
    for name, spec in specs.items():
        files[ROOT / f"protocol/spec/{name}.json"] = json.dumps(spec, indent=2) + "\n"
    return files


if __name__ == "__main__":
    for path, text in published().items():
        path.write_text(text, "utf-8")
