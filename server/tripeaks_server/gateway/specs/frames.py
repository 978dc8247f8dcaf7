"""A room's WebSocket as AsyncAPI 3, and its frames as plain JSON Schema."""

from functools import cache
from typing import Any, get_args

from tripeaks_protocol.commands import AnyCommand, Join
from tripeaks_protocol.errors import CloseCode, is_terminal
from tripeaks_protocol.messages import AnyMessage
from tripeaks_server.gateway.sockets.conversation import PATH
from tripeaks_server.gateway.specs.examples import examples
from tripeaks_server.gateway.specs.schemas import CONVENTIONS, Json, Schemas

_COMMANDS, _MESSAGES = get_args(AnyCommand), get_args(AnyMessage)
_CONVERSATION = (
    "Send `join` first; a `snapshot` answers it. Every later command gets exactly one `ack` or "
    "`error`, in the order sent. After a drop, join again and resend what was not answered."
)


@cache
def asyncapi() -> Json:
    schemas = Schemas(_COMMANDS, _MESSAGES, "#/components/schemas/")
    payloads = {model: _command(schemas, model) for model in _COMMANDS}
    payloads |= {model: schemas.received(model) for model in _MESSAGES}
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
        "servers": {"local": {"host": "127.0.0.1:8000", "protocol": "ws"}},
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
        "components": {"messages": messages, "schemas": schemas.definitions},
        "x-close-codes": [
            {"code": code.value, "name": code.name.lower(), "reconnect": not is_terminal(code)}
            for code in CloseCode
        ],
    }


@cache
def json_schema() -> Json:
    schemas = Schemas(_COMMANDS, _MESSAGES, "#/$defs/")
    unions = {
        "Command": {"oneOf": [_command(schemas, model) for model in _COMMANDS]},
        "Message": {"oneOf": [schemas.received(model) for model in _MESSAGES]},
    }
    return {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": "A frame on a room's WebSocket",
        "description": f"Clients send a `Command`, and the server a `Message`. {CONVENTIONS}",
        "oneOf": [{"$ref": f"#/$defs/{name}"} for name in unions],
        "$defs": unions | schemas.definitions,
    }


def _command(schemas: Schemas, model: Any) -> Json:
    needs_id = {"required": ["id"], "properties": {"id": {"type": "integer"}}}
    return schemas.sent(model) if model is Join else {"allOf": [schemas.sent(model), needs_id]}


def _tag(model: Any) -> str:
    return str(model.model_fields["type"].default)
