"""Turning a Redis URL into connections."""

import re
from typing import Any

from redis.asyncio.connection import AbstractConnection, Connection, parse_url
from redis.asyncio.retry import Retry
from redis.backoff import NoBackoff

Node = tuple[str, int] | None
"""A cluster node's host and port; None is the node that the URL names."""


class Address:
    def __init__(self, url: str) -> None:
        self._options: dict[str, Any] = dict(parse_url(url.strip()))
        self._class: type[AbstractConnection] = self._options.pop("connection_class", Connection)
        self.host: str = self._options.get("host", "localhost")

    def connection(self, node: Node) -> AbstractConnection:
        options: dict[str, Any] = self._options | {
            "protocol": 2,
            "decode_responses": True,
            # Callers set their own deadlines, and a retry here could run a write twice.
            "socket_timeout": None,
            "retry": Retry(NoBackoff(), 0),
        }
        if node:
            options["host"], options["port"] = node
        return self._class(**options)


def without_password(url: str) -> str:
    return re.sub(r"(?<=password=)[^&]*", "***", re.sub(r"(^|(?<=://))[^/]*@", "***@", url))
