"""How often one player may change a room, since each change is sent to everybody in it."""

from dataclasses import replace

from tripeaks_protocol.errors import ErrorCode
from tripeaks_protocol.refusal import Refusal
from tripeaks_server.domain.room import Room

CHANGES_AT_ONCE = 100
"""Enough for a host to give each of 64 seats a head start."""
CHANGES_A_SECOND = 2
_EACH_MS = 1000 // CHANGES_A_SECOND


def charged(before: Room, after: Room, player: str, now: int) -> Room:
    """The room after a change of this player's, if they have not made too many."""
    if after == before:
        return after
    resting = {other: at for other, at in after.rested_at.items() if at > now}
    resting[player] = resting.get(player, now) + _EACH_MS
    if resting[player] - now > CHANGES_AT_ONCE * _EACH_MS:
        most = f"{CHANGES_AT_ONCE} at once, then {CHANGES_A_SECOND} a second"
        raise Refusal(ErrorCode.RATE_LIMITED, f"too many changes to this room: the most is {most}")
    return replace(after, rested_at=resting)
