"""Installs a pinned Valkey into the user's cache."""

import asyncio
import shutil
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import platformdirs

from tripeaks_server.embedded.errors import EmbeddedRedisError, install_advice
from tripeaks_server.embedded.locks import try_lock, wait_for_lock

CHANNEL = "conda-forge"
PACKAGE = "valkey-server"
VERSION = "9.1.0"


def cached_valkey(say: Callable[[str], None]) -> Path:
    prefix = platformdirs.user_cache_path("tripeaks") / f"{PACKAGE}-{VERSION}"
    binary = prefix / "bin" / PACKAGE
    # Written last, so that an interrupted install is never taken for a whole one.
    receipt = prefix / "installed"

    def installed() -> bool:
        return receipt.exists() and binary.exists()

    try:
        if installed():
            return binary
        prefix.parent.mkdir(parents=True, exist_ok=True)
        with (prefix.parent / "install.lock").open("a") as lock:
            if not try_lock(lock):
                say("Waiting for another process to finish installing Valkey.")
                wait_for_lock(lock)
            if not installed():
                say(f"No Redis found. Installing Valkey {VERSION} from {CHANNEL} into {prefix}")
                _install(prefix)
                receipt.touch()
    # Rattler's errors have no base class of their own.
    except Exception as error:
        cause = " ".join(str(error).split()).rstrip(".")
        raise EmbeddedRedisError(
            f"Could not install Valkey {VERSION} from {CHANNEL}: {cause}.\n{install_advice()}"
        ) from error
    return binary


def _install(prefix: Path) -> None:
    downloads = prefix.parent / "downloads"
    for leftover in (prefix, downloads):
        shutil.rmtree(leftover, ignore_errors=True)
    try:
        _run(prefix, downloads)
    finally:
        shutil.rmtree(downloads, ignore_errors=True)


def _run(prefix: Path, downloads: Path) -> None:
    try:
        asyncio.get_running_loop()
    except RuntimeError:
        asyncio.run(_fetch(prefix, downloads))
    else:
        # A thread has only one event loop, and the caller's is in use.
        with ThreadPoolExecutor(1) as thread:
            thread.submit(asyncio.run, _fetch(prefix, downloads)).result()


async def _fetch(prefix: Path, downloads: Path) -> None:
    import rattler  # Large, and needed once in a machine's life.

    records = await rattler.solve(
        [CHANNEL],
        [f"{PACKAGE}=={VERSION}"],
        gateway=rattler.Gateway(cache_dir=downloads / "index"),
        virtual_packages=rattler.VirtualPackage.detect(),
    )
    await rattler.install(records, prefix, cache_dir=downloads / "packages", show_progress=False)
