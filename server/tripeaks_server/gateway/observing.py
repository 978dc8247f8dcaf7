"""Counting and logging what callers are told."""

import logging
from collections.abc import Awaitable

from starlette.types import Message, Scope, Send

from tripeaks_protocol.errors import ErrorCode
from tripeaks_server.gateway.metrics import UNKNOWN, Tally
from tripeaks_server.slices import OWNER

logger = logging.getLogger("tripeaks")


def observed(scope: Scope, send: Send) -> Send:
    """Notes whose a request is, and gives a `send` that notes its answer's route and status."""

    def note_and_send(message: Message) -> Awaitable[None]:
        if message["type"] == "http.response.start":
            _note_answer(scope, message["status"])
        return send(message)

    OWNER.set(_address_of(scope) or "")
    return note_and_send


def note_refusal(scope: Scope, code: ErrorCode) -> None:
    count_refusal(scope["state"]["tally"], code, _route_of(scope), _address_of(scope))


def count_refusal(tally: Tally, code: ErrorCode, route: str, address: str | None) -> None:
    tally.refusals[code] += 1
    # The log omits the refusal's message, which may quote what the caller sent.
    logger.debug("refused", extra={"code": code.value, "route": route, "address": address})


def _note_answer(scope: Scope, status: int) -> None:
    tally: Tally = scope["state"]["tally"]
    route = _route_of(scope)
    tally.requests[route, f"{status // 100}xx"] += 1
    if logger.isEnabledFor(logging.DEBUG):
        whence = {"route": route, "address": _address_of(scope)}
        logger.debug("answered", extra={"method": scope["method"], "status": status, **whence})


def _address_of(scope: Scope) -> str | None:
    return scope["client"][0] if scope["client"] else None


def _route_of(scope: Scope) -> str:
    """The route's template and not the path, which holds room codes and ids."""
    route = scope.get("route")
    return route.path if route else UNKNOWN
