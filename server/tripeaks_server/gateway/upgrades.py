"""Rewriting the head of a request that offers to change protocols."""

from collections.abc import Sequence

from tripeaks_protocol.server import LOAD_TEST_HEADER

Headers = Sequence[tuple[bytes, bytes]]

# The only headers that a socket is shown. One that is to read another must have it listed here.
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


def head_without_offer(method: bytes, target: bytes, version: str, headers: Headers) -> bytes:
    lines = (b"%b: %b\r\n" % header for header in headers if header[0] != b"upgrade")
    return b"%b %b HTTP/%b\r\n%b\r\n" % (method, target, version.encode(), b"".join(lines))


def handshake_headers(headers: Headers) -> Headers:
    """Few and short, since websockets refuses over 128 lines, or one of over 8 KB.

    A socket also keeps its headers in memory for as long as it is open.
    """
    # Only X-Forwarded-For can rightly be too long, and it is the last entries that are believed.
    kept = {name: _combined(headers, name)[-_LONGEST_VALUE:] for name in _FOR_SOCKETS}
    upgrade = [(b"connection", b"upgrade"), (b"upgrade", b"websocket")]
    return upgrade + [(name, kept[name]) for name in dict(headers) if name in kept]


def _combined(headers: Headers, wanted: bytes) -> bytes:
    return b", ".join(value for name, value in headers if name == wanted)
