"""How one gateway is set up."""

import ctypes
import multiprocessing
from dataclasses import dataclass, field
from urllib.parse import urlsplit

from tripeaks_server.domain.room.pace import DEFAULT_PACE, Pace
from tripeaks_server.gateway.logs import LogSettings
from tripeaks_server.store.lifetimes import Lifetimes

MAX_MESSAGE_BYTES = 16_384
"""The most in a frame or a request body. The largest honest one holds a three-pack deck."""
_LONGEST_URL_BYTES = 256


class TunnelAddress:
    """A C string in shared memory. It has no lock, since a killed worker could leave one held."""

    def __init__(self) -> None:
        self._text = multiprocessing.RawArray(ctypes.c_char, _LONGEST_URL_BYTES)

    def get(self) -> str | None:
        """None while there is no tunnel."""
        return ctypes.string_at(self._text).decode() or None

    def set(self, url: str) -> None:
        # Written backwards, the string is empty until it is whole, so no reader sees half of it.
        self.clear()
        for place, byte in reversed(list(enumerate(url.encode() + b"\0"))):
            self._text[place] = bytes([byte])

    def clear(self) -> None:
        self._text[0] = b"\0"


@dataclass(frozen=True)
class Config:
    redis_url: str = field(repr=False)
    lifetimes: Lifetimes
    logs: LogSettings
    public_url: str | None = None
    tunnel_address: TunnelAddress | None = None
    network_url: str | None = None
    rate_limits: bool = True
    replica_wait: bool = True
    """Whether an answer waits for Redis's replica, if it has one."""
    trusted_proxies: tuple[str, ...] = ()
    load_test_key: str | None = field(default=None, repr=False)
    access_code: str | None = field(default=None, repr=False)
    blocked_words: str = field(default="", repr=False)
    """The text of the host's file of words that names and chat may not hold."""
    has_metrics: bool = False
    drain_delay_s: int = 0
    patience_s: float = 10
    """How long a client has to send a whole request, or a socket's `join`."""
    keep_alive_s: int = 75
    """For an idle connection. A load balancer answers 502 if we close one that it still holds."""
    pace: Pace = DEFAULT_PACE

    @property
    def prefix(self) -> str:
        """The path that the app is served under, such as /cards. Empty at a host's root."""
        return urlsplit(self.public_url or "").path

    def current_public_url(self) -> str | None:
        """Where invites point. Ask each time: a tunnel's address changes while the server runs."""
        return self.tunnel_address.get() if self.tunnel_address else self.public_url
