"""What a move costs each server. All stay warm and take turns, since a machine's speed wanders."""

import asyncio
import contextlib
import itertools

from loadtest.benchmark.crowd import SETTLE_S, crowd_on
from loadtest.benchmark.driver import Load
from loadtest.benchmark.profiling import Profiler
from loadtest.benchmark.servers import Server
from loadtest.benchmark.tables import OURS, Samples, in_turn, record

_SLICE_S = 1


async def saturation(
    servers: dict[str, Server], seconds: float, profiler: Profiler, *, deflates: bool
) -> Samples:
    """A thousand racers who each move as soon as they are acked."""
    samples: Samples = {}
    async with contextlib.AsyncExitStack() as stack:
        crowds = {}
        for label, server in servers.items():
            crowd = crowds[label] = await stack.enter_async_context(
                crowd_on(server, Load(deflates=deflates))
            )
            # Over a race's length or so, lest all the rooms start and end their races together.
            await crowd.start(await crowd.grow_to(1000), pause_s=0.016)
            await crowd.pause()
        with profiler.watching(servers[OURS].gateways[0].pid):
            for label, slices in itertools.groupby(
                in_turn(list(crowds), round(seconds / _SLICE_S))
            ):
                crowds[label].load.resume()
                await asyncio.sleep(SETTLE_S)
                for _ in slices:
                    record(samples, label, await crowds[label].sample(_SLICE_S))
                await crowds[label].pause()
    return samples
