"""Rewriting the head of a request that offers to change protocols."""

from tripeaks_protocol.server import LOAD_TEST_HEADER

Headers = list[tuple[bytes, bytes]]

# A socket is shown only these headers of its handshake.
_FOR_SOCKETS = (
    b"host",
    b"origin",
    b"content-length",
    b"transfer-encoding",
    b"sec-websocket-extensions",
    b"sec-websocket-key",
    b"sec-websocket-version",
    b"x-forwarded-for",
    b"x-forwarded-proto",
    LOAD_TEST_HEADER.lower().encode(),
)
_LONGEST_VALUE = 8000


def offers_websocket(method: bytes, headers: Headers) -> bool:
    offers = _combined(headers, b"upgrade").lower().split(b",")
    return method == b"GET" and b"websocket" in map(bytes.strip, offers)


def without_offer(headers: Headers) -> Headers:
    return [(name, value) for name, value in headers if name != b"upgrade"]


def handshake_headers(headers: Headers) -> Headers:
    """The headers that a socket is shown. websockets refuses over 128, or one of over 8 KB.

    A socket also keeps its headers in memory for as long as it is open.
    """
    # Only X-Forwarded-For can rightly be too long, and it is the last entries that are believed.
    kept = {name: _combined(headers, name)[-_LONGEST_VALUE:] for name in _FOR_SOCKETS}
    upgrade = [(b"connection", b"upgrade"), (b"upgrade", b"websocket")]
    return upgrade + [(name, kept[name]) for name in dict(headers) if name in kept]


def _combined(headers: Headers, wanted: bytes) -> bytes:
    return b", ".join(value for name, value in headers if name == wanted)
