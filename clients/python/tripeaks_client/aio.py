"""The asyncio wrapper. Each connection has a task that reads and a task that writes."""

import asyncio
import contextlib
from collections.abc import Generator, Iterator
from functools import cached_property
from typing import Any, Self

import httpx
from websockets.asyncio.client import ClientConnection, connect
from websockets.exceptions import ConnectionClosed, WebSocketException

from tripeaks_client.address import Address
from tripeaks_client.client import BaseClient
from tripeaks_client.connection import BaseConnection, Wait
from tripeaks_client.core import Core
from tripeaks_client.rest import Step
from tripeaks_client.verbs import Awaiting


class AsyncConnection(BaseConnection, Awaiting[Wait]):
    """A connection to a room, from `AsyncClient.join` or `spectate`.

    It joins when it is awaited, or entered with `async with`.
    """

    def __init__(self, address: Address, code: str, core: Core) -> None:
        super().__init__(address, code, core)
        self._socket: ClientConnection | None = None
        self._frames: asyncio.Queue[str] = asyncio.Queue()
        self._task: asyncio.Task[None] | None = None

    async def close(self) -> None:
        """End the connection, and keep the seat. Unanswered commands fail with `Closed`."""
        self._end()
        if self._task:
            # Closing the socket stops the task. Between two sockets, it is safe to cancel.
            if self._socket:
                await self._socket.close()
            else:
                self._task.cancel()
            await asyncio.wait([self._task])

    def __await__(self) -> Generator[Any, None, Self]:
        return self.__aenter__().__await__()

    async def __aenter__(self) -> Self:
        self._task = self._task or asyncio.create_task(self._stay_connected())
        try:
            await self._run(self._joined())
        except BaseException:
            await self.close()
            raise
        return self

    async def __aexit__(self, *exception: object) -> None:
        await self.close()

    async def _perform(self, step: Wait) -> object:
        async with asyncio.timeout(step.timeout):
            return await asyncio.wrap_future(step.future)

    @contextlib.contextmanager
    def _using_core(self) -> Iterator[None]:
        yield
        if self._socket:
            for frame in self._core.frames_due():
                self._frames.put_nowait(frame)

    async def _stay_connected(self) -> None:
        try:
            while not self._core.error:
                failure = await self._use_one_socket()
                self._socket = None
                await asyncio.sleep(self._socket_lost(failure))
        except Exception as error:
            self._core.end(error)

    async def _use_one_socket(self) -> Exception | None:
        try:
            async with connect(**self._socket_options) as socket:
                self._frames = asyncio.Queue()
                writer = asyncio.create_task(self._write(socket))
                try:
                    await self._read(socket)
                finally:
                    writer.cancel()
        except (OSError, WebSocketException) as error:
            return error
        return None

    async def _read(self, socket: ClientConnection) -> None:
        with self._using_core():
            self._socket = socket
            self._socket_opened()
        while self._core.wants_socket:
            frame = None
            with contextlib.suppress(TimeoutError):
                async with asyncio.timeout(self._core.idle_s()):
                    frame = await socket.recv()
            with self._using_core():
                if frame is not None:
                    self._core.received(frame)

    async def _write(self, socket: ClientConnection) -> None:
        # The reader hears of a closed socket too, and the core then resends.
        with contextlib.suppress(ConnectionClosed):
            while True:
                await socket.send(await self._frames.get())


class AsyncClient(BaseClient[AsyncConnection], Awaiting[Step]):
    """An asyncio client. Use it in an `async with` block, or `close` it."""

    _connection_type = AsyncConnection

    async def close(self) -> None:
        """Close the client and its connections."""
        self._closed = True
        for connection in list(self._connections):
            await connection.close()
        await self._http.aclose()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *exception: object) -> None:
        await self.close()

    @cached_property
    def _http(self) -> httpx.AsyncClient:
        return httpx.AsyncClient(**self._address.http_options())

    async def _perform(self, step: Step) -> object:
        if isinstance(step, httpx.Request):
            return await self._http.send(step)
        await asyncio.sleep(step)
        return None
