"""An entrant, who is taken from round to round. Each process holds one event after another."""

import time

from tripeaks_client import Refused
from tripeaks_loadtest import rows
from tripeaks_loadtest.crowd import CROWD
from tripeaks_loadtest.people.person import PATIENCE_S, Person
from tripeaks_protocol.errors import ErrorCode

_BREAK_S = 3


class Entrant(Person):
    def _attend(self) -> bool:
        client, event, limit_s = self.signed_up(), self._event(), self._options.race_seconds
        try:
            with self._report.timing(rows.CREATE_HEAT):
                room = client.create_heat(event)
        except Refused as refusal:
            if refusal.code != ErrorCode.EVENT_CLOSED:
                raise
            if CROWD.event == event:
                CROWD.event = None
            return False
        seat = self._enter_among_strangers(room.code)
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
        with CROWD.planning:
            if CROWD.event is None:
                with self._report.timing(rows.CREATE_EVENT):
                    CROWD.event = self._client.create_event(
                        title="Load test",
                        game=self._any_game(),
                        starts_at=round((time.time() + _BREAK_S) * 1000),
                        break_s=_BREAK_S,
                        countdown_s=1,
                        time_limit_s=self._options.race_seconds,
                    ).id
            return CROWD.event
