"""One round of an event on two gateways, with large fields and then with a small one."""

import asyncio
import json
import os
import time
from collections.abc import Sequence

from loadtest.benchmark.api import Api, Guest, for_each
from loadtest.benchmark.crowd import crowd_on
from loadtest.benchmark.driver import Load, Puppet
from loadtest.benchmark.servers import Server
from loadtest.benchmark.tables import Figures, percentile

LARGE_FIELDS = (1000, 2000)
_SMALL = 100
# An event's page waits for a random time in this range before it asks for the standings.
_ASKS_AFTER_S = (0.3, 2.0)
_COSTS = ("KB a player", "CPU a player, ms")


async def event(server: Server, seconds: float, large: Sequence[int] = LARGE_FIELDS) -> Figures:
    # Two gateways on one core would be one gateway, so the second shares the driver's.
    server.gateways[-1].cpu_affinity(list(os.sched_getaffinity(0)))
    # The small field goes last, since the cost of warming up would flatter the ratios to it.
    fields = {n: await _round(server, n, round(2 * seconds)) for n in (*large, _SMALL)}
    figures = {f"{n}: {name}": value for n in sorted(fields) for name, value in fields[n].items()}
    return figures | {
        f"{n} over {_SMALL}: {name}": fields[n][name] / fields[_SMALL][name]
        for n in large
        for name in _COSTS
    }


async def _round(server: Server, entrants: int, limit_s: int) -> Figures:
    """Everybody moves once a second, and is still playing when the time is up."""
    api, load = server.api, Load(period_s=1, rematch=False)
    guests = await for_each(range(entrants), lambda n: api.sign_up(f"Racer {n}"))
    field = [(server.apis[n % len(server.apis)], guest) for n, guest in enumerate(guests)]
    path = f"/v1/events/{await api.plan(guests[0], rounds=1, time_limit_s=limit_s, countdown_s=3)}"

    async def take_seat(entrant: tuple[Api, Guest]) -> Puppet:
        gateway, guest = entrant
        room = await gateway.post(guest, f"{path}/heats")
        return await Puppet.join(load, gateway.entrance(room["code"], guest))

    async def read_standings(gateway: Api, guest: Guest) -> float:
        while True:
            await asyncio.sleep(load.chance.uniform(*_ASKS_AFTER_S))
            shown = await gateway.call(guest, f"GET {path}")
            load.received += len(json.dumps(shown, separators=(",", ":")))
            if shown["entry"]["standing"]["place"]:
                return time.monotonic()

    async with crowd_on(server, load) as crowd:
        cpu_before_s = sum(server.cpu_s())
        crowd.rooms.append(racers := await for_each(field, take_seat))
        # Seating takes as long as it takes, so the start is set only now.
        lead_s = 4 + entrants / 1000
        start, starts_at = time.monotonic() + lead_s, round((time.time() + lead_s) * 1000)
        await api.call(guests[0], f"PATCH {path}", starts_at=starts_at)
        await asyncio.sleep(start + limit_s - 0.5 - time.monotonic())
        await crowd.pause()
        await crowd.until(lambda: all(racer.dealt_at for racer in racers))
        await asyncio.sleep(start + limit_s - time.monotonic())
        async with asyncio.timeout(60):
            told = await asyncio.gather(*(read_standings(*each) for each in field))
        dealt = [racer.dealt_at or 0 for racer in racers]
        return {
            "first board to last, ms": (max(dealt) - min(dealt)) * 1e3,
            "ack p99, ms": percentile(load.timings.acks, 99) * 1e3,
            "the end to the first standings, s": min(told) - start - limit_s,
            "the end to everybody's standings, s": max(told) - start - limit_s,
            _COSTS[0]: load.received / entrants / 1e3,
            _COSTS[1]: (sum(server.cpu_s()) - cpu_before_s) / entrants * 1e3,
        }
