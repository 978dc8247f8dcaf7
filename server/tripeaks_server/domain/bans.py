"""Keeping a player, and perhaps their address, from playing for a time."""

from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Literal

from tripeaks_protocol.errors import ErrorCode
from tripeaks_protocol.refusal import Refusal


@dataclass(frozen=True, slots=True)
class Ban:
    player: str
    until: int
    addresses: tuple[str, ...] = ()
    """The hashes of the addresses that are banned with the player."""


def banned(who: Literal["you are", "your address is"], until: int) -> Refusal:
    return Refusal(ErrorCode.BANNED, f"{who} banned from this server until {in_utc(until)}")


def in_utc(instant: int) -> str:
    return f"{datetime.fromtimestamp(instant / 1000, UTC):%Y-%m-%d %H:%M:%S} UTC"
