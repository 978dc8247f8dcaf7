"""Each partition's deadlines: when a room next needs attention, and when a gateway's lease ends."""

from dataclasses import dataclass

from tripeaks_server.store import keys
from tripeaks_server.store.lifetimes import Lifetimes
from tripeaks_server.store.router import Router
from tripeaks_server.store.scripts import Script

_POLL = Script("poll_deadlines", "allow-oom")
_END_LEASE = Script("end_lease", "allow-oom")
_LEASE = "gateway:"
# The gateway that set a deadline has a timer for it; the others step in only when it is late.
_OVERDUE_MS = 50
_MOST_A_POLL = 200


@dataclass(frozen=True, slots=True)
class Overdue:
    now: int
    rooms: list[str]
    gateways: list[str]
    bookkeeping: bool


def lease_of(gateway: str) -> str:
    return _LEASE + gateway


class DeadlineStore:
    def __init__(self, router: Router, lifetimes: Lifetimes) -> None:
        self._lease_ms = lifetimes.lease_ms
        self._router = router

    async def poll(self, partition: int, renew: str | None) -> Overdue:
        """What is overdue. It also renews the lease of the gateway `renew`."""
        arguments = (lease_of(renew) if renew else "", self._lease_ms, _OVERDUE_MS, _MOST_A_POLL)
        touched = [keys.deadlines(partition), keys.outbox(partition)]
        now, members, waiting = await self._router.run(_POLL, touched, *arguments)
        rooms = [member for member in members if ":" not in member]
        leases = [member for member in members if member.startswith(_LEASE)]
        return Overdue(now, rooms, [lease.removeprefix(_LEASE) for lease in leases], bool(waiting))

    async def rooms_held(self, partition: int, gateway: str) -> list[str]:
        return list(await self._router.command("SMEMBERS", keys.rooms_held(partition, gateway)))

    async def end_lease(self, partition: int, gateway: str) -> None:
        touched = [keys.deadlines(partition), keys.rooms_held(partition, gateway)]
        await self._router.run(_END_LEASE, touched, lease_of(gateway))
