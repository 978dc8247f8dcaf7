"""The servers under test. Each runs on loopback, on the core that the driver leaves free."""

import asyncio
import contextlib
import itertools
import os
import socket
import subprocess
import sys
import tempfile
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import httpx
import psutil
from pydantic import TypeAdapter
from redis import Redis

from loadtest.benchmark import colyseus_peer
from loadtest.benchmark.driver import Seat
from tripeaks_protocol.settings import SettingsChange
from tripeaks_server.domain.challenge import DAY_MS
from tripeaks_server.domain.deal import Deal, proven
from tripeaks_server.domain.settings import Setup, changed
from tripeaks_server.embedded import EmbeddedRedis
from tripeaks_server.games.catalog import GAMES
from tripeaks_server.store import keys
from tripeaks_server.store.lifetimes import Lifetimes
from tripeaks_server.store.stock import shelf_of
from tripeaks_server.store.store import open_store

_SETTINGS = changed(Setup(), SettingsChange()).settings
_DEALS = 200
_STOCK = 20_000


@dataclass
class Server:
    gateways: list[psutil.Process]
    redis: psutil.Process | None
    new_room: Callable[..., Awaitable[list[Seat]]]
    """Takes nothing for a room of four. Ours also takes `players`, and settings."""
    database: Redis | None = None

    def cpu_s(self) -> tuple[float, float]:
        """Of the gateways, and of Redis."""
        return sum(map(_cpu_s, self.gateways)), _cpu_s(self.redis) if self.redis else 0

    def memory(self) -> int:
        return sum(process.memory_info().rss for process in self.gateways)


def _cpu_s(process: psutil.Process) -> float:
    times = process.cpu_times()
    return times.user + times.system


@cache
def _cores() -> list[int]:
    return sorted(os.sched_getaffinity(0))


def pin_driver() -> None:
    os.sched_setaffinity(0, {_cores()[-1]})


@cache
def _deals() -> list[Deal]:
    build = GAMES["tri_peaks"].build
    return [
        proven(_SETTINGS, build(_SETTINGS.options, "easy", str(n)), "0" * 32) for n in range(_DEALS)
    ]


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
    command: Callable[[int], list[str]],
) -> AsyncIterator[tuple[psutil.Process, str]]:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    environment = {k: v for k, v in os.environ.items() if not k.startswith("TRIPEAKS_")}
    with _on_the_servers_core():
        process = psutil.Popen(command(port), stdout=subprocess.DEVNULL, env=environment)
    try:
        async with asyncio.timeout(60), httpx.AsyncClient(timeout=60) as http:
            while True:
                with contextlib.suppress(httpx.ConnectError):
                    await http.get(f"http://127.0.0.1:{port}/readyz")
                    break
                await asyncio.sleep(0.05)
        yield process, f"127.0.0.1:{port}"
    finally:
        process.kill()
        process.wait()


@contextlib.asynccontextmanager
async def ours(gateways: int = 1) -> AsyncIterator[Server]:
    async with contextlib.AsyncExitStack() as stack:
        folder = stack.enter_context(tempfile.TemporaryDirectory(prefix="tripeaks-"))
        with _on_the_servers_core():
            url = stack.enter_context(EmbeddedRedis(Path(folder), say=print)).url
        redis = stack.enter_context(Redis.from_url(url, protocol=2))
        stocked = [TypeAdapter(Deal).dump_json(deal) for deal in _deals()]
        redis.rpush(keys.stock(shelf_of(_SETTINGS)), *stocked * (_STOCK // _DEALS))
        serve = [
            sys.executable,
            "-m",
            "tripeaks_server",
            "serve",
            "--redis-url",
            url,
            "--no-rate-limits",
        ]
        started = [
            await stack.enter_async_context(_running(lambda port: [*serve, "--port", str(port)]))
            for _ in range(gateways)
        ]
        addresses = itertools.cycle(address for _, address in started)
        store = await stack.enter_async_context(open_store(url, Lifetimes(DAY_MS, DAY_MS, DAY_MS)))
        http = await stack.enter_async_context(httpx.AsyncClient(timeout=60))

        async def new_room(players: int = 4, **settings: int) -> list[Seat]:
            guests = [store.players.create(f"Racer {n + 2}", False, None) for n in range(players)]
            tokens = [guest.token for guest in await asyncio.gather(*guests)]
            answer = await http.post(
                f"http://{started[0][1]}/v1/rooms",
                json={"max_players": players, "countdown_s": 0, **settings},
                headers={"Authorization": f"Bearer {tokens[0]}"},
            )
            path = f"/v1/rooms/{answer.raise_for_status().json()['code']}/ws"
            joins = (b'{"type":"join","token":"%b"}' % token.encode() for token in tokens)
            return [Seat(f"ws://{next(addresses)}{path}", join) for join in joins]

        redis_process = psutil.Process(redis.info("server")["process_id"])
        yield Server([process for process, _ in started], redis_process, new_room, redis)


@contextlib.asynccontextmanager
async def relay() -> AsyncIterator[Server]:
    command = [sys.executable, "-m", "loadtest.benchmark.relay"]
    async with _running(lambda port: [*command, str(port)]) as (process, address):
        codes = itertools.count()

        async def new_room() -> list[Seat]:
            return [Seat(f"ws://{address}/{next(codes)}")] * 4

        yield Server([process], None, new_room)


@contextlib.asynccontextmanager
async def colyseus() -> AsyncIterator[Server]:
    with tempfile.NamedTemporaryFile("w") as decks:
        decks.write("".join(" ".join(deal.deck) + "\n" for deal in _deals()))
        decks.flush()
        running = _running(lambda port: colyseus_peer.command(port, Path(decks.name)))
        async with running as (process, address), httpx.AsyncClient(timeout=60) as http:

            async def new_room() -> list[Seat]:
                handshake = (colyseus_peer.JOINED, colyseus_peer.JOIN_ACK)
                urls = await colyseus_peer.seat_urls(http, f"http://{address}")
                return [Seat(url, None, colyseus_peer.PREFIX, handshake) for url in urls]

            yield Server([process], None, new_room)
