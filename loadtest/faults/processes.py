"""The Redis and the gateways of a run, as processes to start, freeze and kill."""

import asyncio
import contextlib
import itertools
import os
import re
import signal
import subprocess
import sys
import time
from collections.abc import Awaitable, Callable, Iterator, Mapping
from pathlib import Path

import httpx
import redis.asyncio

from loadtest.faults.launcher import BUG_VARIABLE
from loadtest.faults.relay import Relay
from tripeaks_server.cli.proxy import LOOPBACK, Streams
from tripeaks_server.cli.temporary_server import temporary_environment
from tripeaks_server.embedded import find_redis

_ROOT = Path(__file__).parents[2]
_ANNOUNCED_PORT = re.compile(rf"http://{re.escape(LOOPBACK)}:(\d+)\s")
_PROBE_TIMEOUT_S = 15
# A gateway takes up to a second to notice a new replica.
_REPLICATED_S = 2


class Process:
    """A process in its own group, so Ctrl-C reaches only the run, and a kill leaves no child."""

    def __init__(self, log: Path) -> None:
        self._log = log
        self._process: subprocess.Popen[bytes] | None = None
        log.touch()

    @property
    def output(self) -> str:
        """All that the process has printed, across its restarts."""
        return self._log.read_text(errors="replace")

    @property
    def is_killed(self) -> bool:
        return self._process is None

    def check_alive(self) -> None:
        if self._process and (code := self._process.poll()) is not None:
            raise Stalled(f"{self._log.stem} exited with code {code}:\n{self.output[-2000:]}")

    def kill(self) -> None:
        if self._process:
            with self._process:
                self._signal(signal.SIGKILL)
            self._process = None

    @contextlib.contextmanager
    def frozen(self) -> Iterator[None]:
        self._signal(signal.SIGSTOP)
        try:
            yield
        finally:
            self._signal(signal.SIGCONT)

    def _spawn(self, command: list[str], env: Mapping[str, str] | None = None) -> None:
        with self._log.open("ab") as log:
            self._process = subprocess.Popen(
                command,
                bufsize=0,
                stdin=subprocess.PIPE,
                stdout=log,
                stderr=log,
                env=env,
                cwd=_ROOT,
                process_group=0,
            )

    def _signal(self, number: signal.Signals) -> None:
        if self._process:
            with contextlib.suppress(ProcessLookupError):
                os.killpg(self._process.pid, number)


