"""The programs that a deployment needs, and its compose file as Compose reads it."""

import asyncio
import functools
import json
import os
import shutil
import subprocess
import tempfile
from pathlib import Path

import platformdirs
import pytest

from tripeaks_server.embedded import find_redis
from tripeaks_server.embedded.locks import wait_for_lock

ROOT = Path(__file__).parents[2]
COMPOSE_VERSION = "5.5.1"


def program(name):
    folders = os.pathsep.join([os.environ["PATH"], "/usr/sbin"])
    found = shutil.which(name, path=folders) or _embedded(name)
    return found or pytest.skip(f"{name} is not installed")


def _embedded(name):
    """The server that `tripeaks serve` would run, or the client beside it."""
    if name not in ("redis-server", "redis-cli"):
        return None
    server = find_redis(print)
    brand = server.name.removesuffix("-server")
    return shutil.which(name.replace("redis", brand), path=server.parent)


def compose_config(*overlays, **variables):
    """What `docker compose config` makes of the files. It needs no engine."""
    command = [_compose(), "--env-file", os.devnull, "--profile", "*"]
    for file in ("docker-compose.yml", *overlays):
        command += ["--file", file]
    done = subprocess.run(
        [*command, "config", "--format", "json"],
        env={"PATH": os.environ["PATH"], **variables},
        cwd=ROOT,
        capture_output=True,
        text=True,
    )
    assert (done.returncode, done.stderr) == (0, "")
    return json.loads(done.stdout)


@functools.cache
def _compose():
    prefix = platformdirs.user_cache_path("tripeaks") / f"docker-compose-{COMPOSE_VERSION}"
    prefix.parent.mkdir(parents=True, exist_ok=True)
    receipt = prefix / "installed"
    with (prefix.parent / "compose.lock").open("a") as lock:
        wait_for_lock(lock)
        if not receipt.exists():
            shutil.rmtree(prefix, ignore_errors=True)
            with tempfile.TemporaryDirectory() as downloads:
                asyncio.run(_install_compose(prefix, Path(downloads)))
            receipt.touch()
    return prefix / "bin" / "docker-compose"


async def _install_compose(prefix, downloads):
    import rattler  # Large, and needed once in a machine's life.

    records = await rattler.solve(
        ["conda-forge"],
        [f"docker-compose=={COMPOSE_VERSION}"],
        gateway=rattler.Gateway(cache_dir=downloads / "index"),
        virtual_packages=rattler.VirtualPackage.detect(),
    )
    await rattler.install(records, prefix, cache_dir=downloads / "packages", show_progress=False)
