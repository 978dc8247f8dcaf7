"""Locust's user: one person, in a place that this process hands out."""

import threading
from typing import ClassVar

from locust import User, task
from locust.env import Environment

from loadtest.swarm import options
from loadtest.swarm.options import Shape
from loadtest.swarm.parties import Parties
from loadtest.swarm.person import Person
from loadtest.swarm.rows import Report


class Visitor(User):
    """Races or watches, as the next free place needs."""

    _parties: ClassVar[Parties]
    _people: ClassVar[set[Person]] = set()
    _wave: ClassVar[threading.Condition] = threading.Condition()

    @classmethod
    def on_test_start(cls, environment: Environment) -> None:
        chosen = options.of(environment)
        cls._parties = Parties(chosen.room_racers, chosen.room_spectators, chosen.scorpion_share)

    @classmethod
    def on_wave(cls, environment: Environment, **_: object) -> None:
        if options.of(environment).shape == Shape.RECONNECT_STORM:
            for person in list(cls._people):
                person.lose_signal()
        with cls._wave:
            cls._wave.notify_all()

    def on_start(self) -> None:
        self._options = options.of(self.environment)
        self._place = self._parties.take_place()
        report = Report(self.environment.events.request.fire)
        self._person = Person(self.host or "", self._place, self._options, report)
        self._people.add(self._person)

    @task
    def attend_a_race(self) -> None:
        self._person.attend_a_race(self._wait_for_turn)

    def on_stop(self) -> None:
        self._people.discard(self._person)
        self._person.go_home()
        self._parties.give_back(self._place)

    def _wait_for_turn(self) -> None:
        if self._options.shape == Shape.EVERYONE_STARTS_AT_ONCE:
            with self._wave:
                self._wave.wait()
