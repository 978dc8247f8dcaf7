"""JSON Schemas for wire types, in both directions."""

import json
import re
from collections.abc import Iterable
from typing import Any

from pydantic import TypeAdapter
from pydantic.json_schema import GenerateJsonSchema, JsonSchemaMode

from tripeaks_server.gateway.specs.examples import examples

Json = dict[str, Any]

CONVENTIONS = (
    "Everything is JSON, and instants (`*_at`) are Unix milliseconds. Input is strict: an unknown "
    "field or a wrong type is refused by name, though a null counts as absent. Ignore fields, "
    "message types and error codes that you don't know: version 1 grows by adding them."
)


class _Plain(GenerateJsonSchema):
    def field_title_should_be_set(self, schema: object) -> bool:
        return False


class Schemas:
    """What clients send is closed to unknown fields, and what the server sends is open to them.

    A model that travels both ways is defined twice, the second time as `…Input`.
    """

    def __init__(self, sent: Iterable[Any], received: Iterable[Any], prefix: str) -> None:
        self._prefix = prefix
        self._received, outputs = self._generate(received, "serialization")
        roots, inputs = self._generate(sent, "validation")
        both_ways = inputs.keys() & outputs.keys()
        self._sent = {kind: self._renamed(schema, both_ways) for kind, schema in roots.items()}
        self.definitions = dict(outputs)
        for name, schema in inputs.items():
            closed = _as_input(self._renamed(schema, both_ways))
            self.definitions[f"{name}Input" if name in both_ways else name] = closed
        for name, schema in self.definitions.items():
            if example := examples().get(name):
                schema["examples"] = [example]
        self.definitions = dict(sorted(self.definitions.items()))

    def sent(self, kind: Any) -> Json:
        return self._sent[kind]

    def received(self, kind: Any) -> Json:
        return self._received[kind]

    def _generate(self, kinds: Iterable[Any], mode: JsonSchemaMode) -> tuple[dict[Any, Json], Json]:
        roots, shared = TypeAdapter.json_schemas(
            [(kind, mode, TypeAdapter(kind)) for kind in dict.fromkeys(kinds)],
            ref_template=self._prefix + "{model}",
            schema_generator=_Plain,
        )
        schemas = {kind: _without_discriminators(schema) for (kind, _), schema in roots.items()}
        return schemas, _without_discriminators(shared["$defs"])

    def _renamed(self, schema: Json, names: set[str]) -> Json:
        references = re.compile(rf'"{re.escape(self._prefix)}(\w+)"')

        def renamed(found: re.Match[str]) -> str:
            return f'"{self._prefix}{found[1]}Input"' if found[1] in names else found[0]

        changed: Json = json.loads(references.sub(renamed, json.dumps(schema)))
        return changed


def _as_input(schema: Json) -> Json:
    """Closes a model to unknown fields, and lets a null stand for any field that may be absent."""
    for name, field in schema["properties"].items():
        if name not in schema.get("required", ()) and isinstance(field.get("type"), str):
            field["type"] = [field["type"], "null"]
            if "enum" in field:
                field["enum"] = [*field["enum"], None]
    return schema | {"additionalProperties": False}


def _without_discriminators(value: Any) -> Any:
    # `discriminator` is not valid in AsyncAPI, and each member's `const` tag says the same.
    if isinstance(value, list):
        return [_without_discriminators(item) for item in value]
    if isinstance(value, dict):
        return {k: _without_discriminators(v) for k, v in value.items() if k != "discriminator"}
    return value
