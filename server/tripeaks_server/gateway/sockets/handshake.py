"""Opening a socket: websockets judges the request, and the ASGI application routes it."""

import asyncio
import logging
from collections.abc import Callable, Sequence
from http import HTTPStatus
from typing import Any
from urllib.parse import unquote

from starlette.types import ASGIApp, Message
from websockets.extensions import Extension
from websockets.extensions.permessage_deflate import ServerPerMessageDeflateFactory
from websockets.http11 import Request, Response
from websockets.server import ServerProtocol

# With no context taken over, neither side's compression keeps any memory for a socket.
_DEFLATE = ServerPerMessageDeflateFactory(
    server_no_context_takeover=True, client_no_context_takeover=True
)
# At DEBUG, websockets would log every frame, tokens included.
QUIET_LOGGER = logging.getLogger("tripeaks.websockets")
QUIET_LOGGER.setLevel(logging.WARNING)


async def shake_hands(
    head: bytes,
    transport: asyncio.Transport,
    app: ASGIApp,
    scope: dict[str, Any],
    on_accept: Callable[[Sequence[Extension]], None],
) -> None:
    """Answers the request whose whole head this is, and closes the transport if it is refused.

    `scope` holds what the request can't tell. The application only accepts or refuses: it returns
    at once, and what the socket then sends and receives does not pass through ASGI.
    """
    protocol = ServerProtocol(extensions=[_DEFLATE], logger=QUIET_LOGGER)
    protocol.receive_data(head)
    is_accepted = False

    def respond(response: Response | None) -> None:
        if response:
            protocol.send_response(response)
        if not transport.is_closing():
            transport.write(b"".join(protocol.data_to_send()))

    async def receive() -> Message:
        return {"type": "websocket.connect"}

    async def send(message: Message) -> None:
        nonlocal is_accepted
        if message["type"] == "websocket.accept":
            is_accepted = True
            respond(response)
            on_accept(protocol.extensions)

    try:
        request = next(iter(protocol.events_received()), None)
        response = protocol.accept(request) if isinstance(request, Request) else None
        if not (isinstance(request, Request) and response and response.status_code == 101):
            respond(response)
            return
        await app(scope | _scope_of(request, transport), receive, send)
        if not is_accepted:
            respond(protocol.reject(HTTPStatus.FORBIDDEN, ""))
    finally:
        protocol.parser.close()
        if not is_accepted:
            transport.close()


def _scope_of(request: Request, transport: asyncio.Transport) -> dict[str, Any]:
    path, _, query = request.path.partition("?")
    peer = transport.get_extra_info("peername")
    return {
        "type": "websocket",
        "asgi": {"version": "3.0"},
        "scheme": "ws",
        "client": tuple(peer[:2]) if peer else None,
        "path": unquote(path),
        "query_string": query.encode("latin-1", "replace"),
        "headers": [
            (name.lower().encode("latin-1"), value.encode("latin-1", "replace"))
            for name, value in request.headers.raw_items()
        ],
    }
