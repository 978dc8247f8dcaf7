"""A proxy on loopback that balances connections over upstreams, and can lose their replies."""

import asyncio
import contextlib
from collections import deque
from collections.abc import AsyncIterator, Iterator, Sequence
from typing import Protocol

LOOPBACK = "127.0.0.1"

Streams = tuple[asyncio.StreamReader, asyncio.StreamWriter]

_CHUNK_BYTES = 65_536
_BACKLOG = 4096


class Upstream(Protocol):
    async def connect(self) -> Streams:
        """Opens a connection, or raises OSError while the upstream is down."""


class Relay:
    """Round robin, passing over an upstream that refuses. It has no health checks."""

    port: int

    def __init__(self, upstreams: Sequence[Upstream]) -> None:
        self._upstreams = deque(upstreams)
        self._muted: dict[Upstream, set[asyncio.StreamWriter]] = {}
        """The upstreams whose replies are being dropped, each with the callers who lost one."""
        self._connections: set[asyncio.Task[None]] = set()

    @contextlib.asynccontextmanager
    async def listening(self) -> AsyncIterator[None]:
        server = await asyncio.start_server(self._accept, LOOPBACK, 0, backlog=_BACKLOG)
        self.port = server.sockets[0].getsockname()[1]
        try:
            yield
        finally:
            server.close()
            for connection in self._connections:
                connection.cancel()
            await asyncio.gather(*self._connections, return_exceptions=True)

    @contextlib.contextmanager
    def dropping_replies(self, upstream: Upstream) -> Iterator[None]:
        """Drops an upstream's replies but not its requests. Then cuts the callers who lost one."""
        self._muted[upstream] = set()
        try:
            yield
        finally:
            for caller in self._muted.pop(upstream):
                caller.close()

    def _accept(self, requests: asyncio.StreamReader, caller: asyncio.StreamWriter) -> None:
        connection = asyncio.create_task(self._carry(requests, caller))
        self._connections.add(connection)
        connection.add_done_callback(self._connections.remove)

    async def _carry(self, requests: asyncio.StreamReader, caller: asyncio.StreamWriter) -> None:
        with contextlib.closing(caller), contextlib.suppress(OSError):
            upstream, (replies, callee) = await self._connect()
            with contextlib.closing(callee):
                await asyncio.gather(
                    self._pipe(requests, callee), self._pipe(replies, caller, upstream)
                )

    async def _connect(self) -> tuple[Upstream, Streams]:
        self._upstreams.rotate()
        for upstream in list(self._upstreams):
            with contextlib.suppress(OSError):
                return upstream, await upstream.connect()
        raise ConnectionRefusedError("every upstream is down")

    async def _pipe(
        self,
        source: asyncio.StreamReader,
        sink: asyncio.StreamWriter,
        speaker: Upstream | None = None,
    ) -> None:
        with contextlib.closing(sink), contextlib.suppress(OSError):
            while (data := await source.read(_CHUNK_BYTES)) and not sink.is_closing():
                if speaker and speaker in self._muted:
                    self._muted[speaker].add(sink)
                else:
                    sink.write(data)
                    await sink.drain()
