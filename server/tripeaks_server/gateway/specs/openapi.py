"""The REST routes as OpenAPI 3.1."""

import inspect
import re
from collections.abc import Iterator
from functools import cache
from http import HTTPStatus

from tripeaks_protocol.commands import MAX_KEY_LENGTH
from tripeaks_protocol.errors import ErrorCode
from tripeaks_protocol.messages import Problem
from tripeaks_protocol.server import ACCESS_CODE_HEADER, TOKEN_HEADER
from tripeaks_server.gateway.rest import ENDPOINTS
from tripeaks_server.gateway.routing import Endpoint
from tripeaks_server.gateway.specs.names import Json, name_in
from tripeaks_server.gateway.specs.schemas import CONVENTIONS, Schemas

_PREFIX = "#/components/schemas/"
_PATH_PARAMETERS: dict[str, Json] = {
    "code": {
        "description": "A room's code, in any case, with spaces or dashes.",
        "schema": {"type": "string", "minLength": 1, "examples": ["K7M2QX"]},
    },
    "id": {"description": "As the server gave it.", "schema": {"type": "string", "minLength": 1}},
    "player": {"description": "A player's id.", "schema": {"type": "string", "minLength": 1}},
    "game": {"description": "The game's name.", "schema": {"$ref": f"{_PREFIX}GameName"}},
}
_SECURITY_SCHEMES = {
    "token": {"type": "http", "scheme": "bearer"},
    "token_header": {
        "type": "apiKey",
        "in": "header",
        "name": TOKEN_HEADER,
        "description": "The same token. It wins over Authorization, which a proxy may need.",
    },
}
_ACCESS_CODE = {
    "name": ACCESS_CODE_HEADER,
    "in": "header",
    "description": "A private server's code, percent-encoded, unless your token stands for it.",
    "schema": {"type": "string"},
}
_IDEMPOTENCY_KEY = {
    "name": "Idempotency-Key",
    "in": "header",
    "description": "Any random text. A repeat within 10 minutes gets the first outcome.",
    "schema": {"type": "string", "maxLength": MAX_KEY_LENGTH},
}


@cache
def openapi() -> Json:
    schemas = Schemas(
        sent=[endpoint.types["body"] for endpoint in ENDPOINTS if "body" in endpoint.types],
        received=[Problem, *(endpoint.types["return"] for endpoint in ENDPOINTS)],
        prefix=_PREFIX,
    )
    paths: dict[str, Json] = {}
    for endpoint in ENDPOINTS:
        paths.setdefault(endpoint.path, {})[endpoint.method.lower()] = _operation(endpoint, schemas)
    problem = {"application/problem+json": {"schema": schemas.received[Problem]}}
    return {
        "openapi": "3.1.0",
        "info": {"title": "Tri Peaks Challenge: REST", "version": "1", "description": CONVENTIONS},
        "servers": [{"url": "/"}],
        "paths": paths,
        "components": {
            "schemas": schemas.definitions,
            "responses": {
                "Refused": {"description": "Nothing has changed.", "content": problem},
                "Failed": {"description": "A bug in the server.", "content": problem},
                "Unavailable": {
                    "description": "The outcome is unknown: resend.",
                    "content": problem,
                },
            },
            "securitySchemes": _SECURITY_SCHEMES,
        },
        "x-error-codes": [
            {"code": code.value, "status": code.http_status, "retry": code.retry}
            for code in ErrorCode
        ],
    }


def _operation(endpoint: Endpoint, schemas: Schemas) -> Json:
    types = endpoint.types
    answer = {"application/json": {"schema": schemas.received[types["return"]]}}
    takes_token = {"player", "viewer"} & types.keys()
    security: list[Json] = [{name: []} for name in _SECURITY_SCHEMES if takes_token]
    description = inspect.getdoc(endpoint.handler)
    if takes_token and not endpoint.serves_apps:
        description = f"{description}\n\nA token that can only play is refused."
    operation: Json = {
        "operationId": endpoint.handler.__name__,
        "tags": [endpoint.handler.__module__.rpartition(".")[2]],
        "description": description,
        "security": [*security, {}] if "viewer" in types else security,
        "parameters": list(_parameters(endpoint)),
        "responses": {
            str(endpoint.status): {
                "description": HTTPStatus(endpoint.status).phrase,
                "content": answer,
            },
            "4XX": {"$ref": "#/components/responses/Refused"},
            "500": {"$ref": "#/components/responses/Failed"},
            "503": {"$ref": "#/components/responses/Unavailable"},
        },
    }
    if "body" in types:
        body = schemas.sent[types["body"]]
        model = schemas.definitions[name_in(body)]
        operation["requestBody"] = {
            "required": "required" in model or "oneOf" in model,
            "content": {"application/json": {"schema": body}},
        }
    return operation


def _parameters(endpoint: Endpoint) -> Iterator[Json]:
    for name in re.findall(r"{(\w+)}", endpoint.path):
        yield {"name": name, "in": "path", "required": True, **_PATH_PARAMETERS[name]}
    if "page" in endpoint.types:
        for name, schema in endpoint.types["page"].model_json_schema()["properties"].items():
            description = schema.pop("description")
            yield {"name": name, "in": "query", "description": description, "schema": schema}
    if endpoint.method != "GET":
        yield _IDEMPOTENCY_KEY
    if not endpoint.serves_outsiders:
        yield _ACCESS_CODE
