"""JSON Schemas for wire types, in both directions, and in a form that code generators take."""

import json
from collections.abc import Callable, Iterable
from functools import partial
from typing import Any

from pydantic import TypeAdapter
from pydantic.json_schema import GenerateJsonSchema, JsonSchemaMode

from tripeaks_server.gateway.specs.examples import examples
from tripeaks_server.gateway.specs.names import MOVE, Json, choice_for, members_of, name_in

CONVENTIONS = (
    "Everything is JSON, and instants (`*_at`) are Unix milliseconds. Input is strict: an unknown "
    "field or a wrong type is refused by name, though a null counts as absent. Ignore fields, "
    "message types and error codes that you don't know: version 1 grows by adding them."
)
NULL = {"type": "null"}
_CHOICE_KEYWORDS = ("enum", "type", "oneOf", "anyOf", "discriminator")


class Schemas:
    """What only clients send is closed to unknown fields, and all else is open to them.

    A type that travels both ways is defined once, so that a client can send back what it got. If
    it differs between the two, it is defined a second time as `…Input`.
    """

    def __init__(self, sent: Iterable[Any], received: Iterable[Any], prefix: str) -> None:
        self.received, outputs = _Generator(prefix).run(received, "serialization")
        roots, inputs = _Generator(prefix).run(sent, "validation")
        rename = partial(_refer_to_input, _differing(inputs, outputs))
        self.sent = {kind: rewritten(root, rename) for kind, root in roots.items()}
        definitions = dict(outputs)
        for name, schema in inputs.items():
            own_name = rename({"$ref": name})["$ref"]
            if own_name not in outputs:
                definitions[own_name] = _as_input(rewritten(schema, rename))
        self.definitions = {
            name: _finished(name, definitions[name]) for name in sorted(definitions)
        }


def rewritten(schema: Json, change: Callable[[Json], Json]) -> Json:
    """A copy with the change made to the schema and to all that it holds, innermost first."""
    copy = dict(schema)
    for keyword, value in schema.items():
        if keyword == "properties":
            copy[keyword] = {name: rewritten(field, change) for name, field in value.items()}
        elif keyword in ("anyOf", "oneOf"):
            copy[keyword] = [rewritten(member, change) for member in value]
        elif keyword in ("items", "additionalProperties", "propertyNames") and value is not True:
            copy[keyword] = value and rewritten(value, change)
    return change(copy)


class _Plain(GenerateJsonSchema):
    def field_title_should_be_set(self, schema: object) -> bool:
        return False


class _Generator:
    """Pydantic's schemas for one direction, with each enum and union made a definition."""

    def __init__(self, prefix: str) -> None:
        self._prefix = prefix
        self._choices: Json = {}

    def run(self, kinds: Iterable[Any], mode: JsonSchemaMode) -> tuple[dict[Any, Json], Json]:
        """Gives the schema of each kind, and the definitions that those refer to."""
        roots, shared = TypeAdapter.json_schemas(
            [(kind, mode, TypeAdapter(kind)) for kind in dict.fromkeys(kinds)],
            ref_template=self._prefix + "{model}",
            schema_generator=_Plain,
        )
        named = {kind: rewritten(schema, self._named) for (kind, _), schema in roots.items()}
        models = {name: rewritten(schema, self._named) for name, schema in shared["$defs"].items()}
        return named, models | self._choices

    def _named(self, schema: Json) -> Json:
        notes = {key: value for key, value in schema.items() if key not in _CHOICE_KEYWORDS}
        if NULL in schema.get("anyOf", ()):
            others = [member for member in schema["anyOf"] if member != NULL]
            return (
                _or_null(others[0] if len(others) == 1 else self._named({"anyOf": others})) | notes
            )
        if choice := choice_for(schema):
            members = {key: schema[key] for key in _CHOICE_KEYWORDS if key in schema}
            self._choices[choice.name] = {"description": choice.description} | members
        elif frozenset() < members_of(schema) < MOVE.member_names:
            # One game's moves are not a type of their own, or `legal` could not be sent back.
            choice = MOVE
        return {"$ref": self._prefix + choice.name} | notes if choice else schema


def _or_null(schema: Json) -> Json:
    if "$ref" in schema:
        notes = {key: value for key, value in schema.items() if key != "$ref"}
        return {"anyOf": [{"$ref": schema["$ref"]}, NULL]} | notes
    if isinstance(schema.get("type"), str):
        return schema | {"type": [schema["type"], "null"]}
    return schema


def _differing(inputs: Json, outputs: Json) -> set[str]:
    """The types that travel both ways and differ between them, if only in a type that they hold."""
    names: set[str] = set()
    while True:
        rename = partial(_refer_to_input, names)
        both_ways = inputs.keys() & outputs.keys()
        found = {name for name in both_ways if rewritten(inputs[name], rename) != outputs[name]}
        if found == names:
            return names
        names = found


def _refer_to_input(names: set[str], schema: Json) -> Json:
    if "$ref" in schema and name_in(schema) in names:
        return schema | {"$ref": f"{schema['$ref']}Input"}
    return schema


def _as_input(schema: Json) -> Json:
    """Closes a model to unknown fields, and lets a null stand for any field that may be absent."""
    if "properties" not in schema:
        return schema
    fields = {
        name: field if name in schema.get("required", ()) else _or_null(field)
        for name, field in schema["properties"].items()
    }
    return schema | {"properties": fields, "additionalProperties": False}


def _finished(name: str, schema: Json) -> Json:
    finished = schema | {"title": name}
    if "properties" in schema:
        finished["properties"] = {
            field: _with_safe_default(details, field in schema.get("required", ()))
            for field, details in schema["properties"].items()
        }
    if example := examples().get(name):
        finished["examples"] = [example]
    return finished


def _with_safe_default(field: Json, is_required: bool) -> Json:
    """Puts a default into words, unless it is that of a plain field which is always there.

    openapi-typescript takes a field with a `default` to be required, and openapi-python-client
    drops a model that has an object as one.
    """
    if "default" not in field or (is_required and "type" in field and field["default"] is not None):
        return field
    safe = dict(field)
    if isinstance(default := safe.pop("default"), bool | int | str):
        words = f"The default is `{json.dumps(default)}`."
        safe["description"] = f"{field.get('description', '')} {words}".lstrip()
    return safe
