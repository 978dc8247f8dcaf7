"""Timers for many rooms. Those that are due in the same tick share one of the event loop's."""

import asyncio
import logging
from collections.abc import Callable
from time import monotonic

logger = logging.getLogger("tripeaks")

_TICK_S = 0.01

Callback = Callable[[], None]


class Alarms:
    def __init__(self) -> None:
        self._due: dict[int, set[Callback]] = {}

    def add(self, delay_s: float, callback: Callback) -> int:
        """It rings up to a tick early. Gives the tick, which `cancel` needs."""
        now = monotonic()
        tick = int((now + delay_s) / _TICK_S)
        if tick not in self._due:
            self._due[tick] = set()
            asyncio.get_running_loop().call_later(tick * _TICK_S - now, self._ring, tick)
        self._due[tick].add(callback)
        return tick

    def cancel(self, tick: int, callback: Callback) -> None:
        self._due[tick].discard(callback)

    def _ring(self, tick: int) -> None:
        callbacks = self._due[tick]
        while callbacks:
            try:
                callbacks.pop()()
            except Exception:
                logger.exception("a room's alarm failed")
        del self._due[tick]
