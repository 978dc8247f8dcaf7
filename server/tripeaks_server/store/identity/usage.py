"""How much of each limit an address or a player has used. Keys name them only by a hash."""

import asyncio
from dataclasses import dataclass

from tripeaks_server.domain.challenge.challenge import DAY_MS
from tripeaks_server.store import keys
from tripeaks_server.store.lifetimes import ADDRESS_MS, Lifetimes
from tripeaks_server.store.lua import load_lua
from tripeaks_server.store.redis.router import Router
from tripeaks_server.store.room.deadlines import lease_of

# Racers must be able to come back to a full Redis.
_SPEND = load_lua("spend_allowance", "allow-oom")
_COUNT = load_lua("count_sockets", "allow-oom")
_COUNT_STORED = load_lua("count_stored", "allow-oom")


@dataclass(frozen=True, slots=True)
class Fill:
    """How near one Redis is to its `maxmemory`, in bytes."""

    used: int
    most: int

    @property
    def free(self) -> int:
        return max(0, self.most - self.used)

    @property
    def percent(self) -> int:
        return 100 * self.used // self.most


class UsageStore:
    def __init__(self, router: Router, lifetimes: Lifetimes, gateway: str) -> None:
        self._lease_ms = lifetimes.lease_ms
        self._router = router
        self._gateway = gateway

    async def spend(self, what: str, who: str, size_ms: int, needed_ms: int, taken_ms: int) -> int:
        """Spends from an allowance, measured in time to refill. Gives 0, or how long to wait."""
        bucket = _key("allowance", what, who)
        return int(await self._router.run(_SPEND, [bucket], size_ms, needed_ms, taken_ms))

    async def count_sockets(self, who: str, here: int) -> int:
        """Stores how many sockets `who` has on this gateway, and gives their total on all.

        The count stands for as long as this gateway's lease in `partition_of_sockets` does.
        """
        touched = [_key("sockets", who), keys.deadlines(partition_of_sockets(who))]
        arguments = lease_of(self._gateway), here, self._lease_ms, DAY_MS
        return int(await self._router.run(_COUNT, touched, *arguments))

    def count_stored(self, hashed_address: str, added: int) -> asyncio.Future[int]:
        """Adds to the bytes that an address has stored lately, and gives the total."""
        count = keys.by_id("stored", hashed_address)
        return self._router.run(_COUNT_STORED, [count], added, ADDRESS_MS)

    async def fill(self) -> Fill | None:
        """How full the fullest master is. None if no master has a `maxmemory`."""
        fills = [
            # Redis does not count the buffers for its file and its replicas towards `maxmemory`.
            Fill(int(info["used_memory"]) - int(info.get("mem_not_counted_for_evict", 0)), most)
            for info in await self._router.info_of_masters()
            if (most := int(info.get("maxmemory", 0)))
        ]
        return max(fills, key=lambda fill: fill.percent, default=None)


def partition_of_sockets(who: str) -> int:
    return keys.partition_of_id(keys.digest(who))


def _key(kind: str, *names: str) -> str:
    digest = keys.digest(*names)[:32]
    return keys.in_partition(keys.partition_of_id(digest), f"{kind}:{digest}")
