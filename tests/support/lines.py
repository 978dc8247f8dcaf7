"""HTTP by hand."""

import contextlib
import http.client
import json
import socket

HEALTH = b"GET /healthz HTTP/1.1\r\nHost: x\r\n\r\n"
UPGRADE = b"Connection: Upgrade\r\nUpgrade: websocket\r\n"
HANDSHAKE = (
    b"GET /v1/rooms/CCCCCC/ws HTTP/1.1\r\nHost: x\r\n%b"
    b"Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\nSec-WebSocket-Version: 13\r\n\r\n" % UPGRADE
)


class Line(contextlib.AbstractContextManager):
    """One connection, on which a test sends what bytes it likes."""

    def __init__(self, gateway):
        self._socket = socket.create_connection(("127.0.0.1", gateway.port), 20)
        self._input = self._socket.makefile("rb")
        self.send = self._socket.sendall

    def __exit__(self, *_):
        self._input.close()
        self._socket.close()

    def answer(self):
        """Its status, and its JSON if it has any."""
        status = int(self._input.readline().split()[1])
        self.headers = http.client.parse_headers(self._input)
        body = self._input.read(int(self.headers.get("content-length", 0)))
        return status, json.loads(body) if "json" in self.headers.get_content_type() else None

    def ask(self, request):
        self.send(request)
        return self.answer()

    def answers_a_ping(self):
        """Once it is a WebSocket."""
        self.send(b"\x89\x84\0\0\0\0ping")
        while opening := self._input.read(2):
            if (opening[0], self._input.read(opening[1])) == (0x8A, b"ping"):
                return True
        return False

    def gets_closed(self):
        return self._input.read() == b""
