"""The rooms that each player has sat in, by when they last did."""

from tripeaks_server.store import keys
from tripeaks_server.store.redis.router import Router
from tripeaks_server.store.transactions import Transaction

_MOST_ROOMS = 100


class VisitStore:
    def __init__(self, router: Router) -> None:
        self._router = router

    async def note(self, player: str, code: str, at: int, lifetime_ms: int) -> None:
        key, change = keys.by_id("rooms", player), Transaction(self._router)
        change.write("ZADD", key, at, code)
        change.write("ZREMRANGEBYRANK", key, 0, -_MOST_ROOMS - 1)
        change.write("PEXPIRE", key, lifetime_ms)
        await change.commit()

    async def latest_first(self, player: str) -> list[str]:
        return list(await self._router.command("ZRANGE", keys.by_id("rooms", player), 0, -1, "REV"))

    async def drop(self, player: str, *codes: str) -> None:
        await self._router.command("ZREM", keys.by_id("rooms", player), *codes)

    async def erase(self, player: str) -> None:
        await self._router.command("DEL", keys.by_id("rooms", player))
