"""Stands between a client and the gateway, so that a check can see and change each frame.

Plain HTTP passes through. A WebSocket goes to a server of our own, which relays whole messages.
"""

import json
import logging
import socket
import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import partial

from websockets.exceptions import ConnectionClosed, InvalidStatus, WebSocketException
from websockets.frames import CloseCode
from websockets.sync.client import connect
from websockets.sync.connection import Connection
from websockets.sync.server import ServerConnection, serve

from tripeaks_server.cli.conformance.gateway import Gateway
from tripeaks_server.cli.conformance.witness import Cut, Frame, Witness
from tripeaks_server.cli.proxy import LOOPBACK, Call, Proxy, RequestHead, Streams, open_streams

_BAD_GATEWAY = b"HTTP/1.1 502 Bad Gateway\r\nContent-Length: 0\r\nConnection: close\r\n\r\n"
# A client's broken handshake is for a check to report, and is no fault of the proxy's.
_SILENT = logging.Logger(__name__, logging.CRITICAL)


@contextmanager
def proxy(gateway: Gateway, witness: Witness) -> Iterator[str]:
    """Give the URL at which a client reaches the gateway by way of the witness."""
    relay = partial(_relay, gateway, witness)
    with serve(relay, LOOPBACK, 0, compression=None, logger=_SILENT) as sockets:
        threading.Thread(target=sockets.serve_forever, daemon=True).start()
        router = _Router(gateway, witness, sockets.socket.getsockname()[1])
        with router.in_thread():
            yield router.url


class _Router(Proxy):
    """Sends WebSockets to the relay, and all other requests straight to the gateway."""

    def __init__(self, gateway: Gateway, witness: Witness, relay_port: int) -> None:
        super().__init__()
        self._gateway, self._witness, self._relay_port = gateway, witness, relay_port

    async def connect(self, call: Call) -> Streams:
        head = await RequestHead.read(call.reader)
        if not self._gateway.up:
            self._witness.calls_while_down += 1
            call.writer.write(_BAD_GATEWAY)
            raise ConnectionRefusedError
        call.first_bytes = head.as_only_request()
        return await open_streams(self._relay_port if head.opens_websocket else self._gateway.port)


def _relay(gateway: Gateway, witness: Witness, client: ServerConnection) -> None:
    assert client.request
    uri = f"ws://{LOOPBACK}{client.request.path}"
    with ExitStack() as stack:
        try:
            line = stack.enter_context(socket.create_connection((LOOPBACK, gateway.port)))
            server = stack.enter_context(connect(uri, sock=line, logger=_SILENT))
        except InvalidStatus:
            client.close(CloseCode.POLICY_VIOLATION, "sockets are at /v1/rooms/{code}/ws")
            return
        except (OSError, WebSocketException):
            _cut(client)
            return
        answers = threading.Thread(
            target=_forward, args=[server, client, witness.from_server], daemon=True
        )
        answers.start()
        _forward(client, server, witness.from_client)
        answers.join()


def _forward(source: Connection, sink: Connection, meddle: Callable[[Frame], list[Frame]]) -> None:
    try:
        while True:
            data = source.recv()
            frame = _parse(data)
            for outgoing in [data] if frame is None else map(json.dumps, meddle(frame)):
                # If the sink has closed, the relay in the other direction cleans up.
                with suppress(ConnectionClosed):
                    sink.send(outgoing)
    except ConnectionClosed as closed:
        if closed.rcvd and closed.rcvd.code != CloseCode.NO_STATUS_RCVD:
            sink.close(closed.rcvd.code, closed.rcvd.reason)
        else:
            _cut(sink)
    except Cut:
        _cut(source)
        _cut(sink)


def _parse(data: str | bytes) -> Frame | None:
    """The frame's JSON object, or None if it has none. The server refuses such a frame itself."""
    with suppress(ValueError, RecursionError):
        if isinstance(data, str) and isinstance(frame := json.loads(data), dict):
            return frame
    return None


def _cut(connection: Connection) -> None:
    with suppress(OSError):
        connection.socket.shutdown(socket.SHUT_RDWR)
