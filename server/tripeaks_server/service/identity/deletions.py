"""Deleting a player, so that nothing of their name is left."""

from functools import partial

from tripeaks_server.service.ledger.ledger import Ledger
from tripeaks_server.service.rooms.rooms import Rooms
from tripeaks_server.store.store import Store
from tripeaks_server.store.transactions import until_done


class Deletions:
    def __init__(self, store: Store, rooms: Rooms, ledger: Ledger) -> None:
        self._store = store
        self._rooms = rooms
        self._ledger = ledger

    async def delete(self, player: str) -> int:
        """Deletes a player, and returns how many tokens that revoked.

        If this is cut short before the tokens go, the player can ask again. After that, a deadline
        has some gateway call `finish`.
        """
        await self._ledger.count_races_of(player)
        await until_done(partial(self._erase_career, player))
        revoked = await self._store.players.delete(player)
        await self._rooms.forget(player)
        return revoked

    async def finish(self, player: str) -> None:
        await self._rooms.forget(player)
        await self._store.deadlines.end_deletion(player)

    async def _erase_career(self, player: str) -> bool:
        ledger = self._store.ledger
        change = ledger.transaction()
        self._store.ratings.erase(change, player)
        now = await self._store.now()
        for event in await self._store.events.listed_for(player):
            # Once an event has started, other people's points may rest on the player's runs.
            if now < event.starts_at:
                self._store.events.withdraw(change, event, player)
        self._store.events.erase_list(change, player)
        async for past in await ledger.history_to_erase(change, player):
            if past.challenge:
                self._store.challenges.withdraw(change, past.challenge, player)
        ledger.erase(change, player)
        return await change.commit()
