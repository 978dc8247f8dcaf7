"""Serving the specs. The handlers are not async, so that specs are built off the event loop."""

import gzip
import json

from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from tripeaks_server.gateway.assets import Asset, serve, takes_gzip
from tripeaks_server.gateway.pages import PAGE_HEADERS
from tripeaks_server.gateway.specs.frames import asyncapi_at, json_schema
from tripeaks_server.gateway.specs.layouts import layouts
from tripeaks_server.gateway.specs.openapi import openapi
from tripeaks_server.gateway.specs.reference import reference
from tripeaks_server.gateway.specs.schemas import Json


def _document(request: Request, spec: Json) -> Response:
    return serve(request, Asset(json.dumps(spec).encode(), "application/json"))


def _asyncapi_document(request: Request) -> Response:
    """Not through `serve`, which keeps every body for good: this one follows the Host header."""
    public_url = request.state.config.current_public_url()
    origin = public_url or f"{request.url.scheme}://{request.url.netloc}"
    body = json.dumps(asyncapi_at(origin)).encode()
    headers = {
        "Cache-Control": "no-cache",
        "Vary": "Accept-Encoding",
        "X-Content-Type-Options": "nosniff",
    }
    if takes_gzip(request):
        body, headers["Content-Encoding"] = gzip.compress(body, compresslevel=1), "gzip"
    return Response(body, 200, headers, "application/json")


def _reference_page(request: Request) -> Response:
    response = serve(request, Asset(reference().encode(), "text/html"))
    response.headers.update(PAGE_HEADERS)
    return response


ROUTES = [
    Route("/openapi.json", lambda request: _document(request, openapi())),
    Route("/asyncapi.json", _asyncapi_document),
    Route("/frames.schema.json", lambda request: _document(request, json_schema())),
    Route("/layouts.json", lambda request: _document(request, layouts())),
    Route("/docs", _reference_page),
]
