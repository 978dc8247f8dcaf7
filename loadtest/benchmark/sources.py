"""Whose code a server runs: the working tree's, or a commit's."""

import contextlib
import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path

from click import ClickException

from tripeaks_server.cli.temporary_server import temporary_environment

_ROOT = Path(__file__).resolve().parents[2]
_STOCK_SCRIPT = "loadtest/benchmark/stock.py"
_HOMES = {
    "tripeaks_protocol": "protocol",
    "tripeaks_server": "server",
    "tripeaks_client": "clients/python",
}


def server_environment() -> dict[str, str]:
    """Lets a server keep its bytecode, since one that compiles at each start is larger."""
    return temporary_environment() | {"PYTHONDONTWRITEBYTECODE": ""}


class Source:
    """Raises ClickException unless Python really imports the packages from under `root`."""

    python = (sys.executable, "-P")
    """With -P, neither the current folder nor a script's own can shadow a module."""

    def __init__(self, root: Path = _ROOT) -> None:
        self._root = root
        homes = {package: root.resolve() / home for package, home in _HOMES.items()}
        path = os.pathsep.join(map(str, homes.values()))
        self.environment = server_environment() | {"PYTHONPATH": path}
        for package, home in homes.items():
            found = Path(self._run("-c", f"import {package}; print({package}.__file__)").strip())
            if not found.is_relative_to(home):
                raise ClickException(f"{package} should come from {home}, but came from {found}")
        self._run("-m", "compileall", "-q", *homes.values())

    @cached_property
    def stock(self) -> list[str]:
        """The key of the stock of deals, and then some deals, as this code stores them."""
        # Some commits' scripts ask which game.
        return self._run(self._root / _STOCK_SCRIPT, "tri_peaks").splitlines()

    def _run(self, *arguments: str | Path) -> str:
        """What Python prints with this code on its path."""
        command = [*self.python, *arguments]
        return subprocess.check_output(command, env=self.environment, text=True, timeout=120)


@contextlib.contextmanager
def source_at(commit: str) -> Iterator[Source]:
    paths = [*_HOMES.values(), "clients/web", "clients/js/src", _STOCK_SCRIPT]
    command = ["git", "archive", "--end-of-options", commit, *paths]
    archive = subprocess.run(command, cwd=_ROOT, capture_output=True, check=False)
    if archive.returncode:
        raise ClickException(f"git can't give {commit}: {archive.stderr.decode().strip()}")
    with tempfile.TemporaryDirectory(prefix="tripeaks-") as folder:
        subprocess.run(["tar", "-x"], input=archive.stdout, cwd=folder, check=True)
        yield Source(Path(folder))
