"""When to hold progress back, so that several steps share one write to each socket."""

from time import monotonic

_BUSY_FRAMES_A_SECOND = 7000
_BUSY_WINDOW_S = 0.25
_BIG_AUDIENCE = 32
_BIG_WINDOW_S = 0.1


class Coalescing:
    """At a human pace a window saves nothing and delays rivals, so it applies only under load."""

    def __init__(self) -> None:
        self._second = 0
        self._frames = 0
        self._is_busy = False

    def window_s(self, viewers: int, steps: int = 1) -> float:
        """Call it for all progress, with the number of sockets in its room."""
        if viewers > _BIG_AUDIENCE:
            # Not counted as load, or one big room would slow every small one's progress.
            return _BIG_WINDOW_S
        second = int(monotonic())
        if second != self._second:
            self._is_busy = second == self._second + 1 and self._frames > _BUSY_FRAMES_A_SECOND
            self._second, self._frames = second, 0
        self._frames += (viewers - 1) * steps
        return _BUSY_WINDOW_S if self._is_busy else 0
