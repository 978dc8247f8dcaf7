"""Serving the specs. The handlers are not async, so that specs are built off the event loop."""

import json

from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from tripeaks_server.gateway.assets import Asset, serve
from tripeaks_server.gateway.pages import PAGE_HEADERS
from tripeaks_server.gateway.specs.frames import asyncapi
from tripeaks_server.gateway.specs.openapi import openapi
from tripeaks_server.gateway.specs.reference import reference
from tripeaks_server.gateway.specs.schemas import Json


def _document(request: Request, spec: Json) -> Response:
    return serve(request, Asset(json.dumps(spec).encode(), "application/json"))


def _reference_page(request: Request) -> Response:
    response = serve(request, Asset(reference().encode(), "text/html"))
    response.headers.update(PAGE_HEADERS)
    return response


ROUTES = [
    Route("/openapi.json", lambda request: _document(request, openapi())),
    Route("/asyncapi.json", lambda request: _document(request, asyncapi())),
    Route("/docs", _reference_page),
]
