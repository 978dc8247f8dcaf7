"""Chooses the program that will be our Redis."""

import os
import re
import shutil
import subprocess
from collections.abc import Callable, Iterator
from pathlib import Path

from tripeaks_server.embedded.download import cached_valkey
from tripeaks_server.embedded.errors import EmbeddedRedisError, install_advice, refuse_windows

NAMES = ["valkey-server", "redis-server"]
OLDEST_MAJOR = 7


def find_redis(say: Callable[[str], None]) -> Path:
    """A Valkey or Redis server from PATH, else from the user's cache, installing it if need be."""
    refuse_windows()
    for binary in _on_path():
        fault = _fault(binary)
        if fault is None:
            return binary
        say(f"Not using {binary}: {fault}.")
    binary = cached_valkey(say)
    if fault := _fault(binary):
        raise EmbeddedRedisError(f"Cannot use {binary}: {fault}. {install_advice()}")
    return binary


def version_of(binary: Path) -> str | None:
    """The version, such as "Valkey 9.1.0". None if the program fails or is not a Redis."""
    try:
        answer = subprocess.run(
            [binary, "--version"], stdin=subprocess.DEVNULL, capture_output=True, timeout=30
        )
    except (OSError, subprocess.TimeoutExpired):
        return None
    # Valkey 7 calls itself just "Server".
    found = re.match(rb"(Redis )?.*?\bv=(\d+\.\d+\.\d+)", answer.stdout)
    if found is None:
        return None
    return f"{'Redis' if found[1] else 'Valkey'} {found[2].decode()}"


def _on_path() -> Iterator[Path]:
    """Searches folder by folder, so the first on PATH wins, whether it has Valkey or Redis."""
    for folder in dict.fromkeys(os.get_exec_path()):
        for name in NAMES:
            if found := shutil.which(name, path=folder):
                yield Path(found).absolute()


def _fault(binary: Path) -> str | None:
    version = version_of(binary)
    if version is None:
        return "it does not answer --version on this machine"
    if int(re.findall(r"\d+", version)[0]) < OLDEST_MAJOR:
        return f"it is {version}, and {OLDEST_MAJOR}.0 or newer is needed"
    return None
