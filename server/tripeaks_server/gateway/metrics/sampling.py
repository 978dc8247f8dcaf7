"""The readings that a worker takes of itself."""

import asyncio
import time

import psutil

from tripeaks_server.gateway.metrics.tally import Reading, Tally
from tripeaks_server.service.service import Service

_EVERY_S = 1


async def keep_sampling(tally: Tally, service: Service) -> None:
    process, readings = psutil.Process(), tally.readings
    while True:
        readings[Reading.ROOMS_WATCHED] = service.delivery.rooms_watched
        readings[Reading.MEMORY_BYTES] = process.memory_info().rss
        readings[Reading.CPU_SECONDS] = time.process_time()
        readings[Reading.REDIS_UP] = service.leases.reaches_redis
        await asyncio.sleep(_EVERY_S)
