"""Runs py-spy on a gateway."""

import contextlib
import os
import shutil
import signal
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

from click import ClickException


class Profiler:
    """Writes a flame graph to an `.svg`, and folded stacks to any other file. None does nothing."""

    def __init__(self, output: Path | None) -> None:
        self._command: list[str] = []
        if output:
            folders = os.pathsep.join([str(Path(sys.executable).parent), *os.get_exec_path()])
            if not (program := shutil.which("py-spy", path=folders)):
                raise ClickException("--profile needs py-spy: pip install py-spy")
            kind = "flamegraph" if output.suffix == ".svg" else "raw"
            self._command = [program, "record", "--function", "--nonblocking", "--rate", "200"]
            self._command += ["--format", kind, "--output", str(output)]

    @contextlib.contextmanager
    def watching(self, pid: int) -> Iterator[None]:
        """An idle gateway gives no samples, so other servers' turns leave no mark."""
        if not self._command:
            yield
            return
        with subprocess.Popen([*self._command, "--pid", str(pid)], stdout=sys.stderr) as spy:
            try:
                yield
            finally:
                spy.send_signal(signal.SIGINT)
