"""Somebody who asks for one quick race after another."""

from collections.abc import MutableMapping

from tripeaks_loadtest import rows
from tripeaks_loadtest.parties import Party, Place
from tripeaks_loadtest.people.person import Habits, Person

_LONGEST_WAIT_S = 60


class Stranger(Person):
    def __init__(self, habits: Habits, parties: MutableMapping[str, Party]) -> None:
        """`parties` are this process's, by room code. The server may seat other people there."""
        super().__init__(habits)
        self._parties = parties

    def _attend(self) -> bool:
        client, game = self.signed_up(), self._any_game()
        self._rest()
        with self._report.timing(rows.QUICK_RACE_WAIT):
            with self._report.timing(rows.ASK_QUICK_RACE):
                code = client.create_quick_race(game).code
            party = self._parties.setdefault(code, Party(game, code, has_strangers=True))
            seat = self._enter(code, Place(party, races=True))
            race = seat.wait_for_board(_LONGEST_WAIT_S).race
        # The wait took in the countdown, which following a race allows for.
        self._follow(seat, race, self._options.race_seconds - seat.room.settings.countdown_s)
        self._check_against_replay(seat, race)
        self._hang_up()
        return True
