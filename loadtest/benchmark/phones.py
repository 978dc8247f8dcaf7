"""A client that waits for its answers, and joins again when it is cut off."""

import asyncio
import contextlib
import itertools
import json
from collections.abc import AsyncIterator, Iterable
from time import monotonic
from typing import Any

from click import ClickException
from websockets.asyncio.client import ClientConnection, connect
from websockets.exceptions import ConnectionClosed

from loadtest.benchmark.driver import Entrance

MOVES_A_SOCKET = 350
"""So many moves fit in one socket's burst of commands. A longer run uses more sockets."""
_PATIENCE_S = 60
_REJOIN_AFTER_S = 0.2


class Phone:
    def __init__(self, entrance: Entrance) -> None:
        self.race = ""
        self.dealt_at = 0.0
        self.is_dealt = asyncio.Event()
        """Set when the board of a new race comes."""
        self.has_results = asyncio.Event()
        self.has_joined = asyncio.Event()
        self._entrance = entrance
        self._ids = itertools.count(1)
        self._answers: dict[int, asyncio.Future[Any]] = {}
        self._socket: ClientConnection

    async def send(self, kind: str, **fields: object) -> asyncio.Future[Any]:
        """Gives the answer to come. It never does if the socket is cut off first."""
        number = next(self._ids)
        answer = self._answers[number] = asyncio.get_running_loop().create_future()
        with contextlib.suppress(ConnectionClosed):
            await self._socket.send(json.dumps({"type": kind, "id": number, **fields}))
        return answer

    async def do(self, kind: str, **fields: object) -> None:
        """Waits for the ack, and raises ClickException on a refusal."""
        answer = await asyncio.wait_for(await self.send(kind, **fields), _PATIENCE_S)
        if answer["type"] == "error":
            raise ClickException(f"{kind} was refused: {answer['message']}")

    async def stay_connected(self) -> None:
        while True:
            self._socket = await connect(
                self._entrance.url,
                additional_headers=self._entrance.headers,
                compression=None,
                open_timeout=_PATIENCE_S,
                ping_interval=None,
                proxy=None,
            )
            try:
                await self._socket.send(self._entrance.join or b"", text=True)
                while True:
                    self._hear(await self._socket.recv(decode=False))
            except ConnectionClosed:
                await asyncio.sleep(_REJOIN_AFTER_S)
            finally:
                self._socket.transport.abort()

    def _hear(self, frame: bytes) -> None:
        if frame.startswith(b'{"type":"room"'):
            # Parsing these for 64 phones would make the driver the slowest link.
            if b'"phase":"results"' in frame:
                self.has_results.set()
            return
        message = json.loads(frame)
        if message["type"] == "snapshot":
            self.has_joined.set()
        if (board := message.get("board")) and board["race"] != self.race:
            self.race, self.dealt_at = board["race"], monotonic()
            self.is_dealt.set()
        if (answer := self._answers.pop(message.get("id"), None)) and not answer.done():
            answer.set_result(message)


async def all_set(events: Iterable[asyncio.Event]) -> None:
    async with asyncio.timeout(_PATIENCE_S):
        for event in events:
            await event.wait()


@contextlib.asynccontextmanager
async def connected(*phones: Phone) -> AsyncIterator[None]:
    tasks = []
    try:
        for phone in phones:
            tasks.append(asyncio.create_task(phone.stay_connected()))
            await all_set([phone.has_joined])
        yield
    finally:
        for task in tasks:
            task.cancel()
        for outcome in await asyncio.gather(*tasks, return_exceptions=True):
            if isinstance(outcome, Exception):
                raise outcome
