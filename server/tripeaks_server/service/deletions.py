"""Deleting a player, so that nothing of their name is left."""

import asyncio
from functools import partial

from tripeaks_protocol.errors import ErrorCode
from tripeaks_protocol.refusal import Refusal
from tripeaks_server.domain import removals
from tripeaks_server.domain.change import Change
from tripeaks_server.domain.room import Room
from tripeaks_server.service.bookkeeping import Bookkeeping
from tripeaks_server.service.transitions import Transitions
from tripeaks_server.store.store import Store
from tripeaks_server.store.tries import until_done


class Deletions:
    def __init__(self, store: Store, transitions: Transitions, bookkeeping: Bookkeeping) -> None:
        self._store = store
        self._transitions = transitions
        self._bookkeeping = bookkeeping

    async def delete(self, player: str) -> int:
        """Returns how many tokens went.

        If it is cut short before they go, the player can ask again. From then on, a deadline has
        some gateway `finish` it.
        """
        await self._bookkeeping.catch_up()
        await until_done(partial(self._erase_career, player))
        revoked = await self._store.players.delete(player)
        await self._leave_rooms(player)
        return revoked

    async def finish(self, player: str) -> None:
        await self._leave_rooms(player)
        await self._store.deadlines.end_deletion(player)

    async def _erase_career(self, player: str) -> bool:
        ledger = self._store.ledger
        change = ledger.transaction()
        races = await ledger.replays_to_erase(change, player)
        await asyncio.gather(*(self._store.races.anonymise(race, player) for race in races))
        history, _ = await ledger.history(player)
        for past in history:
            if past.challenge:
                self._store.challenges.withdraw(change, past.challenge, player)
        ledger.erase(change, player)
        return await change.commit()

    async def _leave_rooms(self, player: str) -> None:
        codes = await self._store.rooms.naming(player)
        await asyncio.gather(*(self._leave_room(code, player) for code in codes))

    async def _leave_room(self, code: str, player: str) -> None:
        try:
            await self._transitions.change(code, partial(self._forget, player))
        except Refusal as refusal:
            if refusal.code is not ErrorCode.ROOM_NOT_FOUND:
                raise

    async def _forget(self, player: str, room: Room, now: int) -> Change:
        state = await self._store.races.load(room.running.id) if room.running else None
        if room.race and not room.running:
            # It may have ended too late for the career to list it.
            await self._store.races.anonymise(room.race.id, player)
        return removals.forget(room, state.race if state else None, player, now)
