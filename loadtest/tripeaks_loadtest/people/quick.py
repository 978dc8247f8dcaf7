"""Somebody who asks for one quick race after another."""

from tripeaks_loadtest import rows
from tripeaks_loadtest.people.person import Person

_LONGEST_WAIT_S = 60


class Stranger(Person):
    def _attend(self) -> bool:
        client, game = self.signed_up(), self._any_game()
        self._rest()
        with self._report.timing(rows.QUICK_RACE_WAIT):
            with self._report.timing(rows.ASK_QUICK_RACE):
                code = client.create_quick_race(game).code
            seat = self._enter_among_strangers(code)
            race = seat.wait_for_board(_LONGEST_WAIT_S).race
        # The wait took in the countdown, which following a race allows for.
        self._follow(seat, race, self._options.race_seconds - seat.room.settings.countdown_s)
        self._check_against_replay(seat, race)
        self._hang_up()
        return True
