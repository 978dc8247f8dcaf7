"""Closing the sockets of tokens that have been revoked, on whichever gateway that happened."""

import asyncio
from collections.abc import Iterable

from tripeaks_protocol.errors import CloseCode
from tripeaks_server.service.audience import Audience
from tripeaks_server.service.background import Background, persistently
from tripeaks_server.service.viewer import Viewer
from tripeaks_server.store import keys
from tripeaks_server.store.events import Event, TokensRevoked
from tripeaks_server.store.store import Store


class Revocations:
    """Listens to one partition's revocations."""

    def __init__(
        self, partition: int, store: Store, audiences: dict[str, Audience], background: Background
    ) -> None:
        self._partition = partition
        self._store = store
        self._audiences = audiences
        self._background = background
        self._is_subscribing = False

    def hear(self, published: Iterable[Event]) -> None:
        revoked = {event.player for event in published if isinstance(event, TokensRevoked)}
        self._background.start(persistently(lambda: self._check(revoked)))

    def missed(self) -> None:
        """Also how it begins."""
        if not self._is_subscribing:
            self._is_subscribing = True
            self._background.start(self._listen())

    async def _listen(self) -> None:
        channel = keys.revocations(self._partition)
        await persistently(lambda: self._store.subscriber.subscribe(channel, self))
        self._is_subscribing = False
        seated = {player for audience in self._audiences.values() for player in audience.players}
        ours = {player for player in seated if keys.partition_of_id(player) == self._partition}
        await persistently(lambda: self._check(ours))

    async def _check(self, players: set[str]) -> None:
        viewers = [
            viewer
            for audience in self._audiences.values()
            for player in players & audience.players.keys()
            for viewer in audience.players[player]
        ]
        await asyncio.gather(*map(self._check_viewer, viewers))

    async def _check_viewer(self, viewer: Viewer) -> None:
        if await self._store.players.find(viewer.token) is None:
            viewer.close(CloseCode.UNAUTHORIZED)
