"""How one gateway is set up."""

from dataclasses import dataclass, field

from tripeaks_server.store.lifetimes import Lifetimes

MAX_MESSAGE_BYTES = 16_384
"""For a frame and a request body alike. The largest honest one is a three-pack deck."""


@dataclass(frozen=True)
class Config:
    redis_url: str
    public_url: str | None = None
    network_url: str | None = None
    rate_limits: bool = True
    lifetimes: Lifetimes = field(default_factory=Lifetimes)
