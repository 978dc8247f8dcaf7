"""Pub/sub, with a connection to each node. Messages can be lost, so listeners hear of every gap."""

import asyncio
from collections import deque
from typing import Any, Protocol

from tripeaks_protocol.refusal import Refusal
from tripeaks_server.store.redis.address import Node
from tripeaks_server.store.redis.connection import Connection, RedisCall, pack
from tripeaks_server.store.redis.router import Router


class Listener(Protocol):
    def hear(self, message: str) -> None:
        """Must not block: Redis drops a subscriber that falls behind."""

    def missed(self) -> None:
        """The subscription broke. Subscribe again, and then read the state afresh."""


class Subscriber:
    def __init__(self, router: Router) -> None:
        self._router = router
        self._feeds: dict[Node, _Feed] = {}
        router.slots.on_change = self._abandon_strays
        router.on_demotion = self._abandon

    async def subscribe(self, channel: str, listener: Listener) -> None:
        """Returns once Redis has confirmed it. Safe to repeat."""
        feed = self._feed_of(channel)
        if feed is None:
            node = self._router.slots.node_for(channel)
            feed = self._feeds.get(node)
            if feed is None or feed.broken:
                feed = self._feeds[node] = _Feed(self._router, node)
        if not await asyncio.shield(feed.add(channel, listener)):
            self._router.suspect(feed.node)
            raise Refusal("database_away")

    async def hear_all_so_far(self, channel: str) -> None:
        """Returns once all that was published before now has been heard, or reported missed."""
        if feed := self._feed_of(channel):
            await asyncio.shield(feed.probe())

    async def try_out(self, channel: str) -> str | None:
        """Subscribes once, on a connection of its own. Gives the reason if that fails."""
        feed = _Feed(self._router, self._router.slots.node_for(channel))
        try:
            return None if await feed.subscribe(channel) else feed.why_broken
        finally:
            await feed.close()

    def unsubscribe(self, channel: str) -> None:
        for feed in self._feeds.values():
            feed.remove(channel)

    async def close(self) -> None:
        for feed in self._feeds.values():
            feed.listeners.clear()
            await feed.close()

    def _abandon_strays(self) -> None:
        """Drops connections to former masters, which may answer pings yet hear no more news."""
        node_for = self._router.slots.node_for
        for node, feed in list(self._feeds.items()):
            if any(node_for(channel) != node for channel in feed.listeners):
                self._abandon(node)

    def _abandon(self, node: Node) -> None:
        if feed := self._feeds.get(node):
            feed.abandon("its node was replaced")

    def _feed_of(self, channel: str) -> "_Feed | None":
        return next((feed for feed in self._feeds.values() if channel in feed.listeners), None)


class _Feed(Connection):
    """One subscribed connection. Any reply that it does not expect breaks it.

    A master publishes before its replica has the write. So where there is one, news is withheld
    until a later call has been answered, and nobody is shown what a failover could undo.
    """

    def __init__(self, router: Router, node: Node) -> None:
        super().__init__(router.address, node)
        self._router = router
        self._withheld: list[Any] = []
        self.node = node
        self.listeners: dict[str, Listener] = {}
        self._confirmations: dict[str, asyncio.Future[bool]] = {}
        self._expected: deque[tuple[str, str, asyncio.Future[bool]]] = deque()
        self._unsent: list[bytes] = []

    def add(self, channel: str, listener: Listener) -> asyncio.Future[bool]:
        if channel not in self.listeners:
            self._confirmations[channel] = self.subscribe(channel)
        self.listeners[channel] = listener
        return self._confirmations[channel]

    def remove(self, channel: str) -> None:
        if self.listeners.pop(channel, None):
            del self._confirmations[channel]
            self._ask("sunsubscribe", channel, "sunsubscribe")

    def subscribe(self, channel: str) -> asyncio.Future[bool]:
        return self._ask("ssubscribe", channel, "ssubscribe")

    def probe(self) -> asyncio.Future[bool]:
        return self._ask("ping", "probe", "pong")

    def _ask(self, command: str, argument: str, answer: str) -> asyncio.Future[bool]:
        if not self._unsent:
            self._loop.call_soon(self._send)
        self._unsent.append(pack(command, argument))
        self._expected.append((answer, argument, confirmation := self._loop.create_future()))
        return confirmation

    def _send(self) -> None:
        if self._unsent and self._is_open:
            self._write(b"".join(self._unsent))
            self._unsent.clear()

    def _on_open(self) -> None:
        self._send()

    def _on_reply(self, reply: Any) -> None:
        if self._withheld:
            self._withheld.append(reply)
        elif self.node in self._router.replicas.expected and _is_news(reply):
            self._withheld.append(reply)
            self._loop.call_soon(self._confirm_withheld)
        else:
            self._take(reply)

    def _confirm_withheld(self) -> None:
        count = len(self._withheld)

        def release(answer: Any) -> None:
            if isinstance(answer, Exception):
                self.abandon("its news was not confirmed")
            confirmed, self._withheld = self._withheld[:count], self._withheld[count:]
            for reply in confirmed:
                if not self.broken:
                    self._take(reply)
            if self._withheld and not self.broken:
                self._confirm_withheld()

        self._router.send(RedisCall("PING"), release, self.node)

    def _take(self, reply: Any) -> None:
        if isinstance(reply, Exception):
            self.abandon(f"it answered: {reply}")
            return
        # Outside subscriber mode, PING answers with its bare argument.
        kind, subject, *rest = reply if isinstance(reply, list) else ("pong", reply)
        if kind == "smessage":
            if listener := self.listeners.get(subject):
                listener.hear(rest[0])
        elif self._expected and self._expected[0][:2] == (kind, subject):
            self._expected.popleft()[2].set_result(True)
        else:
            # A slot that moves away unsubscribes us, and nothing else tells of it.
            self.abandon(f"unrequested {kind}")

    def _on_tick(self) -> bool:
        # A dead connection is as silent as an idle one.
        if not self._expected:
            self.probe()
        return True

    def _on_break(self, why: str) -> None:
        for _, _, confirmation in self._expected:
            confirmation.set_result(False)
        listeners, self.listeners = self.listeners, {}
        for listener in listeners.values():
            listener.missed()


def _is_news(reply: Any) -> bool:
    return isinstance(reply, list) and reply[0] == "smessage"
