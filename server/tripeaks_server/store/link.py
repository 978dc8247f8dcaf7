"""One connection to one Redis node, with group commit."""

import asyncio
from dataclasses import dataclass, field
from typing import Any

import hiredis
from redis.asyncio.connection import AbstractConnection
from redis.exceptions import ConnectionError as RedisConnectionError
from redis.exceptions import RedisError, ResponseError

from tripeaks_server.store.scripts import Script

TIMEOUT_S = 2.0

Value = str | int


def pack(*words: Value) -> bytes:
    packed: bytes = hiredis.pack_command(words)  # type: ignore[arg-type]
    return packed


@dataclass(slots=True)
class Call:
    """A command, or a script's call. Its keys and arguments may grow until it is sent."""

    what: str | Script
    keys: list[str] = field(default_factory=list)
    args: list[Value] = field(default_factory=list)
    sent: bool = False
    with_source: bool = False
    asking: bool = False

    def packed(self) -> bytes:
        self.sent = True
        head: tuple[Value, ...]
        if isinstance(self.what, str):
            head = (self.what,)
        elif self.with_source:
            head = ("EVAL", self.what.source, len(self.keys))
        else:
            head = ("EVALSHA", self.what.sha, len(self.keys))
        command = pack(*head, *self.keys, *self.args)
        return pack("ASKING") + command if self.asking else command


class Link:
    """Keeps one batch in flight, and sends whatever arrived meanwhile as the next.

    So a quiet server answers at once, and a busy one shares each round trip and fsync.
    """

    def __init__(self, connection: AbstractConnection) -> None:
        self._connection = connection
        self._waiting: list[tuple[Call, asyncio.Future[Any]]] = []
        self._sender: asyncio.Task[None] | None = None

    def submit(self, call: Call) -> asyncio.Future[Any]:
        reply = asyncio.get_running_loop().create_future()
        self._waiting.append((call, reply))
        if self._sender is None:
            self._sender = asyncio.create_task(self._send_batches())
        return reply

    async def close(self) -> None:
        if self._sender:
            await asyncio.wait([self._sender])
        await self._connection.disconnect(nowait=True)

    async def _send_batches(self) -> None:
        try:
            while self._waiting:
                batch, self._waiting = self._waiting, []
                try:
                    async with asyncio.timeout(TIMEOUT_S):
                        await self._exchange(batch)
                except (RedisError, OSError) as error:
                    await self._connection.disconnect(nowait=True)
                    self._fail(batch, str(error) or f"no answer within {TIMEOUT_S:g} s")
        finally:
            self._sender = None

    async def _exchange(self, batch: list[tuple[Call, asyncio.Future[Any]]]) -> None:
        connection = self._connection
        await connection.send_packed_command(b"".join([call.packed() for call, _ in batch]), False)
        for call, reply in batch:
            if call.asking:
                await connection.read_response()
            try:
                value = await connection.read_response()
            except ResponseError as error:
                if not reply.done():
                    reply.set_exception(error)
            else:
                if not reply.done():
                    reply.set_result(value)

    def _fail(self, batch: list[tuple[Call, asyncio.Future[Any]]], why: str) -> None:
        # Those still waiting fail too, rather than sit through a second timeout.
        failed, self._waiting = batch + self._waiting, []
        for _, reply in failed:
            if not reply.done():
                reply.set_exception(RedisConnectionError(why))
