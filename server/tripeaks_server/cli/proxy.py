"""A TCP proxy that can delay, change and cut what it carries.

`--simulate-latency`, `check-client`, the fault run and the tests each subclass it.
"""

import asyncio
import contextlib
import socket
from collections.abc import AsyncIterator, Iterator
from dataclasses import dataclass
from ssl import SSLContext
from time import monotonic
from typing import Self

from anyio.from_thread import BlockingPortal, start_blocking_portal

LOOPBACK = "127.0.0.1"
WINDOW_BYTES = 256 * 1024
"""With more than this on its way in one direction, the sender has to wait."""

Streams = tuple[asyncio.StreamReader, asyncio.StreamWriter]

_BACKLOG = 4096
_READ_BYTES = 65_536
_MAX_HEAD_BYTES = 128 * 1024
# Roughly what it costs to hold a piece, so that a flood of single bytes fills the window too.
_BYTES_A_PIECE = 256


@dataclass(eq=False)
class Call:
    """One client's connection to the proxy."""

    reader: asyncio.StreamReader
    writer: asyncio.StreamWriter
    first_bytes: bytes = b""
    """What the server is sent before anything else from `reader`."""


class Proxy:
    """Carries each connection to `target`, which is a port on loopback or a Unix socket's path.

    A subclass overrides `connect`, `alter` or `delay_of`. An OSError from one ends the call.
    """

    port: int
    """Where clients connect, once the proxy is listening."""
    portal: BlockingPortal
    """Runs functions in the proxy's thread, inside `in_thread`."""

    def __init__(self, target: int | str = 0) -> None:
        self.target = target
        self.delay_s = 0.0
        """How long bytes are held, in each direction."""
        self.calls: dict[Call, asyncio.Task[None]] = {}

    @property
    def address(self) -> str:
        return f"{LOOPBACK}:{self.port}"

    @property
    def url(self) -> str:
        return f"http://{self.address}"

    async def connect(self, call: Call) -> Streams:
        """Opens the connection to the server for a new call."""
        return await open_streams(self.target)

    async def alter(self, call: Call, data: bytes, is_reply: bool) -> bytes:
        """What to pass on in place of these bytes. Later bytes wait for as long as this takes."""
        return data

    def delay_of(self, call: Call, data: bytes, is_reply: bool) -> float:
        """How long these bytes are on their way, in seconds. They never overtake earlier ones."""
        return self.delay_s

    def cut(self, call: Call) -> None:
        """Ends a connection at both ends, with no goodbye."""
        call.writer.transport.abort()
        if call in self.calls:
            self.calls[call].cancel()

    def cut_all(self) -> None:
        for call in self.calls:
            self.cut(call)

    @contextlib.asynccontextmanager
    async def listening(
        self, listener: socket.socket | None = None, tls: SSLContext | None = None
    ) -> AsyncIterator[Self]:
        """Takes calls on the listener, or else on a free port of loopback."""
        listener = listener or socket.create_server((LOOPBACK, 0))
        self.port = listener.getsockname()[1]
        server = await asyncio.start_server(self._accept, sock=listener, backlog=_BACKLOG, ssl=tls)
        try:
            yield self
        finally:
            server.close()
            self.cut_all()
            await asyncio.gather(*self.calls.values(), return_exceptions=True)

    @contextlib.contextmanager
    def in_thread(self, listener: socket.socket | None = None) -> Iterator[None]:
        """Listens in a thread of its own, for a caller that has no event loop to spare."""
        with (
            start_blocking_portal() as self.portal,
            self.portal.wrap_async_context_manager(self.listening(listener)),
        ):
            yield

    def _accept(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        call = Call(reader, writer)
        self.calls[call] = asyncio.create_task(self._carry(call))
        self.calls[call].add_done_callback(lambda _: self.calls.pop(call))

    async def _carry(self, call: Call) -> None:
        with contextlib.closing(call.writer), contextlib.suppress(OSError):
            client_socket = call.writer.get_extra_info("socket")
            client_socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
            replies, server = await self.connect(call)
            try:
                async with asyncio.TaskGroup() as tasks:
                    requests = tasks.create_task(self._send_requests(call, server))
                    await self._pass_on(call, replies, call.writer, is_reply=True)
                    requests.cancel()
            finally:
                server.transport.abort()

    async def _send_requests(self, call: Call, server: asyncio.StreamWriter) -> None:
        await self._pass_on(call, call.reader, server, is_reply=False)
        # A client that has stopped sending may still be waiting for its answer.
        with contextlib.suppress(OSError):
            if not server.is_closing():
                server.write_eof()

    async def _pass_on(
        self, call: Call, source: asyncio.StreamReader, sink: asyncio.StreamWriter, is_reply: bool
    ) -> None:
        """Returns once all that the source sent has been delivered, or the sink has gone."""
        wire = _Wire(sink)
        first_bytes = b"" if is_reply else call.first_bytes
        try:
            with contextlib.suppress(OSError):
                while data := first_bytes or await source.read(_READ_BYTES):
                    first_bytes = b""
                    if data := await self.alter(call, data, is_reply):
                        await wire.send(data, self.delay_of(call, data, is_reply))
            await wire.flush()
        finally:
            wire.close()


class _Wire:
    """One direction of a call. It delivers each piece in order, once the piece's delay is over."""

    def __init__(self, sink: asyncio.StreamWriter) -> None:
        self._sink = sink
        self._pieces: asyncio.Queue[tuple[float, bytes]] = asyncio.Queue()
        self._bytes_under_way = 0
        self._has_delivered = asyncio.Event()
        self._delivering = asyncio.create_task(self._deliver())

    async def send(self, data: bytes, delay_s: float) -> None:
        if self._sink.is_closing():
            raise ConnectionResetError
        if not delay_s and not self._bytes_under_way:
            await self._write(data)
            return
        self._pieces.put_nowait((monotonic() + delay_s, data))
        self._bytes_under_way += len(data) + _BYTES_A_PIECE
        while self._bytes_under_way > WINDOW_BYTES:
            self._has_delivered.clear()
            await self._has_delivered.wait()

    async def flush(self) -> None:
        await self._pieces.join()

    def close(self) -> None:
        self._delivering.cancel()

    async def _deliver(self) -> None:
        while True:
            due_at, data = await self._pieces.get()
            await asyncio.sleep(due_at - monotonic())
            await self._write(data)
            self._bytes_under_way -= len(data) + _BYTES_A_PIECE
            self._has_delivered.set()
            self._pieces.task_done()

    async def _write(self, data: bytes) -> None:
        with contextlib.suppress(OSError):
            if not self._sink.is_closing():
                self._sink.write(data)
                await self._sink.drain()


async def open_streams(target: int | str) -> Streams:
    """Connects to a port on loopback, or to a Unix socket."""
    if isinstance(target, str):
        return await asyncio.open_unix_connection(target)
    return await asyncio.open_connection(LOOPBACK, target)


@dataclass
class RequestHead:
    """The start of an HTTP request, for a proxy that routes it or edits its headers."""

    request_line: bytes
    headers: list[tuple[bytes, bytes]]
    """Their names are in lower case."""

    @classmethod
    async def read(cls, reader: asyncio.StreamReader) -> "RequestHead":
        """Raises ConnectionError if the head is cut short or is far too long."""
        lines: list[bytes] = []
        size = 0
        with contextlib.suppress(asyncio.IncompleteReadError, asyncio.LimitOverrunError):
            while size < _MAX_HEAD_BYTES:
                line = await reader.readuntil(b"\n")
                size += len(line)
                if line := line.rstrip(b"\r\n"):
                    lines.append(line)
                elif lines:
                    fields = (each.partition(b":") for each in lines[1:])
                    return cls(lines[0], [(name.lower(), value) for name, _, value in fields])
        raise ConnectionAbortedError("the client sent no whole request")

    @property
    def opens_websocket(self) -> bool:
        last = {name: value.lower() for name, value in self.headers}
        return (
            self.request_line.startswith(b"GET ")
            and last.get(b"upgrade", b"").strip() == b"websocket"
            and b"upgrade" in map(bytes.strip, last.get(b"connection", b"").split(b","))
        )

    def as_only_request(self) -> bytes:
        """The head, written so that no later request on its connection gets past unread."""
        closing = [] if self.opens_websocket else [b"connection: close"]
        return b"\r\n".join([self.request_line, *map(b":".join, self.headers), *closing, b"", b""])
