"""Counting finished races, once each, on whichever gateway gets to them first."""

import asyncio
import logging
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial

from tripeaks_protocol.refusal import Refusal
from tripeaks_server.domain.career.finished import Finished
from tripeaks_server.service.background import Background
from tripeaks_server.service.ledger.batch import Batch
from tripeaks_server.service.ledger.consumers import CONSUMERS, REHEARSAL_CONSUMERS
from tripeaks_server.store import keys
from tripeaks_server.store.documents import Unreadable
from tripeaks_server.store.recent import Recent
from tripeaks_server.store.store import Store
from tripeaks_server.store.transactions import until_done

logger = logging.getLogger("tripeaks")

# Redis serves nobody else while it runs a batch's transaction.
_MOST_RACERS_A_BATCH = 64
_PAUSE_AFTER_A_BUG_S = 600


@dataclass(slots=True)
class _Counting:
    """One task's attempt to count some races. Other tasks wait for it, and don't repeat it."""

    is_over: asyncio.Event = field(default_factory=asyncio.Event)
    dealt_with: frozenset[str] = frozenset()
    """The races' ids, unless the try failed."""


class Ledger:
    def __init__(self, store: Store, background: Background) -> None:
        self._store = store
        self._background = background
        self._being_emptied: set[int] = set()
        self._prompted: set[int] = set()
        self._being_counted: dict[str, _Counting] = {}
        """The attempts under way, by race. They only save work: "counted" markers give safety."""
        self._failed_at: Recent[str, float] = Recent(10_000)
        """When each race last met a bug. It stays in its outbox, and is retried now and then."""

    def prompt(self, partition: int) -> None:
        """Counts a partition's outbox in the background. If that fails, the poll asks again."""
        self._prompted.add(partition)
        if partition not in self._being_emptied:
            self._being_emptied.add(partition)
            self._background.start(self._empty_outbox(partition))

    async def count_races_of(self, *ids: str) -> None:
        """Returns once the finished races of these players, challenges or events are in the ledger.

        Call it before a read. It counts nobody else's races, and waits for no outbox to empty.
        """
        await self._count(await self._store.outboxes.races_of(ids))

    async def count_all(self) -> None:
        """Returns once every race that has finished by now is in the ledger."""
        for partition in keys.PARTITIONS:
            await self._count(await self._store.outboxes.races_in(partition))

    async def _empty_outbox(self, partition: int) -> None:
        try:
            while partition in self._prompted:
                self._prompted.remove(partition)
                await self._count(await self._store.outboxes.races_in(partition))
        finally:
            self._being_emptied.remove(partition)

    async def _count(self, races: Sequence[Finished]) -> None:
        for together in _batches([each for each in races if not self._has_just_failed(each)]):
            if left := await self._left_by_others(together):
                await self._count_for_all(left)

    async def _left_by_others(self, races: list[Finished]) -> list[Finished]:
        while counting := next(
            (self._being_counted[r.race] for r in races if r.race in self._being_counted), None
        ):
            await counting.is_over.wait()
            races = [finished for finished in races if finished.race not in counting.dealt_with]
        return races

    async def _count_for_all(self, races: Sequence[Finished]) -> None:
        counting, ids = _Counting(), frozenset(finished.race for finished in races)
        self._being_counted |= dict.fromkeys(ids, counting)
        try:
            await self._count_together(races)
            counting.dealt_with = ids
        finally:
            for race in ids:
                del self._being_counted[race]
            counting.is_over.set()

    async def _count_together(self, races: Sequence[Finished]) -> None:
        try:
            await until_done(partial(self._try_to_count, races))
        except Exception as error:
            if isinstance(error, Refusal) and error.code.retry and type(error) is not Unreadable:
                raise
            # A bug, or a career that a newer release wrote, must hold up only its own race.
            if len(races) > 1:
                for finished in races:
                    await self._count_together([finished])
            elif type(error) is not Unreadable:
                self._failed_at.put(races[0].race, time.monotonic())
                logger.exception("a race can't be counted", extra={"race": races[0].race})
        else:
            await self._store.outboxes.remove(races)

    def _has_just_failed(self, finished: Finished) -> bool:
        failed_at = self._failed_at.get(finished.race)
        return failed_at is not None and time.monotonic() < failed_at + _PAUSE_AFTER_A_BUG_S

    async def _try_to_count(self, races: Sequence[Finished]) -> bool:
        batch = Batch(self._store)
        if not await batch.load(races):
            return True
        for consumer in REHEARSAL_CONSUMERS if races[0].is_rehearsal else CONSUMERS:
            await consumer(batch)
        return await batch.commit()


def _batches(races: Sequence[Finished]) -> Iterator[list[Finished]]:
    """Splits races into batches, in order. An attempt goes alone, as it needs fresh standings."""
    batch: list[Finished] = []
    racers = 0
    for finished in races:
        is_full = racers + len(finished.finishers) > _MOST_RACERS_A_BATCH
        is_unlike = batch and finished.is_rehearsal != batch[-1].is_rehearsal
        if batch and (is_full or is_unlike or finished.challenge or batch[-1].challenge):
            yield batch
            batch, racers = [], 0
        batch.append(finished)
        racers += len(finished.finishers)
    if batch:
        yield batch
