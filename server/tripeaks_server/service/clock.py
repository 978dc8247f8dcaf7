"""Redis's time, carried forward between readings. The gateway's own wall clock is never used."""

import time


class Clock:
    def __init__(self) -> None:
        self._offset_ms = 0.0

    def observe(self, redis_now: int) -> None:
        self._offset_ms = redis_now - time.monotonic() * 1000

    def now(self) -> int:
        return int(time.monotonic() * 1000 + self._offset_ms)
