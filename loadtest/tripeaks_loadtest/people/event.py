"""An entrant, who is taken from round to round. Each process holds one event after another."""

import threading
import time
from collections.abc import MutableMapping
from dataclasses import dataclass, field

from tripeaks_client import Refused
from tripeaks_loadtest import rows
from tripeaks_loadtest.parties import Party, Place
from tripeaks_loadtest.people.person import PATIENCE_S, Habits, Person
from tripeaks_protocol.errors import ErrorCode

_BREAK_S = 3


@dataclass
class Programme:
    """The event that a process's entrants are in. The first to find none plans it."""

    event: str | None = None
    planning: threading.Lock = field(default_factory=threading.Lock)


class Entrant(Person):
    def __init__(
        self, habits: Habits, parties: MutableMapping[str, Party], programme: Programme
    ) -> None:
        super().__init__(habits)
        self._parties, self._programme = parties, programme

    def _attend(self) -> bool:
        client, event, limit_s = self.signed_up(), self._event(), self._options.race_seconds
        try:
            with self._report.timing(rows.CREATE_HEAT):
                room = client.create_heat(event)
        except Refused as refusal:
            if refusal.code != ErrorCode.EVENT_CLOSED:
                raise
            if self._programme.event == event:
                self._programme.event = None
            return False
        party = Party(room.settings.game, room.code, has_strangers=True)
        seat = self._enter(room.code, Place(self._parties.setdefault(room.code, party), races=True))
        race = seat.wait_for_board(limit_s + _BREAK_S + PATIENCE_S).race
        self._follow(seat, race)
        with self._report.timing(rows.GET_EVENT):
            now = client.get_event(event).now
        # The replay is shut until the round's time is up.
        assert room.heat
        time.sleep(max(0, limit_s + (room.heat.starts_at - now) / 1000))
        self._check_against_replay(seat, race)
        self._hang_up()
        return True

    def _event(self) -> str:
        with self._programme.planning:
            if self._programme.event is None:
                with self._report.timing(rows.CREATE_EVENT):
                    self._programme.event = self._client.create_event(
                        title="Load test",
                        game=self._any_game(),
                        starts_at=round((time.time() + _BREAK_S) * 1000),
                        break_s=_BREAK_S,
                        countdown_s=1,
                        time_limit_s=self._options.race_seconds,
                    ).id
            return self._programme.event
