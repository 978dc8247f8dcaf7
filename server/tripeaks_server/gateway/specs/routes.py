"""Serving the specs, which are built off the event loop."""

import gzip
import json
from collections.abc import Callable

from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from tripeaks_server.games.catalog import GAMES
from tripeaks_server.gateway.assets import Asset, serve, takes_gzip
from tripeaks_server.gateway.pages import PAGE_HEADERS, server_url
from tripeaks_server.gateway.specs.frames import asyncapi_at, json_schema
from tripeaks_server.gateway.specs.names import Json
from tripeaks_server.gateway.specs.openapi import openapi
from tripeaks_server.gateway.specs.reference import reference
from tripeaks_server.slices import aside


def layouts() -> Json:
    """Where each game's cards lie, for clients that draw a board."""
    return {name: game.layouts for name, game in GAMES.items()}


def _document(request: Request, spec: Json) -> Response:
    return serve(request, Asset(json.dumps(spec).encode(), "application/json"))


def _openapi_document(request: Request) -> Response:
    servers = [{"url": request.state.config.prefix or "/"}]
    return _document(request, openapi() | {"servers": servers})


def _asyncapi_document(request: Request) -> Response:
    """Not through `serve`, which keeps every body for good: this one follows the Host header."""
    body = json.dumps(asyncapi_at(server_url(request))).encode()
    headers = {
        "Cache-Control": "no-cache",
        "Vary": "Accept-Encoding",
        "X-Content-Type-Options": "nosniff",
    }
    if takes_gzip(request):
        body, headers["Content-Encoding"] = gzip.compress(body, compresslevel=1), "gzip"
    return Response(body, 200, headers, "application/json")


def _reference_page(request: Request) -> Response:
    response = serve(request, Asset(reference(request.state.config.prefix).encode(), "text/html"))
    response.headers.update(PAGE_HEADERS)
    return response


def _route(path: str, answer: Callable[[Request], Response]) -> Route:
    async def endpoint(request: Request) -> Response:
        return await aside(lambda: answer(request))

    return Route(path, endpoint)


ROUTES = [
    _route("/openapi.json", _openapi_document),
    _route("/asyncapi.json", _asyncapi_document),
    _route("/frames.schema.json", lambda request: _document(request, json_schema())),
    _route("/layouts.json", lambda request: _document(request, layouts())),
    _route("/docs", _reference_page),
]