class Redis(Process):
    def __init__(self, folder: Path) -> None:
        folder.mkdir(exist_ok=True)
        super().__init__(folder / "redis.log")
        self._folder = folder
        self._successors = (folder / f"replica-{number}" for number in itertools.count())

    @property
    def url(self) -> str:
        return f"unix://{self._socket}"

    @property
    def _socket(self) -> Path:
        # A Unix socket, since another program could take a port while Redis is down.
        return self._folder / "redis.sock"

    async def start(self) -> None:
        command = [
            str(find_redis(print)),
            *("--port", "0", "--unixsocket", str(self._socket), "--dir", str(self._folder)),
            *("--save", "", "--appendonly", "yes", "--appendfsync", "always"),
            # A low threshold, so that a run also sees the append-only file being rewritten.
            *("--auto-aof-rewrite-min-size", "8mb", "--repl-diskless-sync-delay", "0"),
        ]
        self._spawn(command)
        await wait_for(self._has_loaded, "Redis to start")

    async def fail_over(self, cut_s: float) -> None:
        """Gains a replica, loses touch with it, and dies. The replica then takes its name."""
        replica, replication = Redis(next(self._successors)), Relay([self])
        try:
            await replica.start()
            async with replication.listening():
                await replica.call(f"REPLICAOF {LOOPBACK} {replication.port}")
                await wait_for(replica._is_in_step, "the replica to catch up")
                await asyncio.sleep(_REPLICATED_S)
                with replication.dropping_replies(self):
                    await asyncio.sleep(cut_s / 2)
            # The link was silent, and is now closed, so the master no longer lists its replica.
            await asyncio.sleep(cut_s / 2)
            self.kill()
            await replica.call("REPLICAOF NO ONE")
            self._folder = replica._folder
            self._process, replica._process = replica._process, None
        finally:
            replica.kill()

    async def _is_in_step(self) -> bool:
        """Whether this replica has caught up and saved its data, and so could survive a kill."""
        async with self.client() as client:
            info = await client.info()
        is_writing = info["aof_rewrite_in_progress"] or info["aof_rewrite_scheduled"]
        return info["master_link_status"] == "up" and not is_writing

    async def connect(self) -> Streams:
        return await asyncio.open_unix_connection(self._socket)

    async def call(self, command: str) -> None:
        reader, writer = await self.connect()
        with contextlib.closing(writer):
            writer.write(f"{command}\r\n".encode())
            if not (reply := await reader.readline()).startswith((b"+", b":")):
                raise ConnectionError(f"Redis answered {command} with {reply!r}")

    def client(self) -> redis.asyncio.Redis:
        return redis.asyncio.Redis.from_url(self.url, decode_responses=True, protocol=2)

    async def keys(self, pattern: str) -> list[str]:
        async with self.client() as client:
            return [key async for key in client.scan_iter(pattern, count=1000)]

    async def _has_loaded(self) -> bool:
        self.check_alive()
        with contextlib.suppress(OSError):
            await self.call("PING")
            return True
        return False


class Gateway(Process):
    def __init__(self, log: Path, redis_url: str, bug: str | None, http: httpx.AsyncClient) -> None:
        super().__init__(log)
        self._http = http
        self._port: int | None = None
        self._command = [
            *(sys.executable, "-m", "loadtest.faults.launcher"),
            *("--host", LOOPBACK, "--port", "0", "--redis-url", redis_url),
            # Hundreds of players share one address here.
            "--no-rate-limits",
            # A short wait leaves places for ghosts and bots.
            *("--quick-wait", "1s"),
        ]
        self._env = temporary_environment() | {BUG_VARIABLE: bug or ""}

    async def start(self) -> None:
        earlier = len(self.output)
        self._spawn(self._command, self._env)

        async def is_serving() -> bool:
            if announced := _ANNOUNCED_PORT.search(self.output, earlier):
                self._port = int(announced[1])
            return await self.is_ready()

        await wait_for(is_serving, "a gateway to start")

    def kill(self) -> None:
        # Forget the dead gateway's port, which may go to another program now.
        self._port = None
        super().kill()

    def skew_clock(self, seconds: float) -> None:
        assert self._process
        assert self._process.stdin
        self._process.stdin.write(f"{seconds}\n".encode())

    async def connect(self) -> Streams:
        if self._port is None:
            raise ConnectionRefusedError("the gateway is down")
        return await asyncio.open_connection(LOOPBACK, self._port)

    async def readiness(self) -> int | None:
        """The status of `/readyz`, if it answers."""
        if self._port is not None:
            url = f"http://{LOOPBACK}:{self._port}/readyz"
            with contextlib.suppress(httpx.TransportError):
                return (await self._http.get(url, timeout=_PROBE_TIMEOUT_S)).status_code
        return None

    async def is_ready(self) -> bool:
        self.check_alive()
        return await self.readiness() == httpx.codes.OK


PATIENCE_S = 60
_LOOK_EVERY_S = 0.02


class Stalled(Exception):
    """The run can't go on."""


async def wait_for(condition: Callable[[], bool | Awaitable[bool]], what: str) -> None:
    deadline = time.monotonic() + PATIENCE_S
    while not (holds if isinstance(holds := condition(), bool) else await holds):
        if time.monotonic() > deadline:
            raise Stalled(f"waited {PATIENCE_S} s for {what}")
        await asyncio.sleep(_LOOK_EVERY_S)
