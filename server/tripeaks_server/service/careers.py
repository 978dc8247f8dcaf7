"""A player's own data: reading it, taking it away, and deleting it."""

import asyncio

from tripeaks_protocol.paging import PageQuery
from tripeaks_protocol.players import Player
from tripeaks_protocol.records import (
    Export,
    ExportedRace,
    History,
    PastRace,
    Records,
    Rival,
    Rivals,
)
from tripeaks_protocol.refusal import Refusal
from tripeaks_server.domain.challenge import DAY_MS
from tripeaks_server.domain.records import Career, Tally
from tripeaks_server.service.bookkeeping import Bookkeeping
from tripeaks_server.service.replays import Replays
from tripeaks_server.store.store import Store


class Careers:
    def __init__(self, store: Store, bookkeeping: Bookkeeping, replays: Replays) -> None:
        self._store = store
        self._bookkeeping = bookkeeping
        self._replays = replays

    async def records(self, player: str) -> Records:
        return Records(records=list((await self._career(player)).records))

    async def history(self, player: str, page: PageQuery) -> History:
        await self._bookkeeping.catch_up()
        races, total = await self._store.ledger.history(player, page)
        return History(races=races, total=total, next_offset=page.next_offset(total))

    async def rivals(self, player: str, page: PageQuery) -> Rivals:
        tallies = list((await self._career(player)).rivals.items())
        rivals = await self._named(dict(tallies[page.offset : page.offset + page.limit]))
        return Rivals(rivals=rivals, total=len(tallies), next_offset=page.next_offset(len(tallies)))

    async def export(self, player: Player) -> Export:
        career = await self._career(player.id)
        history, _ = await self._store.ledger.history(player.id)
        today = await self._store.now() // DAY_MS
        return Export(
            player=player,
            records=list(career.records),
            daily_streaks={game: career.streak_days(game, today) for game in career.dailies},
            rivals=await self._named(dict(career.rivals)),
            races=[await self._exported(past, player.id) for past in history],
        )

    async def delete(self, player: str) -> int:
        """The tokens go last, so that a deletion cut short can be asked for again."""
        await self._bookkeeping.catch_up()
        while not await self._erase(player):
            pass
        return await self._store.players.delete(player)

    async def _erase(self, player: str) -> bool:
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

    async def _career(self, player: str) -> Career:
        await self._bookkeeping.catch_up()
        return await self._store.ledger.career(player)

    async def _named(self, tallies: dict[str, Tally]) -> list[Rival]:
        people = await self._store.players.lookup(tallies)
        return [
            Rival(player=people[rival], wins=tally.wins, losses=tally.losses, ties=tally.ties)
            for rival, tally in tallies.items()
        ]

    async def _exported(self, past: PastRace, player: str) -> ExportedRace:
        try:
            replay = await self._replays.replay(past.race, player)
        except Refusal as refusal:
            if refusal.code.retry:
                raise
            return ExportedRace(**dict(past), deck=None, moves=None)
        moves = next(run.moves for run in replay.runs if run.player == player)
        return ExportedRace(**dict(past), deck=replay.deck, moves=moves)
