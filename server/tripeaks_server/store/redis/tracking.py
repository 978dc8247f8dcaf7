"""Hearing from one Redis node which of its keys change."""

import asyncio
from collections import deque
from collections.abc import Callable
from typing import Any

from redis.exceptions import ConnectionError as RedisConnectionError

from tripeaks_server.store.redis.address import Address, Node
from tripeaks_server.store.redis.batching import OnReply, resolving
from tripeaks_server.store.redis.connection import Connection, pack


class Tracker(Connection):
    """Uses Redis's client tracking. After any gap in the news, `catch_up` fails for good."""

    def __init__(self, address: Address, node: Node, on_change: Callable[[str], None]) -> None:
        super().__init__(address, node)
        self._on_change = on_change
        self._unsent: list[bytes] = []
        self._in_flight: deque[OnReply] = deque()

    async def start(self, prefix: str) -> None:
        """Raises one of redis-py's errors if the node does not allow it."""
        # In RESP2 the news would come on a channel, which an access rule may keep from us.
        await self._ask("HELLO", "3")
        await self._ask("CLIENT", "TRACKING", "ON", "BCAST", "PREFIX", prefix)

    async def catch_up(self) -> None:
        """Returns once every write that Redis has answered so far has been told of."""
        await self._ask("PING")

    def _ask(self, *words: str) -> asyncio.Future[Any]:
        if self.broken:
            raise RedisConnectionError(self.why_broken)
        reply = self._loop.create_future()
        self._in_flight.append(resolving(reply))
        self._unsent.append(pack(*words))
        if self._is_open:
            self._on_open()
        return reply

    def _on_open(self) -> None:
        self._write(b"".join(self._unsent))
        self._unsent.clear()

    def _on_reply(self, reply: Any) -> None:
        match reply:
            case ["invalidate", None]:
                self.abandon("a database was flushed")
            case ["invalidate", changed]:
                for key in changed:
                    self._on_change(key)
            case _ if self._in_flight:
                self._in_flight.popleft()(reply)
            case _:
                self.abandon(str(reply))

    def _on_tick(self) -> bool:
        return bool(self._in_flight)

    def _on_break(self, why: str) -> None:
        while self._in_flight:
            self._in_flight.popleft()(RedisConnectionError(why))
