"""A loopback proxy that passes HTTP through, and lets a meddler see and change each frame.

The front door reads a request's head, and pipes the connection either to the gateway or to a
WebSocket server of the proxy's own, which relays whole messages.
"""

import json
import logging
import re
import socket
import socketserver
import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from typing import Any, Protocol
from urllib.parse import urlsplit

from websockets.exceptions import ConnectionClosed, InvalidStatus, WebSocketException
from websockets.frames import CloseCode
from websockets.sync.client import connect
from websockets.sync.connection import Connection
from websockets.sync.server import ServerConnection, serve

from tripeaks_server.cli.conformance.gateway import Gateway

Frame = dict[str, Any]

_LOOPBACK = "127.0.0.1"
_CHUNK = 65536
_UPGRADE = re.compile(rb"^upgrade:[ \t]*websocket", re.IGNORECASE | re.MULTILINE)
_CONNECTION = re.compile(rb"\r\nconnection:[^\r]*", re.IGNORECASE)
_BAD_GATEWAY = b"HTTP/1.1 502 Bad Gateway\r\nContent-Length: 0\r\nConnection: close\r\n\r\n"
# A client's broken handshake is for a check to report, and is no fault of the proxy's.
_SILENT = logging.Logger(__name__, logging.CRITICAL)


class Cut(Exception):
    """Raised by a meddler: the frame is lost, and the socket ends with no goodbye."""


class Meddler(Protocol):
    """What stands between a client and the server. It is called from the proxy's threads."""

    def from_client(self, command: Frame) -> list[Frame]:
        """What to send to the server in place of the client's frame."""

    def from_server(self, message: Frame) -> list[Frame]:
        """What to send to the client in place of the server's frame."""

    def turned_away(self) -> None:
        """The client called while the gateway was down."""


@contextmanager
def proxy(gateway: Gateway, meddler: Meddler) -> Iterator[str]:
    """Give the URL at which a client reaches the gateway by way of the meddler."""
    relay = partial(_relay, gateway, meddler)
    with serve(relay, _LOOPBACK, 0, compression=None, logger=_SILENT) as sockets:
        threading.Thread(target=sockets.serve_forever, daemon=True).start()
        with _FrontDoor(gateway, meddler, sockets.socket.getsockname()[1]) as door:
            threading.Thread(target=door.serve_forever, args=[0.02], daemon=True).start()
            try:
                yield f"http://{_LOOPBACK}:{door.server_address[1]}"
            finally:
                door.shutdown()


class _FrontDoor(socketserver.ThreadingTCPServer):
    daemon_threads = True
    request_queue_size = 64

    def __init__(self, gateway: Gateway, meddler: Meddler, relay_port: int) -> None:
        super().__init__((_LOOPBACK, 0), socketserver.BaseRequestHandler)
        self._gateway = gateway
        self._meddler = meddler
        self._relay_port = relay_port

    def finish_request(self, request: Any, client_address: object) -> None:
        with suppress(OSError):
            self._pass_on(request)

    def _pass_on(self, client: socket.socket) -> None:
        start = b""
        while b"\r\n\r\n" not in start:
            if len(start) > _CHUNK or not (data := client.recv(_CHUNK)):
                return
            start += data
        head, _, body = start.partition(b"\r\n\r\n")
        if not self._gateway.up:
            self._meddler.turned_away()
            client.sendall(_BAD_GATEWAY)
            return
        if _UPGRADE.search(head):
            behind = socket.create_connection((_LOOPBACK, self._relay_port))
        else:
            behind = _reach(self._gateway)
            # Allow one request a connection: a later one could open a socket that bypasses the
            # meddler.
            head = _CONNECTION.sub(b"", head) + b"\r\nConnection: close"
        with behind:
            behind.sendall(head + b"\r\n\r\n" + body)
            requests = threading.Thread(target=_pipe, args=[client, behind], daemon=True)
            requests.start()
            _pipe(behind, client)
            requests.join()


def _reach(gateway: Gateway) -> socket.socket:
    return socket.create_connection((_LOOPBACK, urlsplit(gateway.url).port))


def _pipe(source: socket.socket, sink: socket.socket) -> None:
    with suppress(OSError):
        sink.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
        while data := source.recv(_CHUNK):
            sink.sendall(data)
    with suppress(OSError):
        sink.shutdown(socket.SHUT_WR)


def _relay(gateway: Gateway, meddler: Meddler, client: ServerConnection) -> None:
    assert client.request
    uri = f"ws://{_LOOPBACK}{client.request.path}"
    with ExitStack() as stack:
        try:
            line = stack.enter_context(_reach(gateway))
            server = stack.enter_context(connect(uri, sock=line, logger=_SILENT))
        except InvalidStatus:
            client.close(CloseCode.POLICY_VIOLATION, "sockets are at /v1/rooms/{code}/ws")
            return
        except (OSError, WebSocketException):
            _cut(client)
            return
        answers = threading.Thread(
            target=_forward, args=[server, client, meddler.from_server], daemon=True
        )
        answers.start()
        _forward(client, server, meddler.from_client)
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
