"""Real generators take the served specs, and their output works: docs/generated-clients.md.

package.json's `overrides` replace the libraries that Modelina loads only for other kinds of input,
which are most of its size.
"""

import json
import os
import re
import runpy
import shutil
import sys
from pathlib import Path

import pytest
from uv import find_uv_bin

from tests.support.docs import DOCS, shell_block
from tests.support.node import ROOT, node, node_package, output_of
from tests.support.published import COMMAND
from tripeaks_server.gateway.rest import ENDPOINTS
from tripeaks_server.gateway.specs.examples import examples
from tripeaks_server.gateway.specs.names import CHOICES

PAGE = "generated-clients.md"
GUIDE = (DOCS / PAGE).read_text("utf-8")
OPENAPI_TYPESCRIPT = Path(__file__).with_name("openapi_typescript")

pytestmark = pytest.mark.timeout(300)

READ_LATER_ANSWERS = """
import json, sys
from tripeaks_rest import models
from tripeaks_rest.api.rooms import get_room

read = {name: getattr(models, name).from_dict(body) for name, body in json.load(sys.stdin)}
snapshot = read["Snapshot"]
print(type(snapshot.board).__name__, type(snapshot.room.settings.options).__name__)
print(read["Problem"].code, get_room.sync("222222", client=client).code)
"""
TYPED_USE = """
export const commands: Schemas["Command"][] = [{ type: "ready" }, { type: "join" }];
export const deal: Schemas["DealChoice"] = { kind: "seed", seed: 7 };
export const challenge: Schemas["NewChallenge"] = {};
export const seats = (room: Schemas["Room"]): number => room.settings.max_players;
export const isNew = (problem: Schemas["Problem"]) => problem.code === "added_later";
// @ts-expect-error
export const nameless: Schemas["NewPlayer"] = {};
// @ts-expect-error
export const slotless: Schemas["Move"] = { kind: "play" };
"""


def program(language, holding):
    blocks = re.findall(rf"^```{language}\n(.*?)^```", GUIDE, re.M | re.S)
    [block] = (block for block in blocks if holding in block)
    return block


def from_a_later_release(value):
    """With an unknown field in every object."""
    if isinstance(value, dict):
        return {name: from_a_later_release(item) for name, item in value.items()} | {"later": 1}
    return list(map(from_a_later_release, value)) if isinstance(value, list) else value


@pytest.fixture
def run(server, tmp_path):
    """Runs a command in the test's folder, with $SERVER set and uv on the path."""
    path = os.pathsep.join([str(Path(find_uv_bin()).parent), os.environ["PATH"]])
    env = os.environ | {"SERVER": server.url, "PATH": path, "UV_PYTHON": sys.executable}
    return lambda *command, **options: output_of(*command, cwd=tmp_path, env=env, **options)


@pytest.fixture
def generate(run):
    return lambda holding: run("sh", "-ec", f"exec 2>&1\n{shell_block(PAGE, holding)}")


def test_openapi_python_client_makes_every_operation_and_its_client_races(run, generate, tmp_path):
    assert "warning" not in generate("openapi-python-client").lower()
    made = {path.stem for path in tmp_path.glob("tripeaks_rest/api/*/[a-z]*.py")}
    assert made == {endpoint.handler.__name__ for endpoint in ENDPOINTS}

    kinds = [endpoint.types["return"] for endpoint in ENDPOINTS]
    names = ["Snapshot", *(kind.__name__ for kind in kinds if isinstance(kind, type))]
    later = [[name, examples()[name]] for name in names]
    later.append(["Problem", examples()["Problem"] | {"code": "added_later"}])
    source = program("python", "tripeaks_rest") + READ_LATER_ANSWERS
    # The generator's own environment has the releases of httpx and attrs that its output asks for.
    tool = re.search(r"openapi-python-client@\S+", GUIDE)[0]
    python = ("uv", "tool", "run", "--from", tool, "python", "-c", source)
    outcome, *read = run(*python, input=json.dumps(from_a_later_release(later))).splitlines()
    assert re.fullmatch(r"(won|stuck) after \d\d moves", outcome)
    assert read == ["TriPeaksBoard TriPeaksOptions", "added_later room_not_found"]


async def test_datamodel_code_generators_models_race_on_a_socket(
    generate, table, tmp_path, monkeypatch
):
    if not shutil.which("curl"):
        pytest.skip("curl is needed: install it with your package manager")
    assert "warning" not in generate("datamodel-codegen").lower()
    (tmp_path / "example.py").write_text(program("python", "from frames"))
    monkeypatch.syspath_prepend(tmp_path)
    example = runpy.run_path(str(tmp_path / "example.py"))
    frames = sys.modules.pop("frames")
    assert [name for name in vars(frames) if re.search(r"\d$", name)] == []

    [ann] = await table.race(1)
    board = frames.Board.model_validate(ann.board).root
    while board.status is frames.Status.playing:
        move = example["first_move"](board)
        COMMAND.validate(json.loads(move))
        heard = len(ann.messages)
        await ann.write(move)
        await ann.until(lambda seat, heard=heard: answers(seat.messages[heard:]))
        [ack] = answers(ann.messages[heard:])
        board = example["board_in"](json.dumps(from_a_later_release(ack)))
    await ann.results()
    assert board.n >= 23
    later_error = examples()["Error"] | {"code": "added_later"}
    for message in from_a_later_release([*ann.messages, later_error]):
        assert frames.Message.model_validate(message).root.type == message["type"]
    assert example["board_in"]('{"type": "added_later"}') is None


def answers(messages):
    return [message for message in messages if message["type"] in ("ack", "error")]


def test_openapi_typescript_leaves_fields_with_defaults_optional(run, generate, tmp_path):
    tsc = node_package("typescript") / "bin/tsc"
    shutil.copytree(OPENAPI_TYPESCRIPT, tmp_path, dirs_exist_ok=True)
    run("npm", "ci", "--ignore-scripts", "--no-audit", "--no-fund", "--prefer-offline")
    generate("npx openapi-typescript")
    (tmp_path / "use.ts").write_text(program("ts", "components") + TYPED_USE)
    run(*node(), tsc, "--strict", "--noEmit", "--module", "nodenext", "use.ts")


def test_modelina_names_every_go_type(generate, tmp_path):
    (tmp_path / "node_modules").symlink_to(node_package("@asyncapi/modelina").parents[1])
    (tmp_path / "generate-go.mjs").write_text(program("js", "GoFileGenerator"))
    generate("node generate-go.mjs")
    go = "\n".join(path.read_text("utf-8") for path in tmp_path.glob("tripeaks/*.go"))
    assert "anonym" not in go.lower()
    declared = set(re.findall(r"^type (\w+)", go, re.M))
    only_over_rest = {"Scope", "Answer", "AttemptState", "OptionValue", "WhyRatingStayed"}
    unions_of_frames = {"Command", "Message"}
    assert {choice.name for choice in CHOICES} - declared == only_over_rest | unions_of_frames
    for line in ("type RoomState struct", "Legal []Move ", "Move *Move "):
        assert line in go


def test_the_guide_names_the_tested_releases_and_their_lock_file_no_registry():
    wanted = json.loads((OPENAPI_TYPESCRIPT / "package.json").read_text())["devDependencies"]
    ours = json.loads((ROOT / "package.json").read_text())["devDependencies"]
    wanted["@asyncapi/modelina"] = ours["@asyncapi/modelina"]
    assert [name for name, release in wanted.items() if f"{name}@{release}" not in GUIDE] == []
    assert '"resolved"' not in (OPENAPI_TYPESCRIPT / "package-lock.json").read_text()
