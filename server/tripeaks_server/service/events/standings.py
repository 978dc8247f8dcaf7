"""Reading an event. Nothing runs for an event itself: its first reader scores a finished round."""

import asyncio
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from tripeaks_protocol import events
from tripeaks_protocol.paging import PageQuery
from tripeaks_protocol.refusal import Refusal
from tripeaks_server.domain.event import scoring, views
from tripeaks_server.domain.event.event import Event
from tripeaks_server.domain.event.scoring import Total
from tripeaks_server.domain.race.race import Round
from tripeaks_server.service.background import Shared
from tripeaks_server.service.ledger.ledger import Ledger
from tripeaks_server.service.rooms.transitions import Transitions
from tripeaks_server.slices import aside, gathered
from tripeaks_server.store.ledger.events import Loaded
from tripeaks_server.store.store import Store
from tripeaks_server.store.transactions import Transaction, tries

_FIRST_PAGE = PageQuery()


async def load(
    store: Store, event_id: str, change: Transaction | None = None
) -> tuple[Loaded, int]:
    """The event, and the time."""
    loaded, now = await asyncio.gather(store.events.load(event_id, change), store.now())
    if loaded is None:
        raise Refusal("event_not_found", id=event_id)
    return loaded, now


class Standings:
    def __init__(self, store: Store, transitions: Transitions, ledger: Ledger) -> None:
        self._store = store
        self._transitions = transitions
        self._ledger = ledger
        # The whole field asks at once when a round ends, and mostly for the same thing.
        self._shared_view = Shared(self._public_view)
        self._shared_scoring = Shared(self._score)

    async def summary(self, event_id: str) -> events.EventSummary:
        (event, _), _ = await load(self._store, event_id)
        return views.summary(event)

    async def events_of(self, player: str, page: PageQuery) -> events.Events:
        found = sorted(await self._store.events.listed_for(player), key=lambda e: -e.starts_at)
        return events.Events(
            events=list(map(views.summary, found[page.offset : page.offset + page.limit])),
            total=len(found),
            next_offset=page.next_offset(len(found)),
        )

    async def view(
        self, event_id: str, viewer: str | None, page: PageQuery = _FIRST_PAGE
    ) -> events.Event:
        event, shown = await self._shared_view(event_id, page)
        if not (viewer and (near := await self._store.events.near(event, viewer))):
            return shown
        on = next((r for r in event.schedule if r.starts_at <= shown.now < r.ends_at), None)
        room = await self._store.events.heat_of(on, viewer) if on else None
        rows = await self._rows(event, near)
        entry = events.Entry(standing=rows[near.index(viewer)], near=rows, room=room)
        return shown.model_copy(update={"entry": entry})

    async def _public_view(self, event_id: str, page: PageQuery) -> tuple[Event, events.Event]:
        (event, _), now = await load(self._store, event_id)
        if await self._rounds_over(event, now) != event.scored:
            await self._shared_scoring(event_id)
            (event, _), now = await load(self._store, event_id)
        (listed, total), people = await asyncio.gather(
            self._store.events.page(event, page), self._store.players.lookup([event.organiser])
        )
        return event, events.Event(
            **dict(views.summary(event)),
            now=now,
            organiser=views.shown(event, people[event.organiser]),
            schedule=views.schedule(event),
            over=event.scored == len(event.schedule),
            standings=await self._rows(event, listed),
            total=total,
            next_offset=page.next_offset(total),
            entry=None,
        )

    async def _rows(self, event: Event, players: Sequence[str]) -> list[events.EventStanding]:
        rows, people = await asyncio.gather(
            self._store.events.rows(event, players), self._store.players.lookup(players)
        )
        return await gathered(
            views.standing(event, people[p], *row) for p, row in zip(players, rows, strict=True)
        )

    async def _rounds_over(self, event: Event, now: int) -> int:
        over = max(event.scored, sum(each.ends_at <= now for each in event.schedule))
        on = next((each for each in event.schedule[over:] if each.starts_at <= now), None)
        return over + bool(on and await self._store.events.are_all_done(on))

    async def _score(self, event_id: str) -> None:
        """Works the standings out from the rounds' runs, so that no round can count twice."""
        for _ in tries():
            change = self._store.ledger.transaction()
            (event, _), now = await load(self._store, event_id, change)
            over = await self._rounds_over(event, now)
            if over == event.scored:
                return
            for each in event.schedule[event.scored : over]:
                await self._collect_heats(each)
            totals: dict[str, Total] = {}
            for earlier, each in enumerate(event.schedule[:over]):
                field = await self._store.events.field(change, each)
                for player in event.removed:
                    field.pop(player, None)
                totals = await aside(partial(dict, scoring.after_round(totals, field, earlier)))
            await self._store.events.write_totals(change, replace(event, scored=over), totals)
            if await change.commit():
                return

    async def _collect_heats(self, of: Round) -> None:
        """Returns once a round's heats are in the ledger. Reading a room settles its race."""
        done = await self._store.events.heats_done(of)
        codes = [code for code in await self._store.events.heats(of) if code not in done]
        async for _ in self._transitions.find_each(codes):
            pass
        await self._ledger.count_races_of(of.event)
