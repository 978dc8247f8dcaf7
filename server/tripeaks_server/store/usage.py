"""What each address and player has used, as all gateways see it. Keys hold only a hash of them."""

import asyncio

from tripeaks_server.domain.challenge import DAY_MS
from tripeaks_server.store import keys
from tripeaks_server.store.lifetimes import Lifetimes
from tripeaks_server.store.redis.router import Router
from tripeaks_server.store.scripts import load_lua
from tripeaks_server.store.transaction import Transaction

# Racers must be able to come back to a full Redis.
_SPEND = load_lua("spend_allowance", "allow-oom")
_COUNT = load_lua("count_sockets", "allow-oom")


class UsageStore:
    def __init__(self, router: Router, lifetimes: Lifetimes, gateway: str) -> None:
        self._lease_ms = lifetimes.lease_ms
        self._router = router
        self._gateway = gateway

    async def spend(self, what: str, who: str, size_ms: int, needed_ms: int, taken_ms: int) -> int:
        """Amounts are the time that they take to come back. Gives 0, or how long to wait."""
        bucket = _key("allowance", what, who)
        return int(await self._router.run(_SPEND, [bucket], size_ms, needed_ms, taken_ms))

    async def count_sockets(self, who: str, here: int) -> dict[str, int]:
        """Stores this gateway's count, and gives every gateway's, dead ones included."""
        flat = await self._router.run(_COUNT, [_key("sockets", who)], self._gateway, here, DAY_MS)
        return dict(zip(flat[::2], map(int, flat[1::2]), strict=True))

    async def without_the_dead(self, who: str, counts: dict[str, int]) -> dict[str, int]:
        others = [gateway for gateway in counts if gateway != self._gateway]
        signs = (self._router.command("EXISTS", _key("alive", gateway)) for gateway in others)
        dead = [g for g, sign in zip(others, await asyncio.gather(*signs), strict=True) if not sign]
        if dead:
            await self._router.command("HDEL", _key("sockets", who), *dead)
        return {gateway: count for gateway, count in counts.items() if gateway not in dead}

    async def show_signs_of_life(self) -> None:
        change = Transaction(self._router)
        change.write("SET", _key("alive", self._gateway), "", "PX", self._lease_ms)
        await change.commit()


def _key(kind: str, *names: str) -> str:
    digest = keys.digest(*names)[:32]
    return keys.in_partition(keys.partition_of_id(digest), f"{kind}:{digest}")
