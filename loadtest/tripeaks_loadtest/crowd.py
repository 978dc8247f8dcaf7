"""What the users of one process share."""

import threading
from collections.abc import Callable
from weakref import WeakValueDictionary

from tripeaks_loadtest.parties import Parties, Party


class Crowd:
    def __init__(self) -> None:
        self.socket_cutters: set[Callable[[], None]] = set()
        """Each person's way to lose their signal."""
        self.parties: dict[type, Parties] = {}
        """The rooms of each class of user."""
        self.given_rooms: WeakValueDictionary[str, Party] = WeakValueDictionary()
        """The quick races and heats that this process's users are in, by room code."""
        self.event: str | None = None
        """The event that the entrants are in. The first to find none plans it."""
        self.planning = threading.Lock()
        self.starts_on_waves = False
        self.wave = threading.Condition()


CROWD = Crowd()
