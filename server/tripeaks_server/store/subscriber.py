"""Pub/sub: one connection a node. It is only a hint, so every gap in it is reported."""

import asyncio
import contextlib
from collections import deque
from typing import Protocol

from redis.asyncio.connection import AbstractConnection
from redis.exceptions import RedisError

from tripeaks_server.store import events
from tripeaks_server.store.address import Node
from tripeaks_server.store.link import TIMEOUT_S, pack
from tripeaks_server.store.router import Router, unavailable

_PROBE_EVERY_S = 1.0


class Listener(Protocol):
    def hear(self, published: list[events.Event]) -> None:
        """Must not block: Redis drops a subscriber that falls behind."""

    def missed(self) -> None:
        """The subscription broke. Subscribe again, and then read the state afresh."""


class Subscriber:
    def __init__(self, router: Router) -> None:
        self._router = router
        self._feeds: dict[Node, _Feed] = {}

    async def subscribe(self, channel: str, listener: Listener) -> None:
        """Returns once Redis has confirmed it. Safe to repeat."""
        feed = self._feed_of(channel)
        if feed is None:
            node = self._router.node_for(channel)
            feed = self._feeds.get(node)
            if feed is None or feed.broken:
                feed = self._feeds[node] = _Feed(self._router.address.connection(node))
        if not await asyncio.shield(feed.add(channel, listener)):
            self._router.suspect_slots()
            raise unavailable()

    async def catch_up(self, channel: str) -> None:
        """Returns once all that was published before now has been heard, or reported missed."""
        if feed := self._feed_of(channel):
            await asyncio.shield(feed.probe())

    def unsubscribe(self, channel: str) -> None:
        for feed in self._feeds.values():
            feed.remove(channel)

    async def close(self) -> None:
        for feed in self._feeds.values():
            await feed.close()

    def _feed_of(self, channel: str) -> "_Feed | None":
        return next((feed for feed in self._feeds.values() if channel in feed.listeners), None)


class _Feed:
    """One subscribed connection. Any surprise breaks it for good, and a new one replaces it."""

    def __init__(self, connection: AbstractConnection) -> None:
        self.listeners: dict[str, Listener] = {}
        self.broken = False
        self._connection = connection
        self._confirmations: dict[str, asyncio.Future[bool]] = {}
        self._expected: deque[tuple[str, str, asyncio.Future[bool]]] = deque()
        self._outgoing: asyncio.Queue[bytes] = asyncio.Queue()
        self._task = asyncio.create_task(self._run())

    def add(self, channel: str, listener: Listener) -> asyncio.Future[bool]:
        if channel not in self.listeners:
            self._confirmations[channel] = self._ask("ssubscribe", channel, "ssubscribe")
        self.listeners[channel] = listener
        return self._confirmations[channel]

    def remove(self, channel: str) -> None:
        if self.listeners.pop(channel, None):
            del self._confirmations[channel]
            self._ask("sunsubscribe", channel, "sunsubscribe")

    def probe(self) -> asyncio.Future[bool]:
        return self._ask("ping", "probe", "pong")

    async def close(self) -> None:
        self.listeners.clear()
        self._task.cancel()
        await asyncio.wait([self._task])

    def _ask(self, command: str, argument: str, answer: str) -> asyncio.Future[bool]:
        confirmation = asyncio.get_running_loop().create_future()
        self._expected.append((answer, argument, confirmation))
        self._outgoing.put_nowait(pack(command, argument))
        return confirmation

    async def _run(self) -> None:
        try:
            async with asyncio.timeout(TIMEOUT_S):
                await self._connection.connect_check_health(check_health=False)
            async with asyncio.TaskGroup() as tasks:
                for job in (self._read, self._write, self._keep_probing):
                    tasks.create_task(job())
        except* (RedisError, OSError):
            pass
        finally:
            self._break()
            with contextlib.suppress(RedisError):
                await self._connection.disconnect(nowait=True)

    async def _read(self) -> None:
        while True:
            reply = await self._connection.read_response()
            # Outside subscriber mode, PING answers with its bare argument.
            kind, subject, *rest = reply if isinstance(reply, list) else ("pong", reply)
            if kind == "smessage":
                if listener := self.listeners.get(subject):
                    listener.hear(events.decode(rest[0]))
            elif self._expected and self._expected[0][:2] == (kind, subject):
                self._expected.popleft()[2].set_result(True)
            else:
                # A slot that moves away unsubscribes us, and nothing else tells of it.
                raise ConnectionError(f"unrequested {kind}")

    async def _write(self) -> None:
        while True:
            command = await self._outgoing.get()
            if not self._connection.is_connected:
                raise ConnectionError("closed")
            await self._connection.send_packed_command(command, False)

    async def _keep_probing(self) -> None:
        while True:
            await asyncio.wait_for(asyncio.shield(self.probe()), TIMEOUT_S)
            await asyncio.sleep(_PROBE_EVERY_S)

    def _break(self) -> None:
        self.broken = True
        for _, _, confirmation in self._expected:
            confirmation.set_result(False)
        listeners, self.listeners = self.listeners, {}
        for listener in listeners.values():
            listener.missed()
