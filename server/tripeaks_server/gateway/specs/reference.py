"""Both specs as one page of plain HTML, which can be read with no script and no network."""

import html
import json
import re
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import groupby
from string import Template

from tripeaks_protocol.errors import CloseCode, ErrorCode, is_terminal
from tripeaks_server.gateway.assets import web_app
from tripeaks_server.gateway.specs.advice import CLOSE_ADVICE, ERROR_ADVICE, Advice
from tripeaks_server.gateway.specs.frames import asyncapi
from tripeaks_server.gateway.specs.names import Json, name_in
from tripeaks_server.gateway.specs.openapi import openapi
from tripeaks_server.gateway.specs.schemas import CONVENTIONS

_LIMITS = {
    "minimum": "at least {}",
    "maximum": "at most {}",
    "maxLength": "at most {} characters",
    "default": "default {}",
}
_SHORT_EXAMPLE = 120


@cache
def reference(prefix: str = "") -> str:
    rest, socket = openapi(), asyncapi()
    types = socket["components"]["schemas"] | rest["components"]["schemas"]
    channel = socket["channels"]["room"]
    return Template(web_app().files["web/reference.html"].text).substitute(
        prefix=prefix,
        conventions=prose(CONVENTIONS),
        routes="".join(_routes(rest["paths"])),
        address=prefix + channel["address"],
        conversation=prose(channel["description"]),
        commands="".join(_frames(socket, "commands")),
        messages="".join(_frames(socket, "messages")),
        errors=_table(map(_error_row, ErrorCode)),
        close_codes=_table(map(_close_row, CloseCode)),
        types="".join(_type(name, schema) for name, schema in sorted(types.items())),
    )


def _routes(paths: Json) -> Iterator[str]:
    routes = [(method, path, op) for path, ops in paths.items() for method, op in ops.items()]
    for tag, group in groupby(routes, key=lambda route: route[2]["tags"][0]):
        yield f"<h3>{tag.title()}</h3>"
        for method, path, operation in group:
            title = f"<b>{method.upper()}</b> {path}"
            yield _entry(operation["operationId"], title, operation, _list(_facts(operation)))


def _facts(operation: Json) -> Iterator[tuple[str, str]]:
    if security := operation["security"]:
        yield "Token", "optional" if {} in security else "needed"
    for parameter in operation["parameters"]:
        if parameter["in"] == "query":
            yield f"?{parameter['name']}=", prose(parameter["description"])
    if body := operation.get("requestBody"):
        yield "Body", _kind(body["content"]["application/json"]["schema"])
    status, answer = next(iter(operation["responses"].items()))
    yield status, _kind(answer["content"]["application/json"]["schema"])


def _frames(socket: Json, direction: str) -> Iterator[str]:
    for link in socket["operations"][direction]["messages"]:
        message = socket["components"]["messages"][name_in(link)]
        fields = _list([("Fields", _kind(message["payload"]))])
        example = _example(message["examples"][0]["payload"])
        yield _entry(f"frame-{message['name']}", message["name"], message, fields + example)


def _type(name: str, schema: Json) -> str:
    if "properties" not in schema:
        return _entry(name, name, schema, _list([("One of", _kind(schema))]))
    fields = _list(
        (field + ("" if field in schema.get("required", ()) else "?"), _field(details))
        for field, details in schema["properties"].items()
    )
    return _entry(name, name, schema, fields + "".join(map(_example, schema.get("examples", ()))))


def _field(schema: Json) -> str:
    merged = {
        key: value for part in [*schema.get("anyOf", ()), schema] for key, value in part.items()
    }
    limits = [
        text.format(html.escape(json.dumps(merged[key])))
        for key, text in _LIMITS.items()
        if isinstance(merged.get(key), bool | int | str) and "const" not in merged
    ]
    notes = f" <small>{', '.join(limits)}</small>" if limits else ""
    return f"<i>{_kind(schema)}</i>{notes} {prose(merged.get('description', ''))}"


def _kind(schema: Json) -> str:
    if "$ref" in schema:
        return f'<a href="#{name_in(schema)}">{name_in(schema)}</a>'
    if "allOf" in schema:
        return _kind(schema["allOf"][0])
    if members := schema.get("oneOf") or schema.get("anyOf"):
        return " | ".join(map(_kind, members))
    if values := schema.get("enum") or ("const" in schema and [schema["const"]]):
        return " | ".join(html.escape(json.dumps(value)) for value in values)
    if "items" in schema:
        return f"list of {_kind(schema['items'])}"
    return " | ".join(schema["type"]) if isinstance(schema["type"], list) else str(schema["type"])


def _entry(anchor: str, title: str, described: Json, body: str) -> str:
    heading = f'<h4><a href="#{anchor}">{title}</a></h4>'
    return (
        f'<article id="{anchor}">{heading}<p>{prose(described["description"])}</p>{body}</article>'
    )


def _list(pairs: Iterable[tuple[str, str]]) -> str:
    return f"<dl>{''.join(f'<dt>{name}</dt><dd>{value}</dd>' for name, value in pairs)}</dl>"


def _example(value: Json) -> str:
    if len(text := json.dumps(value)) <= _SHORT_EXAMPLE:
        return f"<pre>{html.escape(text)}</pre>"
    text = html.escape(json.dumps(value, indent=2))
    return f"<details><summary>Example</summary><pre>{text}</pre></details>"


def _error_row(code: ErrorCode) -> str:
    note = f"HTTP {code.http_status}{', <code>retry</code> is true' if code.retry else ''}"
    return _row(f"error-{code}", code.value, note, ERROR_ADVICE[code])


def _close_row(code: CloseCode) -> str:
    name = f"{code.value} {code.name.lower()}"
    note = "don't reconnect" if is_terminal(code) else "reconnect with back-off"
    return _row(f"close-{code.value}", name, note, CLOSE_ADVICE[code])


def _table(rows: Iterable[str]) -> str:
    head = "".join(f'<th scope="col">{name}</th>' for name in ("Code", "Cause", "What to do"))
    return f"<table><thead><tr>{head}</tr></thead><tbody>{''.join(rows)}</tbody></table>"


def _row(anchor: str, name: str, note: str, advice: Advice) -> str:
    """The playground finds a row by its anchor, and quotes the cells that have `data-advice`."""
    return (
        f'<tr id="{anchor}">'
        f'<th scope="row"><a href="#{anchor}">{name}</a> <small>{note}</small></th>'
        f'<td data-advice="Cause:">{prose(advice.cause)}</td>'
        f'<td data-advice="What to do:">{prose(advice.remedy)}</td></tr>'
    )


def prose(text: str) -> str:
    """Escapes plain text, in which code stands between backticks."""
    return re.sub(r"`([^`]+)`", r"<code>\1</code>", html.escape(text))
