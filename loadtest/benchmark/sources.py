"""Whose code a server runs: the working tree's, or a commit's."""

import contextlib
import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from click import ClickException

_ROOT = Path(__file__).resolve().parents[2]
_HOMES = {"tripeaks_protocol": "protocol", "tripeaks_server": "server"}


def server_environment() -> dict[str, str]:
    """Ours, less any settings. A server that compiles its modules at each start is larger."""
    unwanted = ("TRIPEAKS_", "PYTHONDONTWRITEBYTECODE")
    return {name: value for name, value in os.environ.items() if not name.startswith(unwanted)}


class Source:
    """Raises ClickException unless Python really imports the packages from under `root`."""

    python = (sys.executable, "-P")
    """With -P, neither the current folder nor a script's own can shadow a module."""

    def __init__(self, root: Path = _ROOT) -> None:
        homes = {package: root.resolve() / home for package, home in _HOMES.items()}
        path = os.pathsep.join(map(str, homes.values()))
        self.environment = server_environment() | {"PYTHONPATH": path}
        self._outputs: dict[tuple[str | Path, ...], str] = {}
        for package, home in homes.items():
            found = Path(self.run("-c", f"import {package}; print({package}.__file__)").strip())
            if not found.is_relative_to(home):
                raise ClickException(f"{package} should come from {home}, but came from {found}")
        self.run("-m", "compileall", "-q", *homes.values())

    def run(self, *arguments: str | Path) -> str:
        """What Python prints with this code on its path. Each command is run only once."""
        if arguments not in self._outputs:
            self._outputs[arguments] = subprocess.check_output(
                [*self.python, *arguments], env=self.environment, text=True, timeout=120
            )
        return self._outputs[arguments]


@contextlib.contextmanager
def source_at(commit: str) -> Iterator[Source]:
    command = ["git", "archive", "--end-of-options", commit, *_HOMES.values()]
    archive = subprocess.run(command, cwd=_ROOT, capture_output=True, check=False)
    if archive.returncode:
        raise ClickException(f"git can't give {commit}: {archive.stderr.decode().strip()}")
    with tempfile.TemporaryDirectory(prefix="tripeaks-") as folder:
        subprocess.run(["tar", "-x"], input=archive.stdout, cwd=folder, check=True)
        yield Source(Path(folder))
