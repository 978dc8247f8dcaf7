"""The limit on a process's open files, of which each connection takes one."""

import asyncio
import contextlib
import logging
import math
import sys
import time
from collections.abc import Callable

if sys.platform != "win32":
    import resource

logger = logging.getLogger("tripeaks")

# macOS has no hard limit, but refuses an infinite soft one. Every version of it allows this many.
_MOST_ON_MACOS = 10_240
_RESERVED_FILES = 128
_WARNING_INTERVAL_S = 60
_REMEDY = "raise the hard limit (ulimit -Hn, or systemd's LimitNOFILE), or add --workers"


def raise_limit() -> None:
    """Raises the soft limit as far as is allowed. Workers and the embedded Redis inherit it."""
    if sys.platform == "win32":
        return
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    for wanted in (hard, _MOST_ON_MACOS):
        if wanted != resource.RLIM_INFINITY and wanted > soft != resource.RLIM_INFINITY:
            with contextlib.suppress(OSError, ValueError):
                resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))
                return


class Reserve:
    """The last files under the limit. Half serve one HTTP request each, and half wait for Redis.

    At the limit itself, libuv would close every new connection without a word to anybody.
    """

    def __init__(self) -> None:
        self._borrowers: dict[asyncio.Transport, Callable[[], None]] = {}
        """The connections that hold a reserved file, oldest first, and how to close each."""
        self._warned_at = -math.inf

    def __contains__(self, transport: asyncio.Transport) -> bool:
        return transport in self._borrowers

    def note_opened(self, transport: asyncio.Transport, turn_away: Callable[[], None]) -> None:
        if sys.platform == "win32":
            return
        limit, _ = resource.getrlimit(resource.RLIMIT_NOFILE)
        reserved = min(_RESERVED_FILES, limit // 4)
        # A new file gets the lowest free number, so all those below it are in use.
        number = transport.get_extra_info("socket").fileno()
        if limit == resource.RLIM_INFINITY or number < limit - reserved:
            return
        self._warn(limit)
        self._borrowers[transport] = turn_away
        if len(self._borrowers) > reserved // 2:
            oldest = next(iter(self._borrowers))
            self._borrowers.pop(oldest)()

    def note_closed(self, transport: asyncio.Transport) -> None:
        self._borrowers.pop(transport, None)

    def _warn(self, limit: int) -> None:
        now = time.monotonic()
        if now - self._warned_at >= _WARNING_INTERVAL_S:
            self._warned_at = now
            logger.warning("near the open-file limit", extra={"limit": limit, "remedy": _REMEDY})
