"""The programs that a deployment needs, and its compose file as Compose reads it."""

import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest

from tripeaks_server.embedded import find_redis
from tripeaks_server.embedded.download import from_conda_forge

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


def compose_config(*overlays, folder=None, **variables):
    """What `docker compose config` makes of the files, and of a `.env` in `folder`."""
    compose = from_conda_forge("docker-compose", COMPOSE_VERSION, "docker-compose")
    where = ["--project-directory", folder] if folder else ["--env-file", os.devnull]
    command = [compose, *where, "--profile", "*"]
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
