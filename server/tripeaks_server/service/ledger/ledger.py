"""Counting finished races into records and standings, once each, whichever gateway gets there."""

import asyncio
import contextlib
from collections import defaultdict
from dataclasses import replace
from functools import partial

from tripeaks_protocol.paging import MAX_PAGE_SIZE, PageQuery
from tripeaks_server.domain.challenge import Challenge
from tripeaks_server.domain.finished import Finished, as_ranked
from tripeaks_server.domain.records import Career
from tripeaks_server.service.background import Background
from tripeaks_server.store import keys
from tripeaks_server.store.documents import Unreadable
from tripeaks_server.store.store import Store
from tripeaks_server.store.transaction import Transaction
from tripeaks_server.store.tries import until_done


class Ledger:
    def __init__(self, store: Store, background: Background) -> None:
        self._store = store
        self._background = background
        self._turns: dict[int, asyncio.Lock] = defaultdict(asyncio.Lock)

    def prompt(self, partition: int) -> None:
        """What is missed here is found by the next poll."""
        if not self._turns[partition].locked():
            self._background.start(self._empty_outbox(partition))

    async def catch_up(self) -> None:
        """Call it before reading the ledger, so that a race that has just ended is in it."""
        await asyncio.gather(*map(self._empty_outbox, keys.PARTITIONS))

    async def _empty_outbox(self, partition: int) -> None:
        ledger = self._store.ledger
        if not await ledger.has_uncounted(partition):
            return
        async with self._turns[partition]:
            for finished in await ledger.outbox(partition):
                # A career that a newer release wrote must not hold up the races behind this one.
                with contextlib.suppress(Unreadable):
                    await until_done(partial(self._count, finished))
                    await ledger.clear(partition, finished.race)

    async def _count(self, finished: Finished) -> bool:
        """False if something changed meanwhile."""
        ledger = self._store.ledger
        own = {p: each for p, each in finished.finishers.items() if not keys.is_load_tester(p)}
        if not own:
            return True
        change = ledger.transaction()
        if not await ledger.claim(change, finished.race):
            return True
        challenge, earlier = await self._challenge(change, finished)
        merits = {player: each.merit for player, each in own.items() if not each.cut_short}
        players = list(earlier | own)
        careers = await asyncio.gather(*(ledger.career_to_change(change, p) for p in players))
        for player, career in zip(players, careers, strict=True):
            if career is None:
                # Deleted while the race was on.
                await self._store.races.anonymise(finished.race, player)
                continue
            if player in merits:
                others = {p: merit for p, merit in (earlier | merits).items() if p != player}
                career = career.with_meetings(merits[player], others)
            elif player in earlier:
                career = career.with_meetings(earlier[player], merits)
            if player in own:
                career = await self._with_own_run(change, career, player, finished, challenge)
            ledger.write_career(change, player, career)
        return await change.commit()

    async def _with_own_run(
        self,
        change: Transaction,
        career: Career,
        player: str,
        finished: Finished,
        challenge: Challenge | None,
    ) -> Career:
        """Also adds the run to the history and, if it is an attempt, to the standings."""
        ledger, challenges = self._store.ledger, self._store.challenges
        due = dict.fromkeys(each.challenge for each in career.attempts_to_settle(finished.ended_at))
        career = career.settled(finished.ended_at, await challenges.ranks(player, due))
        if challenge is None:
            ledger.add_to_history(change, player, finished.past_race(player))
            return career.with_race(finished, player)

        entry = finished.entry(player, is_daily=challenge.day is not None)
        rank = replace(
            await challenges.rank(challenge.id, player, entry.merit), listed=entry.listed
        )
        await challenges.enter(change, challenge, player, entry)
        ledger.add_to_history(change, player, as_ranked(finished.past_race(player), rank))
        if challenge.day is not None:
            career = career.with_daily(challenge.settings.game, challenge.day)
        return career.with_attempt(finished, player, challenge, rank)

    async def _challenge(
        self, change: Transaction, finished: Finished
    ) -> tuple[Challenge | None, dict[str, int]]:
        """The race's challenge, and the merits of the friends who have played it already."""
        if finished.challenge is None:
            return None, {}
        challenges = self._store.challenges
        state = await challenges.load(finished.challenge, None, PageQuery(limit=1))
        if state is None or state.challenge.day is not None:
            return (state.challenge if state else None), {}
        await challenges.hold_standings(change, finished.challenge)
        state = (
            await challenges.load(finished.challenge, None, PageQuery(limit=MAX_PAGE_SIZE)) or state
        )
        return state.challenge, {entry.result.player: entry.merit for entry in state.page}
