"""The store: one object with a part for each kind of data, and the checks made on opening it."""

import asyncio
import contextlib
import secrets
from collections.abc import AsyncIterator
from dataclasses import dataclass

from redis.exceptions import RedisError

from tripeaks_server.store import keys, redis_checks
from tripeaks_server.store.gateway_settings import GatewaySettingsStore
from tripeaks_server.store.identity.bans import BanStore
from tripeaks_server.store.identity.players import PlayerStore
from tripeaks_server.store.identity.recovery import RecoveryStore
from tripeaks_server.store.identity.transfers import TransferStore
from tripeaks_server.store.identity.usage import UsageStore
from tripeaks_server.store.ledger.careers import LedgerStore
from tripeaks_server.store.ledger.challenges import ChallengeStore
from tripeaks_server.store.ledger.events import EventStore
from tripeaks_server.store.ledger.outboxes import OutboxStore
from tripeaks_server.store.ledger.pool import PoolStore
from tripeaks_server.store.ledger.ratings import RatingStore
from tripeaks_server.store.lifetimes import Lifetimes
from tripeaks_server.store.lua import NOW
from tripeaks_server.store.migration import bring_up_to_date
from tripeaks_server.store.race.boards import KnownBoards
from tripeaks_server.store.race.moves import MoveStore
from tripeaks_server.store.race.races import RaceStore
from tripeaks_server.store.race.stock import StockStore
from tripeaks_server.store.redis.connection import NO_ANSWER, RedisCall
from tripeaks_server.store.redis.router import Router
from tripeaks_server.store.redis.subscriber import Subscriber
from tripeaks_server.store.redis_checks import StoreError
from tripeaks_server.store.room.deadlines import DeadlineStore
from tripeaks_server.store.room.rooms import RoomStore
from tripeaks_server.store.room.tables import TableStore
from tripeaks_server.store.room.visits import VisitStore

__all__ = ["RedisError", "Store", "StoreError", "open_store"]

_TRIES_TO_OPEN = 3


@dataclass(frozen=True, slots=True)
class Size:
    """The totals over all of Redis's masters."""

    used_bytes: int
    max_bytes: int | None
    keys: int
    cpu_s: float
    """The CPU time that they have used since they started."""


class Store:
    def __init__(self, router: Router, lifetimes: Lifetimes) -> None:
        self._router = router
        self.failover_risks: list[str] = []
        self.is_cluster = router.is_cluster
        self.lifetimes = lifetimes
        self.gateway = secrets.token_hex(6)
        """This process's name in seats and leases. A restart gets a new one."""
        self.boards = KnownBoards()
        self.players = PlayerStore(router, lifetimes)
        self.rooms = RoomStore(router, lifetimes, self.gateway, self.boards)
        self.tables = TableStore(router, lifetimes, self.rooms)
        self.visits = VisitStore(router)
        self.races = RaceStore(router, self.boards)
        self.moves = MoveStore(router, self.boards)
        self.challenges = ChallengeStore(router, lifetimes)
        self.events = EventStore(router, lifetimes)
        self.ledger = LedgerStore(router, lifetimes)
        self.pool = PoolStore(router)
        self.ratings = RatingStore(router, lifetimes)
        self.outboxes = OutboxStore(router)
        self.transfers = TransferStore(router)
        self.recovery = RecoveryStore(router)
        self.bans = BanStore(router)
        self.gateway_settings = GatewaySettingsStore(router)
        self.stock = StockStore(router)
        self.usage = UsageStore(router, lifetimes, self.gateway)
        self.deadlines = DeadlineStore(router, lifetimes)
        self.subscriber = Subscriber(router)

    async def now(self) -> int:
        """The time on the Redis node that holds the ledger, by whose clock challenges close."""
        return int(await self._router.run(NOW, [keys.FORMAT_KEY]))

    async def size(self) -> Size:
        infos, masters = await self._router.info_of_masters(), self._router.slots.masters
        counts = await asyncio.gather(*(self._router.ask(RedisCall("DBSIZE"), m) for m in masters))
        limits = [int(info.get("maxmemory", 0)) for info in infos]
        used = sum(int(info.get("used_memory", 0)) for info in infos)
        cpu_s = sum(
            float(info.get(f"used_cpu_{by}", 0)) for info in infos for by in ("sys", "user")
        )
        return Size(used, sum(limits) if all(limits) else None, sum(counts), cpu_s)

    async def risks(self) -> list[str]:
        """How this Redis could lose what was acked, in sentences with the cause and the remedy."""
        return [*await redis_checks.risks_of_a_crash(self._router), *self.failover_risks]

    async def check(self) -> None:
        """Refuses as unavailable unless every partition answers."""
        probes = (self._router.command("EXISTS", keys.deadlines(p)) for p in keys.PARTITIONS)
        await asyncio.gather(*probes)


@contextlib.asynccontextmanager
async def open_store(
    url: str, lifetimes: Lifetimes, *, replica_wait: bool = True
) -> AsyncIterator[Store]:
    """Opens the store. It tries again only if Redis did not answer, since it may just be busy."""
    async with contextlib.AsyncExitStack() as stack:
        for tries_left in reversed(range(_TRIES_TO_OPEN)):
            try:
                store = await stack.enter_async_context(_open_once(url, lifetimes, replica_wait))
                break
            except StoreError as error:
                if not (tries_left and str(error).endswith(NO_ANSWER)):
                    raise
        yield store


@contextlib.asynccontextmanager
async def _open_once(url: str, lifetimes: Lifetimes, replica_wait: bool) -> AsyncIterator[Store]:
    async with contextlib.AsyncExitStack() as stack:
        with redis_checks.explaining_failure(url):
            router, _ = await redis_checks.connect(url, stack)
            await redis_checks.check_commands(router)
            store = Store(router, lifetimes)
            stack.push_async_callback(store.subscriber.close)
            if why_not := await store.subscriber.try_out(keys.ledger("check")):
                raise redis_checks.lacks_sharded_pub_sub(why_not)
            if replica_wait:
                store.failover_risks = await redis_checks.wait_for_replicas(router)
            await bring_up_to_date(router, lifetimes)
        yield store
