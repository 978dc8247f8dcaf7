"""Installs programs from conda-forge into the user's cache, such as a pinned Valkey."""

import asyncio
import shutil
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import platformdirs

from tripeaks_server.embedded.errors import EmbeddedRedisError, install_advice
from tripeaks_server.embedded.locks import wait_for_lock

CHANNEL = "conda-forge"
PACKAGE = "valkey-server"
VERSION = "9.1.0"


def cached_valkey(say: Callable[[str], None]) -> Path:
    def say_why(line: str) -> None:
        say(f"No Redis found. {line}")

    try:
        return from_conda_forge(PACKAGE, VERSION, PACKAGE, say_why, title="Valkey")
    # Rattler's errors have no base class of their own.
    except Exception as error:
        cause = " ".join(str(error).split()).rstrip(".")
        raise EmbeddedRedisError(
            f"Could not install Valkey {VERSION} from {CHANNEL}: {cause}.\n{install_advice()}"
        ) from error


def from_conda_forge(
    package: str, version: str, program: str, say: Callable[[str], None] = print, title: str = ""
) -> Path:
    """The path of one of a package's programs. A `version` of "24" matches any 24.x."""
    prefix = platformdirs.user_cache_path("tripeaks") / f"{package}-{version}"
    binary = prefix / "bin" / program
    # The receipt is written last, so that an interrupted install is never taken for a whole one.
    receipt = prefix / "installed"

    def is_installed() -> bool:
        return receipt.exists() and binary.exists()

    if is_installed():
        return binary
    prefix.parent.mkdir(parents=True, exist_ok=True)
    with (prefix.parent / "install.lock").open("a") as lock:
        name = title or package
        wait_for_lock(lock, say, f"Waiting for another process to finish installing {name}.")
        if not is_installed():
            say(f"Installing {name} {version} from {CHANNEL} into {prefix}")
            _install(f"{package}={version}", prefix)
            receipt.touch()
    return binary


def _install(wanted: str, prefix: Path) -> None:
    downloads = prefix.parent / "downloads"
    for leftover in (prefix, downloads):
        shutil.rmtree(leftover, ignore_errors=True)
    try:
        _run(wanted, prefix, downloads)
    finally:
        shutil.rmtree(downloads, ignore_errors=True)


def _run(wanted: str, prefix: Path, downloads: Path) -> None:
    try:
        asyncio.get_running_loop()
    except RuntimeError:
        asyncio.run(_fetch(wanted, prefix, downloads))
    else:
        # A thread has only one event loop, and the caller's is in use.
        with ThreadPoolExecutor(1) as thread:
            thread.submit(asyncio.run, _fetch(wanted, prefix, downloads)).result()


async def _fetch(wanted: str, prefix: Path, downloads: Path) -> None:
    import rattler  # Slow to import, and needed only for the first install.

    records = await rattler.solve(
        [CHANNEL],
        [wanted],
        gateway=rattler.Gateway(cache_dir=downloads / "index"),
        virtual_packages=rattler.VirtualPackage.detect(),
    )
    await rattler.install(records, prefix, cache_dir=downloads / "packages", show_progress=False)
