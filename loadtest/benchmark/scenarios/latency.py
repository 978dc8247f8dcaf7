"""How long moves take to arrive, among racers who move at a human pace."""

import asyncio
from dataclasses import replace

from loadtest.benchmark.api import new_address
from loadtest.benchmark.crowd import crowd_on
from loadtest.benchmark.driver import Load, Puppet, fill_room
from loadtest.benchmark.servers import Server
from loadtest.benchmark.tables import Figures


async def paced(server: Server, seconds: float) -> Figures:
    async with crowd_on(server, Load(period_s=0.5)) as crowd:
        await crowd.start(await crowd.grow_to(1000), pause_s=0.03)
        return await crowd.measure(seconds)


async def many_rooms(server: Server, seconds: float) -> Figures:
    """A thousand moves a second, from 1,000 players and then from 10,000. No race ends."""
    figures: Figures = {}
    idle = server.memory()
    async with crowd_on(server, load := Load(rematch=False)) as crowd:
        for players in (1000, 10_000):
            load.period_s = 10
            rooms = await crowd.grow_to(players)
            load.period_s = players / 1000
            await crowd.start(rooms, pause_s=0.008)
            # A racer's first move loads their run, so it is no ordinary one.
            await asyncio.sleep(load.period_s)
            measured = await crowd.measure(seconds)
            figures[f"{players}: CPU a move, us"] = measured["CPU a move, us"]
        figures["memory a player, KB"] = (server.memory() - idle) / players / 1e3
    return figures


async def audience(server: Server, seconds: float) -> Figures:
    """A room has 64 racers and 1,000 spectators, of whom every tenth times the progress."""
    async with crowd_on(server, load := Load(period_s=0.5, rematch=False)) as crowd:
        seats = await server.new_room(players=64)
        racers = await fill_room(load, seats, watches=False)
        watch = b'{"type":"join","role":"spectator"}'
        spectators = [replace(seats[0], join=watch, headers=new_address()) for _ in range(1000)]
        watching = [
            await Puppet.join(load, each, watches=n % 10 == 0) for n, each in enumerate(spectators)
        ]
        crowd.rooms += [racers, watching]
        await crowd.start([racers])
        await crowd.until(lambda: racers[-1].dealt_at)
        return await crowd.measure(min(seconds, 10))
