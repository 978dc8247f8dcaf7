"""A throwaway server or Redis, for commands that need one of their own."""

import os
import re
import signal
import subprocess
import sys
import tempfile
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import partial
from typing import IO

import click
import psutil

from tripeaks_server.cli.signals import handling
from tripeaks_server.embedded import EmbeddedRedis

_URL = re.compile(r"http://127\.0\.0\.1:\d+")
_STOP_TIMEOUT_S = 30


@contextmanager
def temporary_server(*flags: str) -> Iterator[str]:
    """Run `tripeaks serve` with these flags on a free port and a temporary folder; give its URL.

    Both are gone afterwards, on Ctrl-C and SIGTERM too. Enter it in the main thread.
    """
    with _announcing(1, flags) as [url]:
        yield url


@contextmanager
def measured_temporary_server(*flags: str) -> Iterator[tuple[str, str]]:
    """As `temporary_server`, but give the URL of its metrics as well."""
    with _announcing(2, ("--metrics-port", "0", *flags)) as [url, metrics_url]:
        yield url, metrics_url


@contextmanager
def temporary_redis() -> Iterator[str]:
    """Run an embedded Redis on a temporary folder, and give its URL."""
    with (
        tempfile.TemporaryDirectory(prefix="tripeaks-") as folder,
        EmbeddedRedis(folder, say=partial(click.echo, err=True)) as redis,
    ):
        yield redis.url


def temporary_environment() -> dict[str, str]:
    """Leaves out the user's settings, since a temporary server must not touch their real Redis."""
    return {name: value for name, value in os.environ.items() if not name.startswith("TRIPEAKS_")}


@contextmanager
def _announcing(count: int, flags: Sequence[str]) -> Iterator[list[str]]:
    """Run the server, and give the first `count` URLs that it prints."""
    with (
        handling(signal.default_int_handler, ["SIGINT"]),
        # Turn other stop signals into SIGINT, which asyncio makes an orderly cancellation.
        handling(lambda *_: signal.raise_signal(signal.SIGINT), ["SIGTERM", "SIGHUP"]),
        tempfile.TemporaryDirectory(prefix="tripeaks-") as folder,
        _start("--port", "0", "--data-dir", folder, *flags) as server,
    ):
        try:
            assert server.stdout
            urls = [_read_url(server.stdout) for _ in range(count)]
            # A server whose output nobody reads would stall once the pipe is full.
            threading.Thread(target=server.stdout.read, daemon=True).start()
            yield urls
        finally:
            _stop(server)


def _start(*flags: str) -> subprocess.Popen[str]:
    return subprocess.Popen(
        [sys.executable, "-m", "tripeaks_server", "serve", *flags],
        env=temporary_environment(),
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        text=True,
        errors="replace",
        # In its own session the server misses Ctrl-C, and so outlives its clients.
        start_new_session=True,
    )


def _read_url(output: IO[str]) -> str:
    for line in output:
        if url := _URL.search(line):
            return url[0]
        click.echo(line, nl=False, err=True)
    raise click.ClickException("The temporary server did not start.")


def _stop(server: subprocess.Popen[str]) -> None:
    # An impatient second Ctrl-C must not take the folder from under a Redis that is still saving.
    with handling(lambda *_: None):
        server.terminate()
        try:
            server.wait(_STOP_TIMEOUT_S)
        except subprocess.TimeoutExpired:
            for process in psutil.Process(server.pid).children(recursive=True):
                with suppress(psutil.NoSuchProcess):
                    process.kill()
            server.kill()
