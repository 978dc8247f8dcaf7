"""How long stored things last."""

from dataclasses import dataclass

from tripeaks_server.domain.challenge.challenge import DAY_MS
from tripeaks_server.domain.room.room import Room

OUTCOME_MS = 600_000
TICKET_MS = 600_000
"""For this long, a player who asks again for a quick race is led back to an unfinished one."""
LOAD_TEST_MS = 3_600_000
"""The most that a load test's players, and replays of their races, are kept."""
ADDRESS_MS = 7 * DAY_MS
"""The most that the hash of a player's last address is kept, in case it is to be banned."""
MARKER_MS = 30 * DAY_MS
"""How long a race stays marked as counted, or a player as deleted. It must outlast any outage."""


@dataclass(frozen=True, slots=True)
class Lifetimes:
    room_ms: int
    """How long a room lasts after its last player has gone."""
    replay_ms: int
    """How long a replay lasts after its deal opens to everybody."""
    player_ms: int
    """How long a player lasts after the last use of a token."""
    lease_ms: int = 6_000
    """How long a gateway can be silent before the others take it for dead."""

    @property
    def backstop_ms(self) -> int:
        """How long a room's keys outlast its deadline, so that an outage loses no race."""
        return self.room_ms + self.replay_ms + DAY_MS

    @property
    def name_index_ms(self) -> int:
        """How long the list of rooms that hold a player's name lasts. It outlasts those rooms."""
        return max(self.room_ms, self.player_ms) + self.backstop_ms

    def of_room(self, room: Room) -> int:
        """A room with a title, or where two people have raced, lasts as long as a player does."""
        return max(self.room_ms, self.player_ms) if room.is_worth_keeping else self.room_ms
