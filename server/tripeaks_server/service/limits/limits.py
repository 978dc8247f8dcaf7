"""Holding callers to their allowances."""

import math
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from functools import partial

from tripeaks_protocol.refusal import Refusal
from tripeaks_server.domain.room.room import Room
from tripeaks_server.service.background import Background, persistently
from tripeaks_server.service.leases import Leases
from tripeaks_server.service.limits.allowances import (
    MOST_SOCKETS,
    WRONG_ROOM_CODES,
    Allowance,
    Holder,
)
from tripeaks_server.service.limits.memory_quota import MemoryQuota
from tripeaks_server.service.limits.overload import Overload
from tripeaks_server.store.identity.usage import partition_of_sockets
from tripeaks_server.store.store import Store


@dataclass(frozen=True, slots=True)
class Caller:
    address: str | None
    """None for a load test, which no address limits."""
    player: str | None = None

    @property
    def is_load_test(self) -> bool:
        return self.address is None

    def named(self, holder: Holder) -> str | None:
        return self.address if holder == "address" else self.player


class Limits:
    def __init__(
        self, store: Store, leases: Leases, overload: Overload, background: Background, are_on: bool
    ) -> None:
        self._store = store
        self._background = background
        self._are_on = are_on
        self._sockets: Counter[str] = Counter()
        self._leases = leases
        self._overload = overload
        self.memory = MemoryQuota(store, refuses=are_on)

    async def spend(self, caller: Caller, *allowances: Allowance) -> None:
        """Takes one of each allowance. Put a player's first, so a refusal spares the address's."""
        if size := sum(allowance.stores for allowance in allowances):
            await self.memory.check(caller.address)
        for allowance in allowances:
            await self._take(caller, allowance, needed=1, taken=1)
        if size:
            self.memory.charge(caller.address, size)

    async def give_back(self, caller: Caller, allowance: Allowance, amount: float) -> None:
        await self._take(caller, allowance, needed=0, taken=-amount)

    async def check_any_left(self, caller: Caller, allowance: Allowance) -> None:
        await self._take(caller, allowance, needed=1, taken=0)

    def check_capacity(self) -> None:
        if self._are_on:
            self._overload.check_room_for_more()

    async def check_room_code(self, caller: Caller, code: str) -> None:
        if self._are_on and not caller.is_load_test:
            await self.check_guess(caller, code, (await self._store.rooms.load(code)).room)

    async def check_guess(self, caller: Caller, code: str, found: Room | None) -> Room:
        """Once an address has guessed too often, a right guess is refused like a wrong one."""
        if found is None:
            await self.spend(caller, WRONG_ROOM_CODES)
            raise Refusal("room_not_found", code=code)
        # Seated players are exempt, so that a guesser can't lock their neighbours out of a race.
        if found.find_seat(caller.player) is None:
            await self.check_any_left(caller, WRONG_ROOM_CODES)
        return found

    async def hold_socket(self, caller: Caller, holder: Holder, held: list[str]) -> None:
        """Counts a socket, and adds to `held` what `release_sockets` must be given at its end."""
        who = caller.named(holder)
        if not self._are_on or who is None:
            return
        held.append(who)
        self._sockets[who] += 1
        self._leases.hold(partition_of_sockets(who))
        most = MOST_SOCKETS[holder]
        if await self._store.usage.count_sockets(who, self._sockets[who]) > most:
            raise Refusal("too_many_sockets", holder=holder, most=most)

    def release_sockets(self, held: Iterable[str]) -> None:
        for who in held:
            self._sockets[who] -= 1
            if not self._sockets[who]:
                del self._sockets[who]
            self._leases.release(partition_of_sockets(who))
            self._background.start(persistently(partial(self._store_count, who)))

    async def _store_count(self, who: str) -> None:
        await self._store.usage.count_sockets(who, self._sockets[who])

    async def _take(self, caller: Caller, allowance: Allowance, needed: int, taken: float) -> None:
        who, each_ms = caller.named(allowance.holder), allowance.each_ms
        if not self._are_on or who is None:
            return
        amounts = allowance.burst * each_ms, needed * each_ms, round(taken * each_ms)
        if wait_s := math.ceil(await self._store.usage.spend(allowance.what, who, *amounts) / 1000):
            raise Refusal(
                "allowance_used",
                retry_after_s=wait_s,
                what=allowance.what,
                holder=allowance.holder,
                at_once=allowance.burst,
                a_minute=allowance.a_minute,
                wait_s=wait_s,
            )
