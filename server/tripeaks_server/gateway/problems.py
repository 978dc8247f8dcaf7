"""Every failure as a refusal, and every refusal over REST as a problem document."""

import logging

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response
from starlette.types import Receive, Scope, Send

from tripeaks_protocol.errors import ErrorCode
from tripeaks_protocol.refusal import Refusal, quoted
from tripeaks_server.gateway.observing import note_refusal

logger = logging.getLogger("tripeaks")


class _Problem(Response):
    media_type = "application/problem+json"

    def __init__(self, refusal: Refusal, headers: dict[str, str] | None) -> None:
        super().__init__(refusal.as_problem().model_dump_json(), refusal.code.http_status, headers)
        self._code = refusal.code

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        note_refusal(scope, self._code)
        await super().__call__(scope, receive, send)


def as_refusal(error: Exception) -> Refusal:
    if isinstance(error, Refusal):
        return error
    logger.error("a request failed", exc_info=error)
    return Refusal("internal")


def problem(refusal: Refusal, headers: dict[str, str] | None = None) -> Response:
    if refusal.code.retry:
        headers = {"Retry-After": str(refusal.retry_after_s)}
    elif refusal.code is ErrorCode.UNAUTHORIZED:
        headers = {"WWW-Authenticate": "Bearer"}
    return _Problem(refusal, headers)


def no_such_route(request: Request, error: HTTPException) -> Response:
    path = quoted(request.scope["path"], limit=80)
    if error.status_code == ErrorCode.METHOD_NOT_ALLOWED.http_status:
        return problem(
            Refusal("method_not_allowed", path=path, method=request.method),
            dict(error.headers or {}),
        )
    return problem(Refusal("no_such_route", path=path))


async def upgrade_required(request: Request) -> Response:
    """Answers a plain request to a socket's path."""
    headers = {"Upgrade": "websocket", "Connection": "upgrade"}
    return problem(Refusal("upgrade_required"), headers)
