"""Locust users to subclass. Importing them adds our flags, shapes, report and verdict to a run."""

import random
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import ClassVar

from locust import User, task

from tripeaks_client import Client, TripeaksError
from tripeaks_loadtest import hooks, options
from tripeaks_loadtest.crowd import CROWD
from tripeaks_loadtest.parties import Parties, games_with
from tripeaks_loadtest.people.daily import DailyPlayer
from tripeaks_loadtest.people.event import Entrant
from tripeaks_loadtest.people.person import Habits, Person
from tripeaks_loadtest.people.quick import Stranger
from tripeaks_loadtest.people.room import Guest
from tripeaks_loadtest.rows import Report, Row
from tripeaks_protocol.games import AnyBoard, AnyMove

hooks.install()


class TripeaksUser(User):
    """One person, whose task is to attend a race and check it."""

    abstract = True
    kind: ClassVar[str]
    """Its name in `--mix`."""

    def choose_move(self, board: AnyBoard) -> AnyMove:
        """One of `board.legal`. By default it is a random one, and a draw only as a last resort."""
        moves: list[AnyMove] = [move for move in board.legal if move.kind != "draw"]
        return random.choice(moves or board.legal)

    def after_race(self) -> None:
        """Called once each race has been checked."""

    @property
    def client(self) -> Client:
        """This person's SDK client, signed up."""
        return self._person.signed_up()

    @contextmanager
    def timing(self, row: Row) -> Iterator[None]:
        """Adds a block's time to a row. An error of the SDK's ends the block, as a failure."""
        try:
            with self._report.timing(row):
                yield
        except TripeaksError as error:
            self._report.error(error)

    def on_start(self) -> None:
        self._report = Report(self.environment.events.request.fire)
        chosen = options.of(self.environment)
        games = options.games_of(chosen)
        habits = Habits(self.host or "", chosen, games, self._report, self.choose_move)
        self._person = self._new_person(habits)
        CROWD.socket_cutters.add(self._person.lose_signal)

    @task
    def attend_a_race(self) -> None:
        if self._person.attend_a_race():
            self.after_race()

    def on_stop(self) -> None:
        CROWD.socket_cutters.discard(self._person.lose_signal)
        self._person.go_home()

    def _new_person(self, habits: Habits) -> Person:
        raise NotImplementedError


class RoomUser(TripeaksUser):
    """Races or watches in a room of friends, as the next free place needs."""

    abstract = True
    kind = "rooms"
    racers: ClassVar[int | None] = None
    """How many race in each room. By default, `--room-racers`."""
    spectators: ClassVar[int | None] = None
    """How many watch in each room. By default, `--room-spectators`."""
    settings: ClassVar[Mapping[str, object]] = {}
    """Each room's settings, as for the SDK's `create_room`. They override the flags, and
    leave out the games that can't have them."""
    gathering_s: ClassVar[float] = 0
    """How long a newcomer waits for the room to fill before getting ready."""

    def _new_person(self, habits: Habits) -> Person:
        if type(self) not in CROWD.parties:
            chosen, games = habits.options, games_with(self.settings, habits.games)
            spectators = chosen.room_spectators if self.spectators is None else self.spectators
            CROWD.parties[type(self)] = Parties(
                self.racers or chosen.room_racers, spectators, games
            )
        return Guest(habits, CROWD.parties[type(self)], self.settings, self.gathering_s)


class ClassUser(RoomUser):
    """One of a class of 40, or its big screen."""

    abstract = True
    kind = "class"
    racers = 40
    spectators = 1
    gathering_s = 5


class QuickUser(TripeaksUser):
    """Asks for one quick race after another."""

    abstract = True
    kind = "quick"

    def _new_person(self, habits: Habits) -> Person:
        return Stranger(habits)


class DailyUser(TripeaksUser):
    """Attempts the load testers' daily deal, as a new player each time."""

    abstract = True
    kind = "daily"

    def _new_person(self, habits: Habits) -> Person:
        return DailyPlayer(habits)


class EventUser(TripeaksUser):
    """Races round after round of an event, with the other entrants of its process."""

    abstract = True
    kind = "event"

    def _new_person(self, habits: Habits) -> Person:
        return Entrant(habits)
