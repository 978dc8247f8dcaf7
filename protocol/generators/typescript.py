"""TypeScript declarations for every model in the protocol.

A field with a default is required in what the server sends, and optional in what clients send.
Clients send commands, the models named `New…` or `…Change`, and all that those hold. A model that
travels both ways, and differs between them, is declared a second time as `…Input`.
"""

import importlib
import json
import pkgutil
import textwrap
from collections.abc import Iterator
from typing import Any

from pydantic import TypeAdapter
from pydantic.json_schema import JsonSchemaMode, models_json_schema

import tripeaks_protocol
from tripeaks_protocol.base import Model
from tripeaks_protocol.commands import BaseCommand
from tripeaks_server.gateway.specs.names import CHOICES, Choice, choice_for

Schema = dict[str, Any]

_HEADER = "// Generated from protocol/tripeaks_protocol by scripts/generate. Do not edit."
_WIDTH = 100


def all_models() -> list[type[Model]]:
    modules = pkgutil.walk_packages(tripeaks_protocol.__path__, "tripeaks_protocol.")
    found = {
        value
        for module in modules
        for value in vars(importlib.import_module(module.name)).values()
        if isinstance(value, type) and issubclass(value, Model) and value is not Model
    }
    return sorted(found, key=lambda model: model.__name__)


def declarations() -> str:
    blocks = [_HEADER, *map(_alias, CHOICES)]
    for name, schema in _schemas().items():
        blocks.append("\n".join(_declaration(_name(name), schema)))
    return "\n\n".join(blocks) + "\n"


def _alias(choice: Choice) -> str:
    comment = _comment({"description": choice.description}, "")
    members = [_type(_member(member)) for member in choice.members]
    line = f"export type {choice.name} = {' | '.join(members)};"
    if len(line) > _WIDTH:
        line = "\n  | ".join([f"export type {choice.name} =", *sorted(members)]) + ";"
    return "\n".join([*comment, line])


def _member(member: Any) -> Schema:
    if isinstance(member, str):
        return {"const": member}
    if isinstance(member, type) and issubclass(member, Model):
        return {"$ref": member.__name__}
    return TypeAdapter(member).json_schema()


def _is_request(model: type[Model]) -> bool:
    name = model.__name__
    return issubclass(model, BaseCommand) or name.startswith("New") or name.endswith("Change")


def _schemas() -> dict[str, Schema]:
    models = all_models()
    roots: list[tuple[type[Model], JsonSchemaMode]]
    roots = [(model, "validation") for model in models if _is_request(model)]
    sent = models_json_schema(roots)[1]["$defs"]
    roots += [(model, "serialization") for model in models if model.__name__ not in sent]
    return dict(models_json_schema(roots)[1]["$defs"])


def _name(reference: str) -> str:
    return reference.rpartition("/")[2].removesuffix("-Output").replace("-", "")


def _declaration(name: str, schema: Schema) -> Iterator[str]:
    yield from _comment(schema, "")
    if "properties" not in schema:
        yield f"export type {name} = {_type(schema)};"
        return
    yield f"export interface {name} {{"
    for field, value in schema["properties"].items():
        yield from _comment(value, "  ")
        yield f"  {field}{'' if field in schema.get('required', ()) else '?'}: {_type(value)};"
    yield "}"


def _comment(schema: Schema, indent: str) -> list[str]:
    text = " ".join(schema.get("description", "").split()).replace("*/", "*\\/")
    if len(line := f"{indent}/** {text} */") <= _WIDTH:
        return [line] if text else []
    margin = f"{indent} * "
    lines = textwrap.wrap(text, _WIDTH, initial_indent=margin, subsequent_indent=margin)
    return [f"{indent}/**", *lines, f"{indent} */"]


def _type(schema: Schema) -> str:
    if choice := choice_for(schema):
        return choice.name
    match schema:
        case {"$ref": reference}:
            return _name(reference)
        case {"const": value}:
            return json.dumps(value)
        case {"enum": values}:
            return " | ".join(map(json.dumps, values))
        case {"anyOf": choices} | {"oneOf": choices}:
            return " | ".join(dict.fromkeys(map(_type, choices)))
        case {"type": "array", "items": item}:
            return f"({_type(item)})[]" if " | " in _type(item) else f"{_type(item)}[]"
        case {"type": "object", "additionalProperties": values}:
            return f"Record<string, {_type(values)}>"
        case {"type": "integer" | "number"}:
            return "number"
        case {"type": "string" | "boolean" | "null" as primitive}:
            return str(primitive)
    raise ValueError(f"no TypeScript type is known for the schema {schema}")
