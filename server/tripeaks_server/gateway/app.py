"""The Starlette application."""

import contextlib
from collections.abc import AsyncIterator
from typing import Any

from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.middleware import Middleware
from starlette.middleware.cors import CORSMiddleware
from starlette.routing import WebSocketRoute

from tripeaks_server.gateway import rest
from tripeaks_server.gateway.config import Config
from tripeaks_server.gateway.problems import no_such_route
from tripeaks_server.gateway.routing import routes
from tripeaks_server.gateway.sockets import room_socket
from tripeaks_server.service.service import open_service


def create_app(config: Config) -> Starlette:
    @contextlib.asynccontextmanager
    async def lifespan(app: Starlette) -> AsyncIterator[dict[str, Any]]:
        async with open_service(config.redis_url, config.lifetimes) as service:
            yield {"service": service, "config": config}

    # No cookie or other ambient credential is ever used, so any origin may call.
    cors = Middleware(
        CORSMiddleware,
        allow_origins=["*"],
        allow_methods=["*"],
        allow_headers=["*"],
        expose_headers=["Retry-After"],
    )
    return Starlette(
        routes=[*routes(rest.ENDPOINTS), WebSocketRoute("/v1/rooms/{code}/ws", room_socket)],
        middleware=[cors],
        exception_handlers={HTTPException: no_such_route},
        lifespan=lifespan,
    )
