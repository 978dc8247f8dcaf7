"""Where a Redis URL points, and how to get in."""

import asyncio
import re
import ssl
from typing import Any, NamedTuple

from redis.asyncio.connection import (
    Connection,
    SSLConnection,
    UnixDomainSocketConnection,
    parse_url,
)

_NETWORK_URL = re.compile(
    r"(?P<head>rediss?://(?:[^/?#\[\]]*@)?)(?P<hosts>[^/?#@]*)(?P<tail>(?:/\d*)?(?:\?[^#@]*)?)",
    re.IGNORECASE,
)
# OpenSSL's codes for what only VERIFY_X509_STRICT objects to, such as a missing key usage.
_STRICT_CHECKS = range(80, 95)


class Node(NamedTuple):
    host: str
    """A host's name or address, or the path of a unix socket, whose port is 0."""
    port: int

    def __str__(self) -> str:
        return f"{self.host}:{self.port}" if self.port else self.host


class Address:
    def __init__(self, url: str) -> None:
        each: list[dict[str, Any]] = [dict(parse_url(one)) for one in _one_a_host(url.strip())]
        self.seeds = [_node_of(options) for options in each]
        """The nodes that the URL names. Of a cluster, any one is enough."""
        # Never connected: redis-py only reads the URL for us, with all its TLS options.
        described = each[0].pop("connection_class", Connection)(**each[0])
        self._tls = _tls_of(described) if isinstance(described, SSLConnection) else None
        self.greeting: list[tuple[str, ...]] = []
        """What a new connection must send first."""
        if described.username or described.password:
            self.greeting.append(
                ("AUTH", described.username or "default", described.password or "")
            )
        if described.db:
            self.greeting.append(("SELECT", str(described.db)))

    async def connect(self, node: Node, protocol: asyncio.Protocol) -> None:
        loop = asyncio.get_running_loop()
        if node.port:
            await loop.create_connection(lambda: protocol, node.host, node.port, ssl=self._tls)
        else:
            await loop.create_unix_connection(lambda: protocol, node.host)


def without_password(url: str) -> str:
    """The URL, fit to be shown. It may be malformed, so this hides too much if in doubt."""
    url = re.sub(r"([?&]\w*password=)[^&]*", r"\1***", url.strip())
    return re.sub(r"^(\w+://)?.*@", r"\1***@", url, flags=re.DOTALL)


def why_untrusted(error: ssl.SSLCertVerificationError) -> str:
    if error.verify_code not in _STRICT_CHECKS:
        return str(error)
    return (
        f"{error}. From Python 3.13, certificates are checked strictly, and one from a plain "
        "`openssl req -x509` fails. Make the authority again with "
        "`-addext keyUsage=critical,keyCertSign`, or add "
        "ssl_exclude_verify_flags=VERIFY_X509_STRICT to the URL's options"
    )


def _one_a_host(url: str) -> list[str]:
    if "sentinel" in url.partition("://")[0].lower() and "://" in url:
        raise ValueError("Sentinel is not supported; name the master itself, with redis://")
    if not url.lower().startswith(("redis://", "rediss://")):
        return [url]
    # redis-py would take part of such a password for the port, and quote it in its error.
    parts = _NETWORK_URL.fullmatch(url)
    if parts is None:
        raise ValueError(
            "expected redis://user:password@host:port/db?option=value, with any of "
            "/ ? # [ ] @ in the password or an option percent-encoded"
        )
    return [parts["head"] + host + parts["tail"] for host in parts["hosts"].split(",")]


def _node_of(options: dict[str, Any]) -> Node:
    if options.get("connection_class") is UnixDomainSocketConnection:
        return Node(options.get("path", ""), 0)
    return Node(options.get("host", "localhost"), options.get("port") or 6379)


def _tls_of(described: SSLConnection) -> ssl.SSLContext:
    try:
        return described.ssl_context.get()
    except OSError as error:
        raise ValueError(f"a certificate or key that it names can't be read: {error}") from None
