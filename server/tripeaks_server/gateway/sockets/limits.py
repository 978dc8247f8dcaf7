"""Rate limits that one socket can keep for itself."""

import time

COMMANDS_PER_SECOND = 60
COMMAND_BURST = 400
MOST_STRAY_FRAMES = 4096
"""Pings, fragments and the like: they are no commands, but are work all the same."""
MOST_WAITING_COMMANDS = 4096
"""A client may send a whole run at once, which is 2,000 moves at most."""
PAUSE_AFTER_REFUSAL_S = 0.002
"""A socket waits this long after an unreadable or refused frame, so that a flood is cheap."""


class TokenBucket:
    """A rate limit with a burst, kept as the time at which the bucket will be full again."""

    __slots__ = ("_each_s", "_full_at", "_size_s")

    def __init__(self, burst: int, a_second: int) -> None:
        self._each_s = 1 / a_second
        # Half a token more, so that rounding can't cost the last one.
        self._size_s = (burst + 0.5) * self._each_s
        self._full_at = 0.0

    def take(self, amount: int = 1) -> bool:
        now = time.monotonic()
        full_at = (self._full_at if self._full_at > now else now) + amount * self._each_s
        if full_at - now > self._size_s:
            return False
        self._full_at = full_at
        return True
