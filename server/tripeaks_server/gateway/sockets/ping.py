"""A socket's ping: as it is, for lag credit, and steady enough to show."""

import asyncio

_SAMPLES = 3
# Each change is news for the whole room, so small ones are not worth telling.
_LEAST_CHANGE_MS = 20
_LEAST_CHANGE_SHARE = 0.25
_FIRST_SAMPLE_PATIENCE_S = 0.1


class PingMeter:
    __slots__ = ("_first", "_samples", "least_ms", "ms")

    def __init__(self) -> None:
        self.least_ms = 0
        """Of the latest round trips."""
        self.ms: int | None = None
        self._samples: tuple[int, ...] = ()
        self._first = asyncio.get_running_loop().create_future()

    def add(self, round_trip_s: float) -> bool:
        """Returns whether `ms` has changed."""
        # Queues only ever add to a round trip, so the least is the truest.
        self._samples = (*self._samples, round(round_trip_s * 1000))[-_SAMPLES:]
        least = self.least_ms = min(self._samples)
        if self.ms is None:
            self._first.set_result(None)
        elif abs(least - self.ms) < max(_LEAST_CHANGE_MS, self.ms * _LEAST_CHANGE_SHARE):
            return False
        self.ms = least
        return True

    async def first(self) -> int | None:
        """The first pong travels with the join, so it is rarely more than a moment away."""
        await asyncio.wait([self._first], timeout=_FIRST_SAMPLE_PATIENCE_S)
        return self.ms
