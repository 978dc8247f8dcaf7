"""Many sockets' small jobs, done in a row once the event loop has finished reading."""

import asyncio
import logging
from collections.abc import Callable

logger = logging.getLogger("tripeaks")


class Chores:
    """Like the loop's `call_soon`, at a fraction of its cost for each callback."""

    def __init__(self) -> None:
        self._loop = asyncio.get_running_loop()
        self._waiting: list[Callable[[], None]] = []

    def add(self, chore: Callable[[], None]) -> None:
        if not self._waiting:
            self._loop.call_soon(self._do_all)
        self._waiting.append(chore)

    def _do_all(self) -> None:
        chores, self._waiting = self._waiting, []
        for chore in chores:
            try:
                chore()
            except Exception:
                logger.exception("a socket's work failed")
