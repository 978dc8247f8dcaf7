"""What the users of one process share."""

import threading
from weakref import WeakValueDictionary

from tripeaks_loadtest.parties import Parties, Party
from tripeaks_loadtest.people.event import Programme
from tripeaks_loadtest.people.person import Person


class Crowd:
    def __init__(self) -> None:
        self.people: set[Person] = set()
        self.parties: dict[type, Parties] = {}
        """The rooms of each class of user."""
        self.given_rooms: WeakValueDictionary[str, Party] = WeakValueDictionary()
        """The quick races and heats that this process's users are in, by room code."""
        self.programme = Programme()
        self._starts_on_waves = False
        self._wave = threading.Condition()

    def begin(self, *, starts_on_waves: bool) -> None:
        self.parties.clear()
        self.programme.event = None
        self._starts_on_waves = starts_on_waves

    def wait_for_turn(self) -> None:
        if self._starts_on_waves:
            with self._wave:
                self._wave.wait()

    def start_together(self) -> None:
        with self._wave:
            self._wave.notify_all()

    def lose_signal(self) -> None:
        for person in list(self.people):
            person.lose_signal()


CROWD = Crowd()
