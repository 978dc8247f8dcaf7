"""How long stored things last."""

from dataclasses import dataclass

DAY_MS = 86_400_000
OUTCOME_MS = 600_000
LEASE_MS = 6_000


@dataclass(frozen=True, slots=True)
class Lifetimes:
    room_ms: int = DAY_MS
    """From when the last player was connected."""
    replay_ms: int = 30 * DAY_MS
    """From the end of the race."""
    player_ms: int = 400 * DAY_MS
    """From the last use of a token."""
