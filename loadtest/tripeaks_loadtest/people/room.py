"""Somebody in a room of friends, who races or watches there again and again."""

from collections.abc import Mapping
from contextlib import suppress

from tripeaks_client import Connection, Refused, TimedOut
from tripeaks_loadtest import rows
from tripeaks_loadtest.parties import Parties
from tripeaks_loadtest.people.person import Habits, Person, running_race
from tripeaks_protocol.errors import ErrorCode

_COUNTDOWN_S = 1


class Guest(Person):
    def __init__(
        self, habits: Habits, parties: Parties, settings: Mapping[str, object], gathering_s: float
    ) -> None:
        super().__init__(habits)
        self._parties, self._place = parties, parties.take_place()
        self._settings = settings
        self._gathering_s = gathering_s

    def go_home(self) -> None:
        super().go_home()
        self._parties.give_back(self._place)

    def _attend(self) -> bool:
        seat = self._seat or self._arrive()
        if seat is None:
            self._think()
            return False
        if self._place.races and not running_race(seat):
            self._get_ready(seat)
        race = seat.wait_until(lambda: running_race(seat))
        self._follow(seat, race.id)
        self._check_against_replay(seat, race.id)
        return True

    def _arrive(self) -> Connection | None:
        """The connection to the party's room. None for a spectator whose room is not made yet."""
        place = self._place
        if not place.races:
            return self._enter(place.party.code, place) if place.party.code else None
        self.signed_up()
        seat = self._enter(self._find_or_create_room(), place)
        if self._gathering_s:
            with suppress(TimedOut):
                racers = self._parties.racers
                seat.wait_until(lambda: len(seat.room.players) >= racers, self._gathering_s)
        return seat

    def _find_or_create_room(self) -> str:
        party = self._place.party
        with party.creating:
            if party.code is None:
                usual = {
                    "game": party.game,
                    "max_players": self._parties.racers,
                    "countdown_s": _COUNTDOWN_S,
                    "time_limit_s": self._options.race_seconds,
                }
                with self._report.timing(rows.CREATE_ROOM):
                    party.code = self._client.create_room(**{**usual, **self._settings}).code
            return party.code

    def _get_ready(self, seat: Connection) -> None:
        self._rest()
        try:
            with self._report.timing(rows.READY):
                seat.ready()
            # A room starts by itself only with two or more racers.
            seat.wait_until(lambda: running_race(seat) or len(seat.room.players) == 1)
            if not running_race(seat):
                seat.start()
        except Refused as refusal:
            # A room does not wait for somebody whose socket is down.
            if refusal.code != ErrorCode.WRONG_PHASE:
                raise
            self._report.add(rows.LATE_READY)
