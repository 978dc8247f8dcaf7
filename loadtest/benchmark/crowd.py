"""Rooms of four on one server, and what they cost it over a stretch of time."""

import asyncio
import contextlib
import gc
import time
from collections.abc import AsyncIterator, Callable

from click import ClickException

from loadtest.benchmark.driver import Load, Puppet, Timings, fill_room
from loadtest.benchmark.servers import Server
from loadtest.benchmark.tables import Figures, percentile

SETTLE_S = 1.7
"""After a pause. Every server decides from the last whole second whether to coalesce progress."""
_ROOMS_AT_ONCE = 10
_WARM_UP_S = 2


class Crowd:
    def __init__(self, server: Server, load: Load) -> None:
        self.server, self.load = server, load
        self.rooms: list[list[Puppet]] = []

    @property
    def seated(self) -> int:
        return sum(map(len, self.rooms))

    async def grow_to(self, players: int, *, watches: bool = True) -> list[list[Puppet]]:
        """Seats more rooms of four, and gives the new ones. Those who watch time progress too."""

        async def seat_room() -> list[Puppet]:
            return await fill_room(self.load, await self.server.new_room(), watches=watches)

        first = len(self.rooms)
        while (missing := players // 4 - len(self.rooms)) > 0:
            batch = (seat_room() for _ in range(min(missing, _ROOMS_AT_ONCE)))
            self.rooms += await asyncio.gather(*batch)
        return self.rooms[first:]

    async def start(self, rooms: list[list[Puppet]], pause_s: float = 0) -> None:
        for room in rooms:
            for racer in room:
                racer.ready()
            await asyncio.sleep(pause_s)

    def bench_all_but(self, players: int) -> None:
        """The rooms that came later keep their sockets, and make no moves."""
        for place, room in enumerate(self.rooms):
            for racer in room:
                racer.set_benched(place >= players // 4)

    async def until(self, condition: Callable[[], object]) -> None:
        async with asyncio.timeout(60):
            while not condition():
                self._check()
                await asyncio.sleep(0.02)

    async def until_paced(self) -> None:
        await self.until(lambda: not any(racer.is_rushing for room in self.rooms for racer in room))

    async def pause(self) -> None:
        """Returns once the server has answered every move, and so leaves its core to another."""
        self.load.pause()
        await self.until(lambda: self.load.unanswered <= 0)

    async def measure(self, seconds: float) -> Figures:
        await self.until_paced()
        await asyncio.sleep(_WARM_UP_S)
        return await self.sample(seconds)

    async def sample(self, seconds: float) -> Figures:
        timings = self.load.timings = Timings()
        began, driver_before, before = time.monotonic(), time.process_time(), self.server.cpu_s()
        await asyncio.sleep(seconds)
        await self.until(lambda: timings.acks)
        self.load.timings = Timings()
        elapsed = time.monotonic() - began
        gateway, redis = (now - then for now, then in zip(self.server.cpu_s(), before, strict=True))
        driver = time.process_time() - driver_before
        self._check()
        moves = len(timings.acks)
        figures = {
            "moves/s": moves / elapsed,
            "CPU a move, us": (gateway + redis) / moves * 1e6,
            "of which Redis, us": redis / moves * 1e6,
            "server's core, %": (gateway + redis) / elapsed * 100,
            "driver's core, %": driver / elapsed * 100,
            "memory, MB": self.server.memory() / 1e6,
            "progress frames a move": timings.progress_frames / moves,
        }
        for name, samples in (("ack", timings.acks), ("progress", timings.deliveries)):
            if samples:
                figures |= {f"{name} p{p}, ms": percentile(samples, p) * 1e3 for p in (50, 99)}
        return figures

    def _check(self) -> None:
        if faults := self.load.faults:
            raise ClickException(f"the run had {len(faults)} faults, the first being: {faults[0]}")


@contextlib.asynccontextmanager
async def crowd_on(server: Server, load: Load) -> AsyncIterator[Crowd]:
    crowd = Crowd(server, load)
    # A pause of the driver's own would count as the server's latency.
    gc.disable()
    try:
        yield crowd
    finally:
        for room in crowd.rooms:
            for racer in room:
                racer.close()
        gc.enable()
