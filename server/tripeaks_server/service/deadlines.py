"""Polling Redis for deadlines that nobody has met, such as those of a gateway that died."""

import asyncio
import logging
import time
from collections.abc import Collection

from tripeaks_protocol.errors import ErrorCode
from tripeaks_protocol.refusal import Refusal
from tripeaks_server.domain import seating
from tripeaks_server.service.background import Background
from tripeaks_server.service.bookkeeping import Bookkeeping
from tripeaks_server.service.clock import Clock
from tripeaks_server.service.transitions import Transitions
from tripeaks_server.store import keys
from tripeaks_server.store.store import Store

logger = logging.getLogger("tripeaks")

_POLL_EVERY_S = 0.25


class Deadlines:
    def __init__(
        self,
        store: Store,
        transitions: Transitions,
        bookkeeping: Bookkeeping,
        watched_rooms: Collection[str],
        clock: Clock,
        background: Background,
    ) -> None:
        self._store = store
        self._lease_s = store.lifetimes.lease_ms / 1000
        self._transitions = transitions
        self._bookkeeping = bookkeeping
        self._watched_rooms = watched_rooms
        self._clock = clock
        self._background = background
        self._in_touch_since: dict[int, float] = {}
        self._burying: set[tuple[int, str]] = set()
        self._renewed_at = 0.0
        self._was_reachable = True

    async def keep_polling(self) -> None:
        while True:
            await asyncio.sleep(_POLL_EVERY_S)
            await self.poll()

    async def poll(self) -> None:
        leased: set[int] = set()
        if time.monotonic() - self._renewed_at >= self._lease_s / 4:
            self._renewed_at = time.monotonic()
            leased = set(map(keys.partition_of_text, self._watched_rooms))
        polls = (self._poll(partition, partition in leased) for partition in keys.PARTITIONS)
        failures = [
            error for error in await asyncio.gather(*polls, return_exceptions=True) if error
        ]
        if failures and self._was_reachable:
            logger.warning("lost touch with Redis: %s", failures[0].__cause__ or failures[0])
        elif not failures and not self._was_reachable:
            logger.warning("Redis is back")
        self._was_reachable = not failures

    async def _poll(self, partition: int, renew: bool) -> None:
        in_touch_since = self._in_touch_since.pop(partition, time.monotonic())
        overdue = await self._store.deadlines.poll(
            partition, self._store.gateway if renew else None
        )
        self._in_touch_since[partition] = in_touch_since
        self._clock.observe(overdue.now)
        if overdue.bookkeeping:
            self._bookkeeping.prompt(partition)
        for code in overdue.rooms:
            self._transitions.prompt(code)
        # No gateway could renew its lease during an outage, so give them all time to.
        if time.monotonic() - in_touch_since >= self._lease_s:
            for gateway in overdue.gateways:
                if (partition, gateway) not in self._burying:
                    self._burying.add((partition, gateway))
                    self._background.start(self._bury(partition, gateway))

    async def _bury(self, partition: int, gateway: str) -> None:
        """Marks the sockets of a gateway whose lease ran out as gone."""
        try:
            for code in await self._store.deadlines.rooms_held(partition, gateway):
                try:
                    await self._transitions.change(
                        code, lambda room, now: seating.held_by(room, gateway, ())
                    )
                except Refusal as refusal:
                    if refusal.code is not ErrorCode.ROOM_NOT_FOUND:
                        raise
            await self._store.deadlines.end_lease(partition, gateway)
        finally:
            self._burying.remove((partition, gateway))
