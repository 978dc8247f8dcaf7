"""What an organiser does to an event. Each change is safe to repeat if it is cut short."""

from collections.abc import Callable
from dataclasses import replace

from tripeaks_protocol.events import EventChange, NewEvent
from tripeaks_protocol.players import Player
from tripeaks_protocol.refusal import Refusal
from tripeaks_server.domain.event import event as rules
from tripeaks_server.domain.event import heats
from tripeaks_server.domain.event.event import Event
from tripeaks_server.domain.identity.blocklist import Blocklist
from tripeaks_server.domain.room import seating
from tripeaks_server.service.events.standings import load
from tripeaks_server.service.races.dealer import Dealer
from tripeaks_server.service.rooms.transitions import Transitions, even_if_gone
from tripeaks_server.store import keys
from tripeaks_server.store.store import Store
from tripeaks_server.store.transactions import tries


class Organising:
    def __init__(
        self, store: Store, transitions: Transitions, dealer: Dealer, blocklist: Blocklist
    ) -> None:
        self._store = store
        self._transitions = transitions
        self._dealer = dealer
        self._blocklist = blocklist

    async def create(self, organiser: Player, asked: NewEvent, key: str | None) -> str:
        self._blocklist.check("title", asked.title)
        event = rules.planned(keys.new_id(0), asked, organiser, await self._store.now())
        self._dealer.stock_up(event.setup.settings)
        idempotency_key = keys.digest("create event", organiser.id, key) if key else None
        return await self._store.events.create(event, idempotency_key)

    async def change(self, event_id: str, organiser: str, change: EventChange) -> None:
        self._blocklist.check("title", change.title or "")
        await self._change(event_id, organiser, lambda e, now: rules.changed(e, change, now))

    async def cancel(self, event_id: str, organiser: str) -> None:
        await self._change(event_id, organiser, rules.cancelled)

    async def remove(self, event_id: str, caller: str, player: str) -> None:
        """The organiser removes a player for good. Anybody may withdraw, until the event begins."""
        (event, _), now = await load(self._store, event_id)
        if player == caller:
            await self._withdraw(event, player, now)
            return
        event.require_organiser(caller)
        if not (player in event.removed or await self._store.events.has_entered(event, player)):
            raise Refusal("no_such_entrant", player=player)
        await self._change(event_id, caller, lambda event, _: rules.without(event, player))

    async def close(self, event_id: str) -> None:
        """An operator deletes an event, with the heats that are waiting or racing."""
        (event, _), _ = await load(self._store, event_id)
        for code in await self._heats(event):
            # A heat's code may have turned out to be another room's.
            if (room := await self._transitions.find(code)) and room.origin.round:
                with even_if_gone():
                    await self._transitions.delete(code)
        change = self._store.ledger.transaction()
        self._store.events.delete(change, event)
        await change.commit()

    async def _withdraw(self, event: Event, player: str, now: int) -> None:
        rules.require_not_begun(event, now)
        for first in event.schedule[:1]:
            if code := await self._store.events.heat_of(first, player):
                with even_if_gone():
                    await self._transitions.change(
                        code, lambda room, now: seating.free_seat(room, player, now)
                    )
        change = self._store.ledger.transaction()
        self._store.events.withdraw(change, event, player)
        await change.commit()

    async def _change(
        self, event_id: str, organiser: str, decide: Callable[[Event, int], Event]
    ) -> None:
        for _ in tries():
            change = self._store.ledger.transaction()
            (before, _), now = await load(self._store, event_id, change)
            before.require_organiser(organiser)
            event = replace(decide(before, now), version=before.version + 1)
            self._store.events.save(change, event)
            for player in event.removed[len(before.removed) :]:
                self._store.events.withdraw(change, event, player)
            if await change.commit(before=before.next_countdown_at(now)):
                break
        for code in await self._heats(before):
            with even_if_gone():
                await self._transitions.change(code, lambda r, now: heats.in_step(r, event, now))

    async def _heats(self, event: Event) -> list[str]:
        """The rooms of the rounds that are not scored yet."""
        return [code for each in event.schedule for code in await self._store.events.heats(each)]
