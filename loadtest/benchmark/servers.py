"""The servers under test. Each runs on loopback, on the core that the driver leaves free."""

import asyncio
import contextlib
import ctypes
import os
import socket
import subprocess
import tempfile
import time
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path
from urllib.parse import urlsplit

import httpx
import psutil
from redis import Redis

from loadtest.benchmark import colyseus_peer, stock
from loadtest.benchmark.api import Api
from loadtest.benchmark.driver import Entrance
from loadtest.benchmark.sources import Source, server_environment
from tripeaks_server.cli.proxy import LOOPBACK
from tripeaks_server.cli.temporary_server import temporary_redis

_STOCK = 10_000


@dataclass
class Server:
    gateways: list[psutil.Process]
    redis: psutil.Process | None
    new_room: Callable[..., Awaitable[list[Entrance]]]
    """Makes a room of four. On our own server it also takes `players` and a room's settings."""
    _database: Redis | None = None
    apis: Sequence[Api] = ()
    """One for each gateway."""

    @property
    def database(self) -> Redis:
        assert self._database, "a peer's Redis is not for scenarios to read"
        return self._database

    @property
    def api(self) -> Api:
        assert self.apis, "a peer has no REST API"
        return self.apis[0]

    def cpu_s(self) -> tuple[float, float]:
        """The CPU seconds used so far by the gateways, and by Redis."""
        return sum(map(cpu_s_of, self.gateways)), cpu_s_of(self.redis) if self.redis else 0

    def memory(self) -> int:
        return sum(process.memory_info().rss for process in self.gateways)


def cpu_s_of(process: psutil.Process) -> float:
    """Reads the process's own CPU clock, since `cpu_times` counts in ticks of 10 ms."""
    clock = ctypes.c_int()
    if error := ctypes.CDLL(None).clock_getcpuclockid(process.pid, ctypes.byref(clock)):
        raise OSError(error, os.strerror(error))
    return time.clock_gettime(clock.value)


@cache
def _cores() -> list[int]:
    return sorted(os.sched_getaffinity(0))


def pin_driver() -> None:
    os.sched_setaffinity(0, {_cores()[-1]})


@contextlib.contextmanager
def _on_the_servers_core() -> Iterator[None]:
    """Processes inherit the core of the one that starts them."""
    before = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {_cores()[0]})
    try:
        yield
    finally:
        os.sched_setaffinity(0, before)


@contextlib.asynccontextmanager
async def _running(
    command: Callable[[int], list[str]], environment: dict[str, str] | None = None
) -> AsyncIterator[tuple[psutil.Process, int]]:
    with socket.create_server((LOOPBACK, 0)) as probe:
        port = probe.getsockname()[1]
    environment = environment or server_environment()
    with _on_the_servers_core():
        process = psutil.Popen(command(port), stdout=subprocess.DEVNULL, env=environment)
    try:
        async with asyncio.timeout(60), httpx.AsyncClient(timeout=60) as http:
            while True:
                with contextlib.suppress(httpx.ConnectError):
                    await http.get(f"http://{LOOPBACK}:{port}/readyz")
                    break
                await asyncio.sleep(0.05)
        yield process, port
    finally:
        with contextlib.suppress(psutil.NoSuchProcess):
            for each in [process, *process.children(recursive=True)]:
                each.kill()
        process.wait()


@contextlib.contextmanager
def _own_redis() -> Iterator[tuple[str, Redis, psutil.Process]]:
    """Starts a Redis, and gives its URL, a client and its process."""
    with contextlib.ExitStack() as stack:
        with _on_the_servers_core():
            url = stack.enter_context(temporary_redis())
        redis = stack.enter_context(Redis.from_url(url, protocol=2))
        # A rewrite would take the core at a moment of its own, and shrink the file being measured.
        redis.config_set("auto-aof-rewrite-percentage", 0)
        yield url, redis, psutil.Process(redis.info("server")["process_id"])


@contextlib.asynccontextmanager
async def tripeaks(source: Source, gateways: int = 1) -> AsyncIterator[Server]:
    """Starts our server with its default limits."""
    with _own_redis() as (url, redis, redis_process):
        # With a full stock, no server searches for a deal while it is being measured.
        shelf, *deals = source.stock
        redis.rpush(shelf, *deals * (_STOCK // len(deals)))
        serve = [*source.python, "-m", "tripeaks_server", "serve", "--redis-url", url]
        serve += ["--trusted-proxies", LOOPBACK, "--port"]
        start = partial(_running, lambda port: [*serve, str(port)], source.environment)
        async with contextlib.AsyncExitStack() as stack:
            ports = dict([await stack.enter_async_context(start()) for _ in range(gateways)])
            apis = list(map(Api, ports.values()))
            yield Server(list(ports), redis_process, apis[0].new_room, redis, apis)


@contextlib.asynccontextmanager
async def colyseus(*, is_durable: bool = False) -> AsyncIterator[Server]:
    """If it `is_durable`, it writes each move to a Redis like ours before the ack."""
    with contextlib.ExitStack() as stack:
        url, _, redis = stack.enter_context(_own_redis()) if is_durable else ("", None, None)
        decks = stack.enter_context(tempfile.NamedTemporaryFile("w"))
        decks.write("".join(" ".join(deal.deck) + "\n" for deal in stock.deals()))
        decks.flush()
        running = _running(
            lambda port: colyseus_peer.command(port, Path(decks.name), urlsplit(url).path)
        )
        async with running as (process, port), httpx.AsyncClient(timeout=60) as http:

            async def new_room() -> list[Entrance]:
                handshake = (colyseus_peer.JOINED, colyseus_peer.JOIN_ACK)
                urls = await colyseus_peer.seat_urls(http, f"http://{LOOPBACK}:{port}")
                return [Entrance(url, None, colyseus_peer.PREFIX, handshake) for url in urls]

            yield Server([process], redis, new_room)
