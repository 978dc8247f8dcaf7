"""How long to wait, how long to keep trying, and what time the server has."""

import random
from collections import deque
from dataclasses import dataclass

_CLOCK_SAMPLES = 8
_MOST_PATIENCE = 4


@dataclass(frozen=True, kw_only=True)
class Timing:
    """The SDK's patience, in seconds."""

    answer_timeout_s: float = 10
    """Beyond this, a request or a socket that owes an answer counts as lost, and is retried.

    Each socket that is lost so doubles the next one's time, up to four times this.
    """
    heartbeat_s: float = 15
    """A socket that has answered nothing for this long is pinged."""
    retry_for_s: float = 60
    """How long to keep retrying and reconnecting without success. Beyond it, the error is raised.

    The time by which sockets outwait `answer_timeout_s` is added to it.
    The server remembers a key for 10 minutes, so after that only a move is sure to count once.
    """
    first_pause_s: float = 0.2
    """The longest pause before the first retry. It doubles with each failure."""
    longest_pause_s: float = 5


class Backoff:
    """The pauses between attempts. They are jittered, so that a crowd does not return as one."""

    def __init__(self, timing: Timing) -> None:
        self._timing = timing
        self.reset()

    def reset(self) -> None:
        self._ceiling = self._timing.first_pause_s
        self._give_up_at: float | None = None

    def extend(self, seconds: float) -> None:
        """Put off giving up."""
        if self._give_up_at is not None:
            self._give_up_at += seconds

    def next_pause(self, now: float, at_least: float = 0) -> float | None:
        """The pause after a failure, or None if it is time to give up."""
        if self._give_up_at is None:
            self._give_up_at = now + self._timing.retry_for_s
        ceiling = min(self._ceiling, self._timing.longest_pause_s)
        self._ceiling = ceiling * 2
        pause = at_least + random.uniform(ceiling / 4, ceiling)
        return pause if now + pause < self._give_up_at else None


class Patience:
    """How long a socket may owe an answer.

    A slow server still does the work of a try that was given up. If every try were as short, the
    retries would make work faster than it could finish any.
    """

    def __init__(self, timing: Timing) -> None:
        self._usual_s = self.seconds = timing.answer_timeout_s

    @property
    def extra_s(self) -> float:
        return self.seconds - self._usual_s

    def grow(self) -> None:
        self.seconds = min(self.seconds * 2, self._usual_s * _MOST_PATIENCE)

    def note_answer(self, took_s: float) -> None:
        if took_s < self._usual_s:
            self.seconds = self._usual_s


class ServerClock:
    """The offset from a local monotonic clock to the server's, from round trips."""

    def __init__(self) -> None:
        self._samples: deque[tuple[float, float]] = deque(maxlen=_CLOCK_SAMPLES)
        self._offset_ms = 0.0

    def forget(self) -> None:
        """Distrust earlier samples: a monotonic clock stands still while a laptop sleeps."""
        self._samples.clear()

    def sample(self, server_ms: int, sent_at: float, answered_at: float) -> None:
        midpoint_ms = (sent_at + answered_at) / 2 * 1000
        self._samples.append((answered_at - sent_at, server_ms - midpoint_ms))
        # The quickest round trip leaves the least room for error.
        _, self._offset_ms = min(self._samples)

    def read(self, now: float) -> int:
        return round(now * 1000 + self._offset_ms)
