"""The loads that keep every server warm and take turns, since a machine's speed wanders."""

import asyncio
import contextlib
import itertools

import click

from loadtest.benchmark.crowd import Crowd, crowd_on
from loadtest.benchmark.driver import Load
from loadtest.benchmark.profiling import Profiler
from loadtest.benchmark.servers import Server
from loadtest.benchmark.tables import OURS, Figures, Samples, in_turn, record

_SLICE_S = 1
# Every server decides from the last whole second whether to coalesce progress.
_SETTLE_S = 1.7
_SIZES = range(2000, 8001, 250)
_MOST_P99_MS = 100
_TRIES = 2
_BUSY_DRIVER_PERCENT = 90


async def saturation(servers: dict[str, Server], seconds: float, profiler: Profiler) -> Samples:
    """A thousand racers who each move as soon as they are acked."""
    samples: Samples = {}
    async with contextlib.AsyncExitStack() as stack:
        crowds = {}
        for label, server in servers.items():
            crowd = crowds[label] = await stack.enter_async_context(crowd_on(server, Load()))
            # Over a race's length or so, lest all the rooms start and end their races together.
            await crowd.start(await crowd.grow_to(1000), pause_s=0.016)
            await crowd.pause()
        with profiler.watching(servers[OURS].gateways[0].pid):
            for label, slices in itertools.groupby(
                in_turn(list(crowds), round(seconds / _SLICE_S))
            ):
                crowds[label].load.resume()
                await asyncio.sleep(_SETTLE_S)
                for _ in slices:
                    record(samples, label, await crowds[label].sample(_SLICE_S))
                await crowds[label].pause()
    return samples


async def capacity(servers: dict[str, Server], seconds: float, profiler: Profiler) -> Samples:
    """The largest crowd at a move a second whose ack p99 is under 100 ms, and its memory."""
    samples: Samples = {}
    steps: Samples = {}
    idle = {label: server.memory() for label, server in servers.items()}
    most = dict.fromkeys(servers, 0)
    was_driver_busy = dict.fromkeys(servers, False)
    async with contextlib.AsyncExitStack() as stack:
        crowds = {
            label: await stack.enter_async_context(crowd_on(server, Load(period_s=1, held=[])))
            for label, server in servers.items()
        }
        stack.enter_context(profiler.watching(servers[OURS].gateways[0].pid))
        for step, players in enumerate(_SIZES):
            trying = list(crowds)[:: -1 if step % 2 else 1]
            for label in trying:
                await _grow(crowds[label], players)
            for attempt in range(_TRIES):
                for label in list(trying):
                    figures = await _turn(crowds[label], seconds / 2)
                    p99_ms, driver = figures["ack p99, ms"], figures["driver's core, %"]
                    click.echo(
                        f"{label}, {players}: p99 {p99_ms:.0f} ms, driver {driver:.0f}%", err=True
                    )
                    record(steps, label, {f"{players}: ack p99, ms": p99_ms})
                    was_driver_busy[label] = driver > _BUSY_DRIVER_PERCENT
                    if attempt == 0:
                        each_kb = (servers[label].memory() - idle[label]) / players / 1e3
                        record(samples, label, {"memory a player, KB": each_kb})
                    if p99_ms < _MOST_P99_MS:
                        most[label] = players
                        trying.remove(label)
            crowds = {label: crowd for label, crowd in crowds.items() if label not in trying}
    for label in servers:
        record(samples, label, {f"players with ack p99 under {_MOST_P99_MS} ms": most[label]})
        if was_driver_busy[label]:
            click.echo(f"\nThe driver's own core was the limit for {label}, which may hold more.")
    return samples | steps


async def _grow(crowd: Crowd, players: int) -> None:
    await crowd.start(await crowd.grow_to(players, watches=False), pause_s=0.01)
    await crowd.until_paced()
    await crowd.pause()


async def _turn(crowd: Crowd, seconds: float) -> Figures:
    crowd.load.resume()
    await asyncio.sleep(_SETTLE_S)
    figures = await crowd.sample(seconds)
    await crowd.pause()
    return figures
