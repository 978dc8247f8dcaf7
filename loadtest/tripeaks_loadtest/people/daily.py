"""The daily deal's rush: one new player after another attempts it, and reads the standings."""

from tripeaks_client import Connection, Refused
from tripeaks_loadtest import rows
from tripeaks_loadtest.parties import Party, Place
from tripeaks_loadtest.people.person import PATIENCE_S, Person
from tripeaks_loadtest.witnessed import misplacement
from tripeaks_protocol.errors import ErrorCode

_REHEARSAL_PREFIX = "rehearsal-"


class DailyPlayer(Person):
    def _attend(self) -> bool:
        if not self._options.load_test_key.strip():
            raise _not_the_real_one("give the server's --load-test-key")
        self._hang_up()
        self._client.token = None
        client, game = self.signed_up(), self._any_game()
        self._rest()
        with self._report.timing(rows.GET_DAILY):
            daily = client.get_daily(game).id
        if not daily.startswith(_REHEARSAL_PREFIX):
            raise _not_the_real_one("this server has no other for load testers")
        try:
            with self._report.timing(rows.CREATE_ATTEMPT):
                code = client.create_attempt(daily).code
            seat = self._enter(code, Place(Party(), races=True))
            with self._report.timing(rows.START_ATTEMPT):
                seat.start()
        except Refused as refusal:
            if refusal.code != ErrorCode.CHALLENGE_CLOSED:
                raise
            self._report.add(rows.LATE_ATTEMPT)
            return False
        race = seat.wait_until(lambda: seat.room.race, PATIENCE_S).id
        self._follow(seat, race, self._options.race_seconds)
        self._check_against_standings(seat, daily, race)
        return True

    def _check_against_standings(self, seat: Connection, daily: str, race: str) -> None:
        """The replay is shut for as long as the deal can be attempted."""
        with self._report.timing(rows.GET_STANDINGS):
            attempt = self._client.get_challenge(daily).attempt
        with self._report.timing(rows.GET_SNAPSHOT):
            kept = self._client.get_snapshot(seat.room.code).progress
        self._report.add(rows.MOVES_KEPT, failure=self._party.witnessed(race).miscount(kept))
        self._report.add(rows.RESULTS_AGREE, failure=misplacement(attempt, seat.board))


def _not_the_real_one(remedy: str) -> Refused:
    why = f"a load test leaves the real daily deal alone: {remedy}"
    return Refused(ErrorCode.NOT_FOR_LOAD_TESTS, why)
