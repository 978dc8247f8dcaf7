"""Entering an event, and being seated in its heats."""

import asyncio
from weakref import WeakValueDictionary

from tripeaks_protocol import rooms
from tripeaks_protocol.players import Player
from tripeaks_server.domain.event import heats
from tripeaks_server.domain.event.event import Event
from tripeaks_server.domain.race.deal import Deal
from tripeaks_server.domain.race.race import Round
from tripeaks_server.domain.room import views
from tripeaks_server.domain.room.lineup import Lineup
from tripeaks_server.domain.room.room import Room
from tripeaks_server.service.events.standings import load
from tripeaks_server.service.races.dealer import Dealer
from tripeaks_server.service.rooms.transitions import Transitions
from tripeaks_server.store import keys
from tripeaks_server.store.store import Store
from tripeaks_server.store.transactions import tries, until_done


class Entering:
    def __init__(self, store: Store, transitions: Transitions, dealer: Dealer) -> None:
        self._store = store
        self._transitions = transitions
        self._dealer = dealer
        self._dealing: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()

    async def enter(self, event_id: str, player: Player) -> None:
        async def attempt() -> str | None:
            loaded, now = await load(self._store, event_id)
            of = loaded.event.round_to_enter(player, now)
            return await self._store.events.enter(loaded, of, player.id, seated=False)

        await until_done(attempt)

    async def heat(self, event_id: str, player: Player) -> rooms.Room:
        """The player's room for the next round. Asking again gives the same one until it starts."""
        code = None
        for _ in tries():
            loaded, now = await load(self._store, event_id)
            event, of = loaded.event, loaded.event.round_to_enter(player, now)
            code = await self._store.events.enter(
                loaded, of, player.id, seated=True, refused_by=code
            )
            if code and (room := await self._seat(code, event, of, player)):
                return views.room(room)
        raise AssertionError("`tries` raises once it runs out")

    async def line_up(self, room: Room, of: Round) -> Lineup | Room:
        """A heat's lineup, or the heat as it should be, if it has missed a change to its event."""
        loaded, now = await asyncio.gather(self._store.events.load(of.event), self._store.now())
        if loaded is None:
            return heats.emptied(room, now)
        if (in_step := heats.in_step(room, loaded.event, now)) != room:
            return in_step
        race_id = keys.new_id(keys.partition_of_text(room.code))
        return Lineup(room, race_id, await self._deal(loaded.event, of))

    async def _seat(self, code: str, event: Event, of: Round, player: Player) -> Room | None:
        """Seats the player, and makes the room if they are first. None if they must try another."""
        if await self._transitions.create_at(
            code, lambda now: heats.open_room(code, event, of, player, now)
        ):
            # The deal is drawn ahead of the countdown, since finding one can take seconds.
            await self._deal(event, of)
            # The organiser's latest change may have gone to the heats just before this one existed.
            (event, _), _ = await load(self._store, event.id)
        return await self._transitions.seat(
            code, lambda room, now: heats.in_step(heats.seat(room, of, player, now), event, now)
        )

    async def _deal(self, event: Event, of: Round) -> Deal:
        events = self._store.events
        while not (deal := await events.deal(of)):
            async with self._dealing.setdefault(event.id, asyncio.Lock()):
                if not await events.deal(of):
                    await events.offer_deal(event, of, await self._dealer.deal(event.setup))
        return deal
