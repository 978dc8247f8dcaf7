"""The client under test, as a process."""

import os
import signal
import subprocess
import threading
from collections.abc import Sequence
from contextlib import suppress

import click
import psutil

MOST_OUTPUT_MB = 10
_KEPT_BYTES = 4096
_SHOWN_LINES = 12
_SHOWN_COLUMNS = 200


class Program:
    """A command that has been handed a room. `stop` ends it, and whatever it has started."""

    def __init__(self, command: Sequence[str], url: str, room: str, races: int) -> None:
        env = os.environ | {"TRIPEAKS_URL": url, "TRIPEAKS_ROOM": room}
        env["TRIPEAKS_RACES"] = str(races)
        # A proxy from the environment would reach its own loopback, not ours.
        exempt = env.get("no_proxy") or env.get("NO_PROXY")
        env["no_proxy"] = env["NO_PROXY"] = f"{exempt},127.0.0.1" if exempt else "127.0.0.1"
        # A client in Python would lose its buffered output when it is killed.
        env.setdefault("PYTHONUNBUFFERED", "1")
        try:
            self._process = subprocess.Popen(
                [*command, f"{url}/r/{room}"],
                env=env,
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                bufsize=0,
                start_new_session=True,
            )
        except OSError as error:
            raise click.ClickException(
                f"can't start {command[0]!r}: {error.strerror}. Give a program and its arguments "
                "as separate words, as in: tripeaks check-client -- python bot.py"
            ) from None
        self.flooded = False
        self._tail = b""
        self._reader = threading.Thread(target=self._read, daemon=True)
        self._reader.start()

    @property
    def status(self) -> int | None:
        """The exit status: None while the client runs, and negative if a signal ended it."""
        return self._process.poll()

    def last_output(self) -> list[str]:
        """The last lines that the client printed, made safe for a terminal."""
        lines = self._tail.decode(errors="replace").expandtabs().splitlines()
        return [printable(line[:_SHOWN_COLUMNS]) for line in lines[-_SHOWN_LINES:]]

    def stop(self) -> None:
        if self.status is None:
            # Kill the client's children one by one, since they may have left its process group.
            for child in psutil.Process(self._process.pid).children(recursive=True):
                with suppress(psutil.Error):
                    child.kill()
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(self._process.pid, signal.SIGKILL)
        self._process.wait()
        self._reader.join(timeout=1)

    def _read(self) -> None:
        assert self._process.stdout
        size = 0
        with self._process.stdout as output:
            while not self.flooded and (data := output.read(65536)):
                self._tail = (self._tail + data)[-_KEPT_BYTES:]
                size += len(data)
                self.flooded = size > MOST_OUTPUT_MB * 1_000_000


def printable(text: str) -> str:
    return "".join(char if char.isprintable() else repr(char)[1:-1] for char in text)
