"""Polling Redis for deadlines that nobody has met, such as those of a gateway that died.

Each partition is asked when its soonest deadline passes, and otherwise only now and then: a hosted
Redis charges by the command.
"""

import asyncio
import logging
import math
import time
from collections.abc import Awaitable, Callable
from functools import partial

from tripeaks_server.service.background import Background
from tripeaks_server.service.identity.deletions import Deletions
from tripeaks_server.service.leases import Leases
from tripeaks_server.service.ledger.ledger import Ledger
from tripeaks_server.service.rooms.transitions import Transitions
from tripeaks_server.store import keys
from tripeaks_server.store.store import Store

logger = logging.getLogger("tripeaks")

_TICK_S = 0.25
_TICKS_A_TURN = 2
"""With nothing due, one partition is asked this often, so each of the 16 every 8 s."""


class Deadlines:
    def __init__(
        self,
        store: Store,
        transitions: Transitions,
        ledger: Ledger,
        deletions: Deletions,
        leases: Leases,
        background: Background,
    ) -> None:
        self._store = store
        self._transitions = transitions
        self._ledger = ledger
        self._deletions = deletions
        self._leases = leases
        self._background = background
        self._due_at = dict.fromkeys(keys.PARTITIONS, 0.0)
        self._ticks = 0
        self._clock_offset_ms = 0.0
        self._under_way: set[tuple[int, str]] = set()

    def now(self) -> int:
        """Redis's time, estimated between polls. The gateway's own wall clock is never used."""
        return int(time.monotonic() * 1000 + self._clock_offset_ms)

    async def keep_polling(self) -> None:
        while True:
            await asyncio.sleep(_TICK_S)
            await self.poll()

    async def poll(self) -> None:
        now, leased = time.monotonic(), self._leases.take_due()
        asked = leased | {partition for partition, at in self._due_at.items() if at <= now}
        self._ticks += 1
        turn, rest = divmod(self._ticks, _TICKS_A_TURN)
        if rest == 0:
            asked.add(turn % len(keys.PARTITIONS))
        polls = (self._poll(partition, partition in leased) for partition in asked)
        failures = [
            error for error in await asyncio.gather(*polls, return_exceptions=True) if error
        ]
        if failures and self._leases.reaches_redis:
            logger.warning("lost touch with Redis: %s", failures[0].__cause__ or failures[0])
        elif not failures and not self._leases.reaches_redis:
            logger.warning("Redis is back")
        self._leases.note_contact(reaches_redis=not failures)

    async def _poll(self, partition: int, renew: bool) -> None:
        # If this fails, the partition stays due.
        self._due_at[partition] = 0
        overdue = await self._store.deadlines.poll(
            partition, self._store.gateway if renew else None
        )
        wait_s = math.inf if overdue.next_in_ms is None else overdue.next_in_ms / 1000
        self._due_at[partition] = time.monotonic() + wait_s
        self._clock_offset_ms = overdue.now - time.monotonic() * 1000
        if overdue.has_uncounted:
            self._ledger.prompt(partition)
        for code in overdue.rooms:
            self._transitions.prompt(code)
        for player in overdue.deleted_players:
            self._start_once(partition, player, partial(self._deletions.finish, player))
        if self._leases.trusts_lapsed_leases:
            for gateway in overdue.gateways:
                clear_up = partial(self._leases.clear_up_after, partition, gateway)
                self._start_once(partition, gateway, clear_up)

    def _start_once(self, partition: int, whose: str, job: Callable[[], Awaitable[None]]) -> None:
        async def run() -> None:
            try:
                await job()
            finally:
                self._under_way.remove((partition, whose))

        if (partition, whose) not in self._under_way:
            self._under_way.add((partition, whose))
            self._background.start(run())
