"""A network link on loopback that can be far, narrow or cut. It is the fault run's relay."""

import asyncio
import contextlib
import random
import socket
from collections.abc import AsyncIterator
from time import monotonic

from loadtest.faults.relay import LOOPBACK, Relay, Streams

_SEGMENT_BYTES = 1460
_NARROW_BUFFER_BYTES = 16_384
_CHUNK_BYTES = 65_536


class Link:
    """Shapes the replies of a Unix socket or of a port on loopback. Requests pass at once."""

    address: str
    """Where callers connect."""

    def __init__(self, target: str | int, is_narrow: bool) -> None:
        self.delay_s = 0.0
        """Added to each round trip. Replies overlap, as on a long wire."""
        self.jitter_s = 0.0
        """Each reply's delay is up to this much longer or shorter. None overtakes another."""
        self.bytes_a_second: float | None = None
        """For each connection. A link that is to be slowed should be made narrow."""
        self._target, self._is_narrow = target, is_narrow
        self._carriers: set[asyncio.Task[None]] = set()

    async def connect(self) -> Streams:
        if isinstance(self._target, str):
            replies, requests = await asyncio.open_unix_connection(self._target)
        else:
            replies, requests = await self._open_port(self._target)
        shaped = asyncio.StreamReader()
        carrier = asyncio.create_task(self._carry(replies, shaped))
        self._carriers.add(carrier)
        carrier.add_done_callback(self._carriers.remove)
        carrier.add_done_callback(lambda _: shaped.feed_eof())
        return shaped, requests

    def cut(self) -> None:
        """Ends every open connection, with no goodbye."""
        for carrier in self._carriers:
            carrier.cancel()

    async def _open_port(self, port: int) -> Streams:
        if not self._is_narrow:
            return await asyncio.open_connection(LOOPBACK, port)
        # With loopback's own segments and buffers, the kernel would hide megabytes of backlog.
        narrow = socket.socket()
        narrow.setsockopt(socket.IPPROTO_TCP, socket.TCP_MAXSEG, _SEGMENT_BYTES)
        narrow.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, _NARROW_BUFFER_BYTES)
        narrow.connect((LOOPBACK, port))
        return await asyncio.open_connection(sock=narrow, limit=_NARROW_BUFFER_BYTES)

    async def _carry(self, replies: asyncio.StreamReader, shaped: asyncio.StreamReader) -> None:
        under_way: asyncio.Queue[tuple[float, bytes]] = asyncio.Queue()

        async def deliver() -> None:
            while True:
                due_at, data = await under_way.get()
                if (wait_s := due_at - monotonic()) > 0:
                    await asyncio.sleep(wait_s)
                if not data:
                    return
                shaped.feed_data(data)

        async with asyncio.TaskGroup() as tasks:
            tasks.create_task(deliver())
            with contextlib.suppress(OSError):
                async for data in self._paced(replies):
                    delay_s = self.delay_s + random.uniform(-self.jitter_s, self.jitter_s)
                    under_way.put_nowait((monotonic() + delay_s, data))
            under_way.put_nowait((0, b""))

    async def _paced(self, replies: asyncio.StreamReader) -> AsyncIterator[bytes]:
        most = 4 * _SEGMENT_BYTES if self._is_narrow else _CHUNK_BYTES
        while data := await replies.read(most):
            if self.bytes_a_second:
                await asyncio.sleep(len(data) / self.bytes_a_second)
            yield data


@contextlib.asynccontextmanager
async def link_to(target: str | int, *, is_narrow: bool = False) -> AsyncIterator[Link]:
    link = Link(target, is_narrow)
    relay = Relay([link])
    async with relay.listening():
        link.address = f"{LOOPBACK}:{relay.port}"
        try:
            yield link
        finally:
            link.cut()
