"""A room's WebSocket as AsyncAPI 3, and its frames as plain JSON Schema."""

from functools import cache
from typing import Any, get_args

from tripeaks_protocol.commands import AnyCommand, Command, Join
from tripeaks_protocol.errors import CloseCode, is_terminal
from tripeaks_protocol.messages import AnyMessage, Message
from tripeaks_server.gateway.sockets.conversation import PATH
from tripeaks_server.gateway.specs.examples import examples
from tripeaks_server.gateway.specs.names import Json, name_in
from tripeaks_server.gateway.specs.schemas import CONVENTIONS, Schemas

_COMMANDS, _MESSAGES = get_args(AnyCommand), get_args(AnyMessage)
_DEFAULT_ORIGIN = "http://127.0.0.1:8000"
_CONVERSATION = (
    "Send `join` first; a `snapshot` answers it. Every later command gets exactly one `ack` or "
    "`error`, in the order sent. After a drop, join again and resend what was not answered."
)


@cache
def asyncapi() -> Json:
    schemas = _schemas("#/components/schemas/")
    payloads = {model: schemas.sent[model] for model in _COMMANDS}
    payloads |= {model: schemas.received[model] for model in _MESSAGES}
    messages = {
        _tag(model): {
            "name": _tag(model),
            "description": model.__doc__,
            "payload": payload,
            "examples": [{"payload": examples()[model.__name__]}],
        }
        for model, payload in payloads.items()
    }

    def operation(action: str, summary: str, models: tuple[Any, ...]) -> Json:
        references = [{"$ref": f"#/channels/room/messages/{_tag(model)}"} for model in models]
        channel = {"$ref": "#/channels/room"}
        return {"action": action, "summary": summary, "channel": channel, "messages": references}

    return {
        "asyncapi": "3.0.0",
        "info": {
            "title": "Tri Peaks Challenge: WebSocket",
            "version": "1",
            "description": CONVENTIONS,
        },
        "servers": _servers(_DEFAULT_ORIGIN),
        "defaultContentType": "application/json",
        "channels": {
            "room": {
                "address": PATH,
                "description": _CONVERSATION,
                "parameters": {"code": {"description": "The room's code."}},
                "messages": {tag: {"$ref": f"#/components/messages/{tag}"} for tag in messages},
            }
        },
        "operations": {
            "commands": operation("receive", "What clients send to the server.", _COMMANDS),
            "messages": operation("send", "What the server sends to clients.", _MESSAGES),
        },
        "components": {"messages": messages, "schemas": _titled_for_modelina(schemas.definitions)},
        "x-close-codes": [
            {"code": code.value, "name": code.name.lower(), "reconnect": not is_terminal(code)}
            for code in CloseCode
        ],
    }


def asyncapi_at(url: str) -> Json:
    """The document for a server at an address such as https://cards.example.org."""
    return asyncapi() | {"servers": _servers(url)}


def _servers(url: str) -> Json:
    scheme, _, rest = url.partition("://")
    host, slash, path = rest.partition("/")
    server = {"host": host, "protocol": "wss" if scheme == "https" else "ws"}
    return {"local": server | ({"pathname": slash + path} if path else {})}


@cache
def json_schema() -> Json:
    schemas = _schemas("#/$defs/")
    return {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": "Frame",
        "description": f"On a room's WebSocket, clients send a `Command`, and the server a "
        f"`Message`. {CONVENTIONS}",
        "oneOf": [schemas.sent[Command], schemas.received[Message]],
        "$defs": schemas.definitions,
    }


def _schemas(prefix: str) -> Schemas:
    schemas = Schemas([Command, *_COMMANDS], [Message, *_MESSAGES], prefix)
    for definition in schemas.definitions.values():
        # OpenAPI's form of it is not valid here, and each member's `const` tag says the same.
        definition.pop("discriminator", None)
    for model in _COMMANDS:
        if model is not Join:
            command = schemas.definitions[model.__name__]
            command["required"].append("id")
            command["properties"]["id"]["type"] = "integer"
    return schemas


def _titled_for_modelina(definitions: Json) -> Json:
    """Modelina names a type by its title, and makes a type of each nullable reference too."""
    for definition in definitions.values():
        for field in definition.get("properties", {}).values():
            if "anyOf" in field:
                field["title"] = f"Nullable{name_in(field['anyOf'][0])}"
    # It also makes a type named after the channel, whose file would overwrite this one's.
    definitions["Room"]["title"] = "RoomState"
    return definitions


def _tag(model: Any) -> str:
    return str(model.model_fields["type"].default)
