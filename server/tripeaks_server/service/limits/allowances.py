"""The limits that hold across gateways. A school of 400 behind one address is inside them."""

from dataclasses import dataclass
from typing import Literal

Holder = Literal["address", "player"]


@dataclass(frozen=True, slots=True)
class Allowance:
    what: str
    holder: Holder
    burst: int
    a_minute: int
    """How many of the burst come back in a minute."""
    stores: int = 0
    """Roughly how many bytes each one adds to Redis."""

    @property
    def each_ms(self) -> int:
        return 60_000 // self.a_minute


REQUESTS = Allowance("requests", "address", 5000, 20_000)
SIGN_UPS = Allowance("sign-ups", "address", 500, 10, stores=600)
NEW_ROOMS = (
    Allowance("new rooms and challenges", "player", 60, 2),
    Allowance("new rooms and challenges", "address", 400, 30, stores=2000),
)
NEW_RACES = (
    Allowance("races", "player", 60, 12),
    Allowance("races", "address", 1000, 120, stores=100),  # The rest is charged at its end.
)
NEW_EVENTS = (
    Allowance("new events", "player", 10, 1),
    Allowance("new events", "address", 40, 2, stores=2000),
)
HEATS = (NEW_RACES[0], Allowance("heats", "address", 4000, 600, stores=500))
EVENT_CHANGES = Allowance("changes to events", "player", 60, 12)
WRONG_ROOM_CODES = Allowance("wrong room codes", "address", 200, 12)
WRONG_ACCESS_CODES = Allowance("wrong access codes", "address", 60, 3)
TRANSFER_OFFERS = Allowance("new transfer codes", "player", 20, 2, stores=300)
TRANSFER_CLAIMS = Allowance("tries at a transfer code", "address", 120, 6)
RECOVERY_CODES = Allowance("new recovery codes", "player", 10, 1)
SOLVER_SECONDS = Allowance("seconds of analysis", "address", 60, 15)
QR_CODES = Allowance("QR codes", "address", 200, 120)
SPREADSHEETS = Allowance("spreadsheets", "address", 60, 6)
EXPORTS = Allowance("exports", "player", 5, 1)

MOST_SOCKETS: dict[Holder, int] = {"player": 20, "address": 400}
