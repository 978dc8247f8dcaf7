"""Opening the store: one object that holds a part for each noun."""

import asyncio
import contextlib
import secrets
from collections.abc import AsyncIterator

from redis.exceptions import RedisError

from tripeaks_protocol.refusal import Refusal
from tripeaks_server.store import keys
from tripeaks_server.store.address import without_password
from tripeaks_server.store.challenges import ChallengeStore
from tripeaks_server.store.deadlines import DeadlineStore
from tripeaks_server.store.ledger import LedgerStore
from tripeaks_server.store.lifetimes import Lifetimes
from tripeaks_server.store.moves import MoveStore
from tripeaks_server.store.players import PlayerStore
from tripeaks_server.store.races import RaceStore
from tripeaks_server.store.rooms import RoomStore
from tripeaks_server.store.router import Router
from tripeaks_server.store.scripts import Script
from tripeaks_server.store.stock import StockStore
from tripeaks_server.store.subscriber import Subscriber
from tripeaks_server.store.transfers import TransferStore
from tripeaks_server.store.usage import UsageStore

_OLDEST_REDIS = 7
_NOW = Script("now", "no-writes")


class StoreError(Exception):
    """This Redis can't be used; the message says why."""


class Store:
    def __init__(self, router: Router, lifetimes: Lifetimes) -> None:
        self._router = router
        self.lifetimes = lifetimes
        self.gateway = secrets.token_hex(6)
        """This process's name in seats and leases. A restart gets a new one."""
        self.players = PlayerStore(router, lifetimes)
        self.rooms = RoomStore(router, lifetimes, self.gateway)
        self.races = RaceStore(router)
        self.moves = MoveStore(router)
        self.challenges = ChallengeStore(router, lifetimes)
        self.ledger = LedgerStore(router, lifetimes)
        self.transfers = TransferStore(router)
        self.stock = StockStore(router)
        self.usage = UsageStore(router, lifetimes, self.gateway)
        self.deadlines = DeadlineStore(router, lifetimes)
        self.subscriber = Subscriber(router)

    async def now(self) -> int:
        """By the clock of the node that closes challenges."""
        return int(await self._router.run(_NOW, [keys.FORMAT_KEY]))

    async def check(self) -> None:
        """Refuses as unavailable unless every partition answers."""
        probes = (self._router.command("EXISTS", keys.deadlines(p)) for p in keys.PARTITIONS)
        await asyncio.gather(*probes)


@contextlib.asynccontextmanager
async def open_store(url: str, lifetimes: Lifetimes) -> AsyncIterator[Store]:
    async with contextlib.AsyncExitStack() as stack:
        try:
            router = Router(url)
            stack.push_async_callback(router.close)
            for info in await router.connect():
                _check_server(info)
            await _check_format(router)
            await _check_permissions(router)
        except (OSError, RedisError, Refusal, StoreError, TypeError, ValueError) as error:
            why = (error.__cause__ or error) if isinstance(error, Refusal) else error
            raise StoreError(f"can't use Redis at {without_password(url)}: {why}") from None
        store = Store(router, lifetimes)
        stack.push_async_callback(store.subscriber.close)
        yield store


def _check_server(info: dict[str, str]) -> None:
    version = info.get("redis_version", "0")
    if int(version.split(".")[0]) < _OLDEST_REDIS:
        raise StoreError(f"it is version {version}, and {_OLDEST_REDIS}.0 or newer is needed")
    policy = info.get("maxmemory_policy", "noeviction")
    if policy != "noeviction":
        raise StoreError(f"its maxmemory-policy, {policy}, could drop races; set it to noeviction")
    if info.get("role") == "slave":
        raise StoreError("it is a replica; name its master")


async def _check_permissions(router: Router) -> None:
    """A new ACL user has no channels, and a script would find that out after it had written."""
    await router.run(_NOW, [keys.ledger("check")])
    await router.command("SPUBLISH", keys.ledger("check"), "")


async def _check_format(router: Router) -> None:
    stored = await router.command("GET", keys.FORMAT_KEY)
    if stored is None:
        await router.command("SETNX", keys.FORMAT_KEY, keys.FORMAT)
    elif int(stored) > keys.FORMAT:
        raise StoreError(
            f"its data is in format {stored}, from a newer release; this one reads up to "
            f"format {keys.FORMAT}. Upgrade Tri Peaks Challenge"
        )
