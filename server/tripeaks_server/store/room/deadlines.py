"""Deadlines: when a room needs attention, a gateway's lease ends, or a deletion is checked."""

from dataclasses import dataclass

from tripeaks_server.store import keys
from tripeaks_server.store.lifetimes import Lifetimes
from tripeaks_server.store.lua import load_lua
from tripeaks_server.store.redis.router import Router

_POLL = load_lua("poll_deadlines", "allow-oom")
_END_LEASE = load_lua("end_lease", "allow-oom")
_LEASE = "gateway:"
_DELETION = "deleted:"
# The gateway that set a deadline has a timer for it; the others step in only when it is late.
_OVERDUE_MS = 50
_MOST_A_POLL = 200


@dataclass(frozen=True, slots=True)
class Overdue:
    now: int
    rooms: list[str]
    gateways: list[str]
    deleted_players: list[str]
    has_uncounted: bool
    next_in_ms: int | None
    """How long it is until the soonest deadline is overdue. It is 0 or less if one already is."""


def lease_of(gateway: str) -> str:
    return _LEASE + gateway


def deletion_of(player: str) -> str:
    return _DELETION + player


class DeadlineStore:
    def __init__(self, router: Router, lifetimes: Lifetimes) -> None:
        self._router = router
        self._lease_ms = lifetimes.lease_ms

    async def poll(self, partition: int, renew: str | None) -> Overdue:
        """What is overdue. It also renews the lease of the gateway `renew`."""
        arguments = (lease_of(renew) if renew else "", self._lease_ms, _OVERDUE_MS, _MOST_A_POLL)
        touched = [keys.deadlines(partition), keys.outbox(partition)]
        now, members, soonest, waiting = await self._router.run(_POLL, touched, *arguments)
        return Overdue(
            now=now,
            rooms=_rooms_among(members),
            gateways=_after(_LEASE, members),
            deleted_players=_after(_DELETION, members),
            has_uncounted=bool(waiting),
            next_in_ms=None if soonest is None else int(float(soonest)) + _OVERDUE_MS - now,
        )

    async def all_rooms(self, partition: int) -> list[str]:
        return _rooms_among(await self._router.command("ZRANGE", keys.deadlines(partition), 0, -1))

    async def leases(self, partition: int) -> dict[str, int]:
        """When each gateway's lease ends."""
        flat = await self._router.command("ZRANGE", keys.deadlines(partition), 0, -1, "WITHSCORES")
        ends = dict(zip(flat[::2], flat[1::2], strict=True))
        return {each: int(float(ends[lease_of(each)])) for each in _after(_LEASE, list(ends))}

    async def live_gateways(self, partition: int, now: int) -> list[str]:
        """Those whose leases run. Unlike `leases`, it reads no deadline that is further off."""
        span = f"({now}", now + 2 * self._lease_ms, "BYSCORE"
        soon = await self._router.command("ZRANGE", keys.deadlines(partition), *span)
        return _after(_LEASE, soon)

    async def rooms_held(self, partition: int, gateway: str) -> list[str]:
        return list(await self._router.command("SMEMBERS", keys.rooms_held(partition, gateway)))

    async def end_lease(self, partition: int, gateway: str) -> None:
        touched = [keys.deadlines(partition), keys.rooms_held(partition, gateway)]
        await self._router.run(_END_LEASE, touched, lease_of(gateway))

    async def end_deletion(self, player: str) -> None:
        deadlines = keys.deadlines(keys.partition_of_id(player))
        await self._router.command("ZREM", deadlines, deletion_of(player))


def _rooms_among(members: list[str]) -> list[str]:
    return [member for member in members if ":" not in member]


def _after(prefix: str, members: list[str]) -> list[str]:
    return [member.removeprefix(prefix) for member in members if member.startswith(prefix)]
