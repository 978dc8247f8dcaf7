"""Calls to one Redis node, with group commit."""

import asyncio
from collections import deque
from typing import Any

from redis.exceptions import ConnectionError as RedisConnectionError

from tripeaks_server.store.redis.address import Address, Node
from tripeaks_server.store.redis.calls import RedisCall
from tripeaks_server.store.redis.connection import Connection


class Link(Connection):
    """Keeps one batch in flight, and sends whatever arrived meanwhile as the next.

    So a quiet server answers at once, and a busy one shares each round trip and fsync.
    """

    def __init__(self, address: Address, node: Node) -> None:
        super().__init__(address, node)
        self._waiting: list[tuple[RedisCall, asyncio.Future[Any]]] = []
        self._in_flight: deque[asyncio.Future[Any] | None] = deque()
        """None stands for an ASKING."""

    def submit(self, call: RedisCall) -> asyncio.Future[Any]:
        if not self._waiting and not self._in_flight:
            self._loop.call_soon(self._send_batch)
        self._waiting.append((call, reply := self._loop.create_future()))
        return reply

    def _send_batch(self) -> None:
        if self._in_flight or not self._waiting or not self._is_open:
            return
        batch, self._waiting = self._waiting, []
        for call, reply in batch:
            self._in_flight += (None, reply) if call.asking else (reply,)
        self._write(b"".join([call.packed() for call, _ in batch]))

    def _on_open(self) -> None:
        self._send_batch()

    def _on_reply(self, reply: Any) -> None:
        if not self._in_flight:
            self.abandon(str(reply))
            return
        waiter = self._in_flight.popleft()
        if waiter and not waiter.done():
            if isinstance(reply, Exception):
                waiter.set_exception(reply)
            else:
                waiter.set_result(reply)
        self._send_batch()

    def _on_tick(self) -> bool:
        return bool(self._in_flight or self._waiting)

    def _on_break(self, why: str) -> None:
        # Those still waiting fail too, rather than sit through a second timeout.
        for waiter in [*self._in_flight, *(waiter for _, waiter in self._waiting)]:
            if waiter and not waiter.done():
                waiter.set_exception(RedisConnectionError(why))
