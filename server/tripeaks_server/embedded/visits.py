"""Reaching a data folder's Redis for the length of one command, with or without a server on it."""

import os
import subprocess
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from tripeaks_server.embedded import data, memory, process
from tripeaks_server.embedded.errors import EmbeddedRedisError, refuse_windows
from tripeaks_server.embedded.locks import wait_for_lock
from tripeaks_server.embedded.supervisor import EmbeddedRedis

# A command holds this for as long as it runs a Redis of its own. Another that borrowed that
# Redis would lose it in mid-work, so it waits its turn.
TURN_FILE = "visit-lock"
_POLL_SECONDS = 0.1


@contextmanager
def visit(data_dir: Path, say: Callable[[str], None], *, create: bool = False) -> Iterator[str]:
    """Gives the URL of the running server's Redis, or else of one that runs until the block ends.

    A folder that no server has used is an error, unless it is to be `create`d.
    """
    refuse_windows()
    data_dir = data_dir.expanduser().absolute()
    with ExitStack() as stack:
        try:
            folder = _folder_of(data_dir, create)
            turn = stack.enter_context((folder / TURN_FILE).open("a"))
        except OSError as error:
            raise data.unusable(data_dir, error) from error
        wait_for_lock(turn, say, f"Waiting for another command to finish with {data_dir}.")

        deadline = time.monotonic() + process.PATIENCE_SECONDS
        while True:
            try:
                # The server's bound is not known here, and a restore must not fail on a guess.
                redis = stack.enter_context(EmbeddedRedis(data_dir, say, memory.NO_BOUND))
                stack.enter_context(_stopping_if_we_are_killed(redis.pid))
                url = redis.url
                break
            except data.InUse:
                if socket := data.find_socket(folder):
                    url = process.url_of(socket)
                    turn.close()
                    break
            if time.monotonic() > deadline:
                raise EmbeddedRedisError(
                    f"A tripeaks server is using {data_dir}, but its Redis can't be reached. "
                    "If it is still starting, try again; otherwise see the server's output."
                )
            time.sleep(_POLL_SECONDS)
        yield url


@contextmanager
def _stopping_if_we_are_killed(pid: int) -> Iterator[None]:
    """Has a shell stop a process once our end of a pipe closes, which even SIGKILL brings about."""
    command = ["/bin/sh", "-c", f"read -r _; kill {pid}"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, start_new_session=True) as shell:
        try:
            yield
        finally:
            shell.kill()


def _folder_of(data_dir: Path, create: bool) -> Path:
    folder = data.redis_folder(data_dir)
    if create:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    elif not folder.is_dir():
        raise EmbeddedRedisError(
            f"There is no Tri Peaks data in {data_dir}. "
            "Pass the --data-dir or the --redis-url that `tripeaks serve` is given."
        )
    # Under sudo, Redis would leave files that the server's own user could not open.
    if os.geteuid() == 0 and (owner := folder.stat().st_uid) != 0:
        raise EmbeddedRedisError(
            f"{data_dir} belongs to another user. Run this as that user: sudo -u '#{owner}' …"
        )
    return folder.resolve()
