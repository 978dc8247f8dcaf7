"""Rate limits that one socket can keep for itself."""

import time

from tripeaks_protocol.errors import ErrorCode
from tripeaks_protocol.refusal import Refusal

COMMANDS_PER_SECOND = 60
COMMAND_BURST = 400


class CommandAllowance:
    """A token bucket."""

    __slots__ = ("_counted_at", "_left")

    def __init__(self) -> None:
        self._left = float(COMMAND_BURST)
        self._counted_at = time.monotonic()

    def spend(self) -> None:
        now = time.monotonic()
        self._left = min(COMMAND_BURST, self._left + (now - self._counted_at) * COMMANDS_PER_SECOND)
        self._counted_at = now
        if self._left < 1:
            why = f"too many commands: a socket may send {COMMANDS_PER_SECOND} a second"
            raise Refusal(ErrorCode.RATE_LIMITED, why)
        self._left -= 1
