"""File locks that end with their process, however it dies."""

import sys
from collections.abc import Callable
from typing import IO

if sys.platform != "win32":
    import fcntl


def try_lock(file: IO[str]) -> bool:
    """Hold `file` until it is closed, unless someone else does.

    Python opens files close-on-exec, so neither Redis nor a spawned worker keeps the lock alive.
    """
    try:
        fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    return True


def wait_for_lock(file: IO[str], say: Callable[[str], None], why: str) -> None:
    if not try_lock(file):
        say(why)
        fcntl.flock(file, fcntl.LOCK_EX)
