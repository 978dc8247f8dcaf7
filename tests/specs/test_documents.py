"""The published specs are current, valid, and the ones that the server serves."""

import json
import re
from typing import get_args

import jsonschema_rs
import pytest
from openapi_spec_validator import validate

from generators.published import ROOT, published
from tests.support.node import node, node_package, output_of
from tests.support.published import COMMAND, MESSAGE, SPEC
from tripeaks_protocol.base import Status
from tripeaks_protocol.games import OPTIONS, Options
from tripeaks_protocol.tri_peaks import TriPeaksOptions
from tripeaks_server.gateway.rest import ENDPOINTS
from tripeaks_server.gateway.specs.examples import examples
from tripeaks_server.gateway.specs.names import members_of
from tripeaks_server.gateway.specs.schemas import rewritten

PARSE_ASYNCAPI = """
const { Parser } = require("@asyncapi/parser");
const parser = new Parser();
const documents = JSON.parse(require("fs").readFileSync(0, "utf8"));
(async () => {
  for (const document of documents) {
    const errors = (await parser.validate(document)).filter(({ severity }) => severity === 0);
    console.log(JSON.stringify(errors.map(({ message }) => message)));
  }
})();
"""


def load(name):
    return json.loads((SPEC / f"{name}.json").read_text("utf-8"))


def test_no_generated_file_has_drifted():
    stale = [path.name for path, text in published().items() if path.read_text("utf-8") != text]
    assert stale == [], "run scripts/generate"


def test_the_openapi_document_is_valid():
    validate(load("openapi"))


def test_the_asyncapi_document_is_valid_and_a_broken_one_would_not_be():
    node_package("@asyncapi/parser")
    broken = load("asyncapi")
    broken["operations"]["commands"]["action"] = "shout"
    documents = json.dumps([json.dumps(load("asyncapi")), json.dumps(broken)])
    command = (*node(), "--input-type=commonjs", "-e", PARSE_ASYNCAPI)
    lines = output_of(*command, input=documents, cwd=ROOT).splitlines()
    errors, errors_of_broken = map(json.loads, lines)
    assert errors == []
    assert errors_of_broken


@pytest.mark.parametrize("name", ["openapi", "asyncapi"])
def test_every_type_is_described_and_every_example_fits_its_type(name):
    components = load(name)["components"]
    for title, schema in components["schemas"].items():
        assert schema["description"]
        root = {"$ref": f"#/components/schemas/{title}", "components": components}
        for example in schema.get("examples", ()):
            jsonschema_rs.validate(root, example)


def inline_choices(schema):
    """The enums and unions in a schema, at any depth. A type or null is not a choice."""
    found = []

    def note(part):
        if len(members_of(part) - {"null"}) > 1 or isinstance(part.get("enum"), list):
            found.append(part)
        return part

    rewritten(schema, note)
    return found


@pytest.mark.parametrize("name", ["openapi", "asyncapi", "frames.schema"])
def test_types_are_named_once_and_fit_for_generators(name):
    document = load(name)
    types = document.get("$defs") or document["components"]["schemas"]
    assert len({schema["title"] for schema in types.values()}) == len(types)
    twins = {title for title in types if title.endswith("Input")}
    assert twins == {"OptionsInput", *(f"{model.__name__}Input" for model in OPTIONS.values())}
    for title, schema in types.items():
        assert inline_choices(schema) in ([], [schema]), f"name the choice in {title}: see names.py"
        for field, details in schema.get("properties", {}).items():
            assert "default" not in details or field in schema["required"]


def test_no_route_has_an_unnamed_choice():
    for operations in load("openapi")["paths"].values():
        for operation in operations.values():
            bodies = [operation.get("requestBody", {}), *operation["responses"].values()]
            parts = [part for body in bodies for part in body.get("content", {}).values()]
            for part in parts + operation["parameters"]:
                assert inline_choices(part["schema"]) == []


def test_named_choices_are_still_plain_aliases_in_python():
    assert get_args(Status) == ("playing", "won", "stuck", "resigned", "timed_out")
    assert isinstance(TriPeaksOptions(), Options)


def test_every_route_has_an_example_of_its_body_and_answer():
    for endpoint in ENDPOINTS:
        for part in ("body", "return"):
            if isinstance(model := endpoint.types.get(part), type):
                assert model.__name__ in examples()


def test_the_schema_closes_commands_and_leaves_messages_open():
    assert MESSAGE.is_valid({"type": "ack", "id": 1, "from_the_future": True})
    assert not MESSAGE.is_valid({"type": "ack"})
    assert COMMAND.is_valid({"type": "ping", "id": 1})
    assert not COMMAND.is_valid({"type": "ping"})
    assert not COMMAND.is_valid({"type": "ping", "id": 1, "colour": "red"})


async def test_the_server_serves_a_reference_that_needs_no_network(table):
    visitor = table.stranger()
    page = (await visitor.request("GET", "/docs")).text
    assert all(f"<b>{e.method}</b> {e.path}<" in page for e in ENDPOINTS)
    anchors = set(re.findall(r' id="([^"]+)"', page))
    for target in set(re.findall(r'(?:href|src)="([^"]+)"', page)):
        if target.startswith("#"):
            assert target[1:] in anchors
        else:
            assert target.startswith("/")
            assert (await visitor.request("GET", target)).status_code == 200
