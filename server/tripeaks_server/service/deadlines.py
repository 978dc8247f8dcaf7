"""Polling Redis for deadlines that nobody has met, such as those of a gateway that died.

Each partition is asked when its soonest deadline passes, and otherwise only now and then: a hosted
Redis charges by the command.
"""

import asyncio
import logging
import math
import time
from collections.abc import Awaitable, Callable, Collection
from functools import partial

from tripeaks_protocol.errors import ErrorCode
from tripeaks_protocol.refusal import Refusal
from tripeaks_server.domain import seating
from tripeaks_server.service.background import Background
from tripeaks_server.service.clock import Clock
from tripeaks_server.service.deletions import Deletions
from tripeaks_server.service.ledger.ledger import Ledger
from tripeaks_server.service.transitions import Transitions
from tripeaks_server.store import keys
from tripeaks_server.store.store import Store

logger = logging.getLogger("tripeaks")

_TICK_S = 0.25
_TICKS_A_TURN = 2
"""With nothing due, one partition is asked this often, so each of the 16 every 8 s."""
_RENEWALS_A_LEASE = 4


class Deadlines:
    def __init__(
        self,
        store: Store,
        transitions: Transitions,
        ledger: Ledger,
        deletions: Deletions,
        watched_rooms: Collection[str],
        clock: Clock,
        background: Background,
    ) -> None:
        self._store = store
        self._lease_s = store.lifetimes.lease_ms / 1000
        self._transitions = transitions
        self._ledger = ledger
        self._deletions = deletions
        self._watched_rooms = watched_rooms
        self._clock = clock
        self._background = background
        self._due_at = dict.fromkeys(keys.PARTITIONS, 0.0)
        self._ticks = 0
        self._under_way: set[tuple[int, str]] = set()
        self._renewed_at = 0.0
        self._in_touch_since: float | None = time.monotonic()

    @property
    def reaches_redis(self) -> bool:
        return self._in_touch_since is not None

    async def keep_polling(self) -> None:
        while True:
            await asyncio.sleep(_TICK_S)
            await self.poll()

    async def poll(self) -> None:
        now, leased = time.monotonic(), set[int]()
        if now - self._renewed_at >= self._lease_s / _RENEWALS_A_LEASE or not self.reaches_redis:
            self._renewed_at = now
            leased = set(map(keys.partition_of_text, self._watched_rooms))
        asked = leased | {partition for partition, at in self._due_at.items() if at <= now}
        self._ticks += 1
        turn, rest = divmod(self._ticks, _TICKS_A_TURN)
        if rest == 0:
            asked.add(turn % len(keys.PARTITIONS))
        polls = (self._poll(partition, partition in leased) for partition in asked)
        failures = [
            error for error in await asyncio.gather(*polls, return_exceptions=True) if error
        ]
        if failures and self.reaches_redis:
            logger.warning("lost touch with Redis: %s", failures[0].__cause__ or failures[0])
            self._in_touch_since = None
        elif not failures and not self.reaches_redis:
            logger.warning("Redis is back")
            self._in_touch_since = time.monotonic()

    async def _poll(self, partition: int, renew: bool) -> None:
        # If this fails, the partition stays due.
        self._due_at[partition] = 0
        overdue = await self._store.deadlines.poll(
            partition, self._store.gateway if renew else None
        )
        wait_s = math.inf if overdue.next_in_ms is None else overdue.next_in_ms / 1000
        self._due_at[partition] = time.monotonic() + wait_s
        self._clock.observe(overdue.now)
        if overdue.has_uncounted:
            self._ledger.prompt(partition)
        for code in overdue.rooms:
            self._transitions.prompt(code)
        for player in overdue.deleted_players:
            self._start_once(partition, player, partial(self._deletions.finish, player))
        # No gateway could renew its lease during an outage, so give them all time to.
        if self._in_touch_since and time.monotonic() - self._in_touch_since >= self._lease_s:
            for gateway in overdue.gateways:
                self._start_once(partition, gateway, partial(self._bury, partition, gateway))

    def _start_once(self, partition: int, whose: str, job: Callable[[], Awaitable[None]]) -> None:
        async def run() -> None:
            try:
                await job()
            finally:
                self._under_way.remove((partition, whose))

        if (partition, whose) not in self._under_way:
            self._under_way.add((partition, whose))
            self._background.start(run())

    async def _bury(self, partition: int, gateway: str) -> None:
        """Marks the sockets of a gateway whose lease ran out as gone."""
        for code in await self._store.deadlines.rooms_held(partition, gateway):
            try:
                await self._transitions.change(
                    code, lambda room, now: seating.held_by(room, gateway, ())
                )
            except Refusal as refusal:
                if refusal.code is not ErrorCode.ROOM_NOT_FOUND:
                    raise
        await self._store.deadlines.end_lease(partition, gateway)
