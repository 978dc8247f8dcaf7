"""Handshakes that are nearly as large as a request's head may be."""

import json

from websockets.sync.client import connect

from tripeaks_protocol.errors import ErrorCode

LARGE_HEADS = {
    "cookies": ("", [("Cookie", "a=" + "b" * 9_000)]),
    "one line": ("", [("Cookie", "a=" + "b" * 64_000)]),
    "many lines": ("", [(f"X-{number}", "b" * 55) for number in range(950)]),
    "many hops": ("", [("X-Forwarded-For", "203.0.113.9, " * 10 + "::1")] * 400),
    "query": ("?a=" + "b" * 64_000, []),
}


def opens_a_socket(url, query, headers):
    """Whether the gateway itself is there to read a `join`."""
    address = f"{url.replace('http', 'ws', 1)}/v1/rooms/CCCCCC/ws{query}"
    with connect(address, additional_headers=headers, proxy=None) as socket:
        socket.send(json.dumps({"type": "join", "role": "spectator"}))
        return json.loads(socket.recv(20))["code"] == ErrorCode.ROOM_NOT_FOUND
