"""New rooms keep coming until twice what the server can play has been offered."""

import asyncio
import math
from time import monotonic

from loadtest.benchmark.api import ROOM_SETTINGS, Guest, Unavailable
from loadtest.benchmark.crowd import crowd_on
from loadtest.benchmark.driver import Load, Puppet
from loadtest.benchmark.servers import Server
from loadtest.benchmark.tables import Figures, percentile

_EARLY_PLAYERS = 400
_PERIOD_S = 0.25
_OFFER_FOR_S = 15
_MOST_ROOMS = 2000
_LONGEST_WAIT_S = 10


async def overload(server: Server, seconds: float) -> Figures:
    """Early rooms first find the capacity, flat out. Then everybody makes four moves a second."""
    api = server.api
    refusals_s: list[float] = []
    async with (
        crowd_on(server, Load()) as early,
        crowd_on(server, Load(period_s=_PERIOD_S)) as late,
    ):

        async def arrive(guests: list[Guest]) -> None:
            began = monotonic()
            try:
                room = await api.call_once(guests[0], "POST /v1/rooms", **ROOM_SETTINGS)
            except Unavailable:
                refusals_s.append(monotonic() - began)
                return
            late.rooms.append(racers := [])

            async def join(guest: Guest) -> None:
                racers.append(await Puppet.join(late.load, api.entrance(room["code"], guest)))

            await asyncio.gather(*map(join, guests))
            await late.start([racers])

        await early.start(await early.grow_to(_EARLY_PLAYERS, watches=False), pause_s=0.01)
        capacity = (await early.measure(2))["moves/s"]
        await early.pause()
        rooms = min(math.ceil((2 * capacity * _PERIOD_S - _EARLY_PLAYERS) / 4), _MOST_ROOMS)
        parties = [
            await asyncio.gather(*(api.sign_up(f"Racer {n}") for n in range(4)))
            for _ in range(rooms)
        ]
        early.load.period_s = _PERIOD_S
        early.load.resume()

        arrivals, began = [], monotonic()
        for number, guests in enumerate(parties):
            await asyncio.sleep(max(0, began + _OFFER_FOR_S * number / rooms - monotonic()))
            arrivals.append(asyncio.create_task(arrive(guests)))
        measured = await early.sample(seconds)
        waiting = await _count_waiting(arrivals)
    return {
        "capacity, moves/s": capacity,
        "new rooms offered": len(arrivals),
        "refused": len(refusals_s),
        "neither refused nor seated in time": waiting,
        "drops and errors in new rooms": len(late.load.faults),
        **{f"refusal p{p}, ms": percentile(refusals_s or [math.inf], p) * 1e3 for p in (50, 99)},
        "running races: ack p50, ms": measured["ack p50, ms"],
        "running races: ack p99, ms": measured["ack p99, ms"],
        "driver's core, %": measured["driver's core, %"],
    }


async def _count_waiting(arrivals: list[asyncio.Task[None]]) -> int:
    done, waiting = await asyncio.wait(arrivals, timeout=_LONGEST_WAIT_S)
    for arrival in waiting:
        arrival.cancel()
    failures = [error for arrival in done if (error := arrival.exception())]
    for failure in failures:
        if not isinstance(failure, TimeoutError):
            raise failure
    return len(waiting) + len(failures)
