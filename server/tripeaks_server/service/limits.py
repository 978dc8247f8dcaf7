"""Holding callers to their allowances."""

import asyncio
import contextlib
import math
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from tripeaks_protocol.errors import ErrorCode
from tripeaks_protocol.refusal import Refusal
from tripeaks_server.service.allowances import MOST_SOCKETS, WRONG_ROOM_CODES, Allowance, Holder
from tripeaks_server.service.background import Background, persistently
from tripeaks_server.service.transitions import room_not_found
from tripeaks_server.store.store import Store

_SIGNS_OF_LIFE_A_LEASE = 3
_GATEWAYS_BEFORE_A_SWEEP = 64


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
    def __init__(self, store: Store, background: Background, are_on: bool) -> None:
        self._store = store
        self._background = background
        self._are_on = are_on
        self._sockets: Counter[str] = Counter()
        self._is_showing_life = False

    async def spend(self, caller: Caller, *allowances: Allowance) -> None:
        """Takes one of each in turn. A player's goes first, so as to spare their neighbours'."""
        for allowance in allowances:
            await self._take(caller, allowance, needed=1, taken=1)

    async def give_back(self, caller: Caller, allowance: Allowance, amount: float) -> None:
        await self._take(caller, allowance, needed=0, taken=-amount)

    async def check_room_code(self, caller: Caller, code: str) -> None:
        """Once an address has guessed too often, a right guess is refused like a wrong one."""
        if not self._are_on or caller.is_load_test:
            return
        room = (await self._store.rooms.load(code)).room
        if room is None:
            await self.spend(caller, WRONG_ROOM_CODES)
            raise room_not_found(code)
        # So that a guesser can't lock their neighbours out of a race.
        if room.find_seat(caller.player) is None:
            await self._take(caller, WRONG_ROOM_CODES, needed=1, taken=0)

    async def hold_socket(
        self, caller: Caller, holder: Holder, until_closed: contextlib.ExitStack
    ) -> None:
        who = caller.named(holder)
        if not self._are_on or who is None:
            return
        until_closed.enter_context(self._counted(who))
        usage, most = self._store.usage, MOST_SOCKETS[holder]
        counts = await usage.count_sockets(who, self._sockets[who])
        if sum(counts.values()) > most or len(counts) > _GATEWAYS_BEFORE_A_SWEEP:
            counts = await usage.without_the_dead(who, counts)
        if sum(counts.values()) > most:
            why = f"too many sockets for one {holder}: the most is {most}; close one and try again"
            raise Refusal(ErrorCode.RATE_LIMITED, why)

    async def _take(self, caller: Caller, allowance: Allowance, needed: int, taken: float) -> None:
        who, each_ms = caller.named(allowance.holder), allowance.each_ms
        if not self._are_on or who is None:
            return
        amounts = allowance.burst * each_ms, needed * each_ms, round(taken * each_ms)
        if wait_s := math.ceil(await self._store.usage.spend(allowance.what, who, *amounts) / 1000):
            why = (
                f"too many {allowance.what} for one {allowance.holder}: the most is "
                f"{allowance.burst} at once, then {allowance.a_minute} a minute; "
                f"try again in {wait_s} s"
            )
            raise Refusal(ErrorCode.RATE_LIMITED, why, retry_after_s=wait_s)

    @contextlib.contextmanager
    def _counted(self, who: str) -> Iterator[None]:
        self._sockets[who] += 1
        if not self._is_showing_life:
            self._is_showing_life = True
            self._background.start(self._show_life())
        try:
            yield
        finally:
            self._sockets[who] -= 1
            if not self._sockets[who]:
                del self._sockets[who]
            usage = self._store.usage
            self._background.start(
                persistently(lambda: usage.count_sockets(who, self._sockets[who]))
            )

    async def _show_life(self) -> None:
        """Without it, other gateways take this one for dead, and its sockets for closed."""
        try:
            while self._sockets:
                await persistently(self._store.usage.show_signs_of_life)
                await asyncio.sleep(self._store.lifetimes.lease_ms / 1000 / _SIGNS_OF_LIFE_A_LEASE)
        finally:
            self._is_showing_life = False
