"""A quick race's deal, and the recorded runs and bots that fill its empty places."""

import asyncio
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from random import Random
from statistics import fmean

from tripeaks_protocol.players import Player
from tripeaks_protocol.settings import Strength
from tripeaks_server.domain.career.ratings import Skill
from tripeaks_server.domain.quick import gathering, pool
from tripeaks_server.domain.quick.pool import KeptRun
from tripeaks_server.domain.race.board import Board
from tripeaks_server.domain.race.deal import Deal
from tripeaks_server.domain.race.race import PoolDeal, QuickLineup, RunLog
from tripeaks_server.domain.race.ranking import Merit
from tripeaks_server.domain.room.lineup import Lineup
from tripeaks_server.domain.room.origins import Strangers
from tripeaks_server.domain.room.room import Room
from tripeaks_server.games.catalog import GAMES
from tripeaks_server.service.races.dealer import Dealer
from tripeaks_server.slices import gathered
from tripeaks_server.store import keys
from tripeaks_server.store.keys import new_secret
from tripeaks_server.store.recent import Recent
from tripeaks_server.store.store import Store
from tripeaks_server.store.transactions import until_done

# Players of one strength would otherwise all meet the same few runs.
_MU_SPREAD = 1.0
_SPARE_RUNS = 2
_MOST_MERITS_KEPT = 1000


class QuickLineups:
    def __init__(self, store: Store, dealer: Dealer) -> None:
        self._store = store
        self._dealer = dealer
        self._chance = Random(new_secret())
        self._merits: Recent[tuple[str, Strength], tuple[Merit, ...]] = Recent(_MOST_MERITS_KEPT)
        self._measuring = asyncio.Lock()

    async def line_up(self, room: Room, origin: Strangers) -> Lineup:
        """Safe to repeat: the room gets the same deal again."""
        settings, empty = room.setup.settings, gathering.RACERS - len(room.seats)
        if origin.is_rated:
            claim = f"{room.code} {origin.opened_at}"
            pooled, deal = await until_done(partial(self._claim_a_deal, room, claim))
        else:
            pooled, deal = None, await self._dealer.deal(room.setup)
        mu = Skill().mu
        ghosts: list[tuple[Player, KeptRun, RunLog]] = []
        if pooled and empty:
            mu = await self._strength_of(room)
            ghosts = await self._ghosts(pooled, mu, empty)
        strengths = gathering.bots_near(settings.game, mu, empty - len(ghosts))
        bots = {keys.new_id(0): strength for strength in strengths}
        runs = await self._dealer.bots_runs(room, deal, bots)
        # Every bot of the game rates the racers, even one for which there is no place.
        merits = {
            bot: await self._merits_of(bot, room, pooled, deal)
            for bot in GAMES[settings.game].bots
            if pooled and bot not in strengths
        }
        made_in = {kept.player: kept.race for _, kept, _ in ghosts}
        return Lineup(
            room,
            keys.new_id(keys.partition_of_text(room.code)),
            deal,
            planned_runs=runs | {player.id: run for player, _, run in ghosts},
            ghosts=[player for player, _, _ in ghosts],
            quick=QuickLineup(pooled, bots, made_in, merits),
        )

    async def _merits_of(
        self, bot: Strength, room: Room, pooled: PoolDeal, deal: Deal
    ) -> tuple[Merit, ...]:
        """How a bot does on a deal. It plays once, or a rush of rooms would queue behind it."""
        key = pooled.id, bot
        if merits := self._merits.get(key):
            return merits
        async with self._measuring:
            if not (merits := self._merits.get(key)):
                [run] = (await self._dealer.bots_runs(room, deal, {bot: bot})).values()
                boards = await gathered(run.boards(Board.dealt(room.setup.settings, deal.deck)))
                merits = gathering.merits_reached(run, boards)
                self._merits.put(key, merits)
            return merits

    async def _claim_a_deal(self, room: Room, claim: str) -> tuple[PoolDeal, Deal] | None:
        """Notes that the room's players have seen it. None if that must be tried again."""
        store, settings = self._store, room.setup.settings
        game, change = settings.game, store.ledger.transaction()
        seen = await store.pool.seen_by(change, game, [seat.id for seat in room.seats])
        # After `seen`, so that it lacks no deal that one of them has seen and that is still in it.
        listed, now = await asyncio.gather(store.pool.deals(game), store.now())
        current = [each for each in listed if pool.can_be_dealt(each.deal, settings, now)]
        store.pool.retire(change, game, {each.deal for each in {*listed} - {*current}})
        chosen = pool.choose(current, seen.values(), claim, self._chance)
        cards = await store.pool.cards(chosen) if chosen else None
        if chosen is None or cards is None:
            store.pool.retire(change, game, [chosen] if chosen else pool.to_make_room(current))
            chosen = PoolDeal(keys.new_id(0), now + pool.SECRET_FOR_MS)
            cards = await self._dealer.deal(room.setup)
            store.pool.add(change, game, chosen, cards)
        ids = {each.deal.id for each in listed}
        still_seen = {p: {d: by for d, by in own.items() if d in ids} for p, own in seen.items()}
        store.pool.write_seen(
            change, game, {player: own | {chosen.id: claim} for player, own in still_seen.items()}
        )
        # With a salt of its own, a race's commitment does not tell which races share its deal.
        return (chosen, replace(cards, salt=new_secret())) if await change.commit() else None

    async def _strength_of(self, room: Room) -> float:
        careers = await asyncio.gather(*(self._store.ledger.career(s.id) for s in room.seats))
        return fmean(career.skill(room.setup.settings.game).mu for career in careers)

    async def _ghosts(
        self, deal: PoolDeal, mu: float, wanted: int
    ) -> list[tuple[Player, KeptRun, RunLog]]:
        """Steps over the runs of deleted and banned players, and those whose replays are gone."""
        store = self._store
        near = self._chance.gauss(mu, _MU_SPREAD)
        kept: Sequence[KeptRun] = await store.pool.runs_near(deal, near, wanted + _SPARE_RUNS)
        kept = kept[: wanted + _SPARE_RUNS]
        people, bans, races = await asyncio.gather(
            store.players.existing(run.player for run in kept),
            asyncio.gather(*(store.bans.find(run.player) for run in kept)),
            asyncio.gather(*(store.races.load(run.race, run.player) for run in kept)),
        )
        return [
            (people[run.player], run, state.runs[run.player])
            for run, ban, state in zip(kept, bans, races, strict=True)
            if state and run.player in people and not ban
        ][:wanted]
