"""The asyncio wrapper. Each connection has a task that reads and a task that writes."""

import asyncio
import contextlib
from collections.abc import AsyncIterator, Awaitable, Callable, Generator, Iterator
from functools import cached_property, partial
from typing import Any, Self

import httpx
from websockets.asyncio.client import ClientConnection, connect
from websockets.exceptions import ConnectionClosed, WebSocketException

from tripeaks_client.address import Address
from tripeaks_client.client import BaseClient
from tripeaks_client.connection import BaseConnection, Wait
from tripeaks_client.core import Core
from tripeaks_client.rest import Step
from tripeaks_client.rounds import even_if_unseated, is_hurried, your_status
from tripeaks_client.verbs import Awaiting
from tripeaks_protocol.rooms import FinishedRace


class AsyncConnection(BaseConnection, Awaiting[Wait]):
    """A connection to a room, from `AsyncClient.join` or `spectate`.

    It joins when it is awaited, or entered with `async with`.
    """

    def __init__(
        self,
        address: Address,
        code: str,
        core: Core,
        fetch_races: Callable[[range], Awaitable[list[FinishedRace]]],
    ) -> None:
        super().__init__(address, code, core)
        self._fetch_races = fetch_races
        self._fetcher: asyncio.Task[None] | None = None
        self._socket: ClientConnection | None = None
        self._frames: asyncio.Queue[str] = asyncio.Queue()
        self._task: asyncio.Task[None] | None = None

    async def finished_races(self) -> AsyncIterator[FinishedRace]:
        """Each race of the room's as it finishes, until you close the connection or leave."""
        while race := await self._run(self._next_race_until_closed()):
            yield race

    async def close(self) -> None:
        """End the connection, and keep the seat. Unanswered commands fail with `Closed`."""
        self._end()
        if self._fetcher:
            self._fetcher.cancel()
            await asyncio.wait([self._fetcher])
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
        if not self._fetcher and self._is_behind:
            self._fetcher = asyncio.create_task(self._catch_up(self._core.races.missing))

    async def _catch_up(self, numbers: range) -> None:
        """Fetches missed races in a task of its own, so that a slow answer holds up no move."""
        outcome: list[FinishedRace] | Exception
        try:
            outcome = await self._fetch_races(numbers)
        except Exception as error:
            outcome = error
        with self._using_core():
            self._core.fetched(numbers, outcome)
            self._fetcher = None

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

    async def event_races(self, event: str) -> AsyncIterator[AsyncConnection]:
        """Enter an event, and get your seat in each round that is left, as its board is dealt.

        Play the board inside the loop, which ends once the event's standings are final.
        """
        code, must_hurry = None, is_hurried(await self.get_event(event, limit=1))
        while code := await self.next_heat(event, code):
            with even_if_unseated():
                async with self.join(code) as seat:
                    if await seat.wait_until(partial(your_status, seat)) == "playing":
                        if must_hurry:
                            await self.next_heat(event, code)
                        yield seat
        await self._wait_until_over(event)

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

    def _new_connection(self, code: str, core: Core) -> AsyncConnection:
        return AsyncConnection(self._address, code, core, partial(self._fetch_races, code))

    @cached_property
    def _http(self) -> httpx.AsyncClient:
        return httpx.AsyncClient(**self._address.http_options())

    async def _perform(self, step: Step) -> object:
        if isinstance(step, httpx.Request):
            return await self._http.send(step)
        await asyncio.sleep(step)
        return None
