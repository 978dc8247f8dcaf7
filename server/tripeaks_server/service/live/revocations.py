"""Closing a token's sockets and REST passes when any gateway revokes or bans it."""

import asyncio
from collections.abc import Callable, Collection

from tripeaks_protocol.errors import CloseCode, ErrorCode
from tripeaks_protocol.refusal import Refusal
from tripeaks_server.service.background import Background, persistently
from tripeaks_server.service.identity.admission import admit
from tripeaks_server.service.live.viewer import Viewer
from tripeaks_server.service.races.passes import Passes
from tripeaks_server.store import keys
from tripeaks_server.store.notices import AddressBanned, TokensRevoked, decode
from tripeaks_server.store.store import Store

ViewersOf = Callable[[Collection[str] | None], list[Viewer]]
"""Gives the sockets that came with a token: of these players, or of all."""


class Revocations:
    """Listens to one partition's revocations."""

    def __init__(
        self,
        partition: int,
        store: Store,
        viewers_of: ViewersOf,
        passes: Passes,
        background: Background,
    ) -> None:
        self._partition = partition
        self._store = store
        self._viewers_of = viewers_of
        self._passes = passes
        self._background = background
        self._broke = asyncio.Event()

    def hear(self, message: str) -> None:
        self._passes.revoke_all()
        notices = decode(message)
        revoked = {notice.player for notice in notices if isinstance(notice, TokensRevoked)}
        if hashes := {notice.hashed for notice in notices if isinstance(notice, AddressBanned)}:
            revoked |= {
                viewer.player
                for viewer in self._viewers_of(None)
                if viewer.player and keys.hash_of_address(viewer.address or "") in hashes
            }
        self._background.start(persistently(lambda: self._check(revoked)))

    def missed(self) -> None:
        self._broke.set()

    async def keep_listening(self) -> None:
        while True:
            await persistently(self._subscribe_and_check_everyone)
            await self._broke.wait()

    async def _subscribe_and_check_everyone(self) -> None:
        # Cleared first, so that a break at any later moment leads to another round.
        self._broke.clear()
        await self._store.subscriber.subscribe(keys.revocations(self._partition), self)
        self._passes.revoke_all()
        holders = {viewer.token_holder for viewer in self._viewers_of(None)}
        await self._check({p for p in holders if keys.partition_of_id(p) == self._partition})

    async def _check(self, players: set[str]) -> None:
        await asyncio.gather(*map(self._check_viewer, self._viewers_of(players)))

    async def _check_viewer(self, viewer: Viewer) -> None:
        try:
            await admit(self._store, viewer.token, viewer.address)
        except Refusal as refusal:
            if refusal.code is ErrorCode.BANNED:
                viewer.close(CloseCode.BANNED, refusal)
            elif refusal.code is ErrorCode.UNAUTHORIZED:
                viewer.close(CloseCode.UNAUTHORIZED)
            else:
                raise
