"""The application: Starlette's router, behind as few layers as will do."""

import asyncio
import contextlib
import gc
import logging
from collections.abc import AsyncIterator
from typing import Any

from starlette.exceptions import HTTPException
from starlette.middleware.cors import CORSMiddleware
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route, Router, WebSocketRoute
from starlette.types import ASGIApp, Receive, Scope, Send

from tripeaks_server.gateway import pages, rest
from tripeaks_server.gateway.call_queue import CallQueue
from tripeaks_server.gateway.config import Config
from tripeaks_server.gateway.http import PARSING_S_A_TURN
from tripeaks_server.gateway.metrics import Tally, keep_sampling
from tripeaks_server.gateway.observing import observed
from tripeaks_server.gateway.open_files import Reserve
from tripeaks_server.gateway.prefix import under
from tripeaks_server.gateway.problems import no_such_route, upgrade_required
from tripeaks_server.gateway.routing import routes
from tripeaks_server.gateway.sockets import conversation
from tripeaks_server.gateway.sockets.pings import PingReports
from tripeaks_server.gateway.specs import routes as specs
from tripeaks_server.service.service import Service, open_service
from tripeaks_server.slices import share_the_loop
from tripeaks_server.store.store import StoreError

logger = logging.getLogger("tripeaks")

ROUTES: list[Route] = [
    *routes(rest.ENDPOINTS),
    *pages.ROUTES,
    *specs.ROUTES,
    Route(conversation.PATH, upgrade_required),
]

# Moves and sockets make no reference cycles, so the garbage collector finds almost nothing, and is
# run rarely. Any more rarely, and a collection during a rush of requests would hold moves up.
# With -1, each collection takes both young generations, so no object is looked at twice.
# A full collection can't be sliced, and stops a busy gateway for 0.1 s or more, so it is rarest.
_GC_THRESHOLDS = (20_000, -1, 2_000)
_SPECTATORS_S_A_TURN = 0.002


def _not_routed(request: Request, error: HTTPException) -> Response:
    from_a_browser = "text/html" in request.headers.get("accept", "")
    if error.status_code == 404 and from_a_browser and not request.url.path.startswith("/v1/"):
        return pages.page(request, status=404)
    return no_such_route(request, error)


@contextlib.asynccontextmanager
async def _service_for(config: Config) -> AsyncIterator[Service]:
    try:
        async with open_service(
            config.redis_url,
            config.lifetimes,
            config.pace,
            config.rate_limits,
            config.blocked_words,
            replica_wait=config.replica_wait,
            access_code=config.access_code,
        ) as service:
            yield service
    except Exception as error:
        reason = str(error) if isinstance(error, StoreError) else None
        logger.exception("a worker can't run", extra={"reason": reason})
        raise


def create_app(config: Config, tally: Tally) -> ASGIApp:
    @contextlib.asynccontextmanager
    async def lifespan(app: Router) -> AsyncIterator[dict[str, Any]]:
        share_the_loop()
        async with _service_for(config) as service:
            if config.has_metrics:
                service.background.start(keep_sampling(tally, service))
            # What start-up made lives for good, and need not be looked at by every collection.
            gc.freeze()
            gc.set_threshold(*_GC_THRESHOLDS)
            logger.info("ready")
            yield {
                "service": service,
                "config": config,
                "tally": tally,
                "draining": asyncio.Event(),
                "reserve": Reserve(),
                "ping_reports": PingReports(),
                "parsing": CallQueue(PARSING_S_A_TURN),
                "writing": CallQueue(),
                "writing_to_spectators": CallQueue(_SPECTATORS_S_A_TURN),
            }

    socket = WebSocketRoute(conversation.PATH, conversation.room_socket)
    router = Router([socket, *ROUTES], lifespan=lifespan)

    async def route(scope: Scope, receive: Receive, send: Send) -> None:
        # A router that is part of an app raises its 404 and 405, and leaves their wording to us.
        scope["app"] = router
        try:
            await router.app(scope, receive, send)
        except HTTPException as error:
            await _not_routed(Request(scope), error)(scope, receive, send)

    # No cookie or other ambient credential is ever used, so any origin may call.
    cors = CORSMiddleware(
        route,
        allow_origins=["*"],
        allow_methods=["*"],
        allow_headers=["*"],
        expose_headers=["Retry-After"],
    )

    async def app(scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "http":
            send = observed(scope, send)
        # With no origin, CORS would only add a `Vary` for caches, and they keep no POST.
        is_plain = scope.get("method") == "POST" and b"origin" not in dict(scope["headers"])
        await (route if is_plain else cors)(scope, receive, send)

    return under(config.prefix, app)
