"""The SDK as others get it: packed, installed, typed and documented."""

import json
import re
import shutil
from concurrent.futures import ThreadPoolExecutor

import pytest

from generators.typescript import all_models
from tests.support.node import ROOT, node, node_package, output_of
from tripeaks_client import Client

TYPED_USE = """
import { Client, Refused } from "tripeaks-client";
import type { Board, Room } from "tripeaks-client/protocol";

const client = new Client("localhost:8000", { timing: { heartbeatMs: 1 } });
const room: Room = await client.createRoom({ options: { extra_row: true } });
const seat = await client.join(room.code);
const board: Board = await seat.move({ kind: "draw" });
const seconds: number = room.settings.countdown_s;
seat.on("ended", (error) => error instanceof Refused && error.code.length);
seat.on("raceFinished", (race) => race.results[0].name.length);
for await (const race of seat.finishedRaces()) client.join("", { afterRace: race.number });
// @ts-expect-error
await seat.move({ kind: "play" });
// @ts-expect-error
await client.getRoom(7);
// @ts-expect-error
seat.on("chnage", () => {});
// @ts-expect-error
(await seat.waitForBoard()).deck;
"""


def test_every_model_has_a_type():
    committed = (ROOT / "clients/js/src/protocol.d.ts").read_text(encoding="utf-8")
    declared = set(re.findall(r"^export interface (\w+)", committed, re.MULTILINE))
    assert declared >= {model.__name__ for model in all_models()} >= {"Replay", "ServerInfo"}


def test_the_lock_file_names_no_registry():
    packages = json.loads((ROOT / "package-lock.json").read_text())["packages"]
    assert [name for name, package in packages.items() if "resolved" in package] == []


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    """A folder in which the tarball from `npm pack` is installed."""
    tools = node_package("typescript").parent
    checkout, project = tmp_path_factory.mktemp("checkout"), tmp_path_factory.mktemp("project")
    shutil.copytree(ROOT / "clients/js", checkout / "clients/js")
    shutil.copy(ROOT / "tsconfig.json", checkout)
    (checkout / "node_modules").symlink_to(tools)
    output_of("npm", "pack", "--pack-destination", project, cwd=checkout / "clients/js")
    (project / "package.json").write_text('{"type": "module"}')
    output_of("npm", "install", "--offline", "--no-audit", *project.glob("*.tgz"), cwd=project)
    return project


def test_the_package_brings_its_readme_and_its_types(project):
    assert (project / "node_modules/tripeaks-client/README.md").is_file()
    (project / "use.ts").write_text(TYPED_USE)
    tsc = node_package("typescript") / "bin/tsc"
    output_of(*node(), tsc, "--strict", "--noEmit", "--module", "nodenext", "use.ts", cwd=project)


def test_the_starter_bot_finishes_a_race_on_the_package(project, server):
    source = (ROOT / "clients/examples/bot.js").read_text(encoding="utf-8")
    (project / "bot.mjs").write_text(source.replace("../js/src/index.js", "tripeaks-client"))
    with Client(server.url) as host:
        host.sign_up("Ann")
        room = host.create_room(countdown_s=0, deal={"kind": "seed", "seed": "peaks"})
        seat = host.join(room.code)
        seat.ready()
        with ThreadPoolExecutor() as pool:
            bot = pool.submit(
                output_of, *node(), "bot.mjs", host.invite_link(room.code), cwd=project
            )
            seat.wait_for_board(timeout=30)
            seat.resign()
            assert bot.result().splitlines() == ["1 won 0", "2 resigned 28"]
