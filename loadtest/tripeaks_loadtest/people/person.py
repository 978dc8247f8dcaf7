"""What every simulated person does: sign up, move at a human pace, and check a race."""

import math
import random
import socket
import time
from abc import ABC, abstractmethod
from argparse import Namespace
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass

from tripeaks_client import Client, Connection, Refused, TimedOut, TripeaksError
from tripeaks_loadtest import rows
from tripeaks_loadtest.crowd import CROWD
from tripeaks_loadtest.observer import Observer
from tripeaks_loadtest.parties import Party, Place
from tripeaks_loadtest.rows import Report
from tripeaks_loadtest.witnessed import disagreement
from tripeaks_protocol.commands import Leave
from tripeaks_protocol.games import AnyBoard, AnyMove, GameName
from tripeaks_protocol.rooms import Race
from tripeaks_protocol.server import LOAD_TEST_HEADER

PATIENCE_S = 10
_MOVES_OF_REST = 4
_GOODBYE_S = 2


@dataclass(frozen=True)
class Habits:
    url: str
    options: Namespace
    games: Mapping[GameName, float]
    report: Report
    choose_move: Callable[[AnyBoard], AnyMove]


def running_race(seat: Connection) -> Race | None:
    race = seat.room.race
    return race if race and race.results is None else None


class Person(ABC):
    """A racer or a spectator, with a client of their own."""

    def __init__(self, habits: Habits) -> None:
        self._habits = habits
        self._options = habits.options
        self._report = habits.report
        key = self._options.load_test_key.strip()
        headers = {LOAD_TEST_HEADER: key} if key else {}
        self._client = Client(
            habits.url,
            access_code=self._options.access_code or None,
            on_event=self._report.note_retry,
            headers=headers | self._options.proxy_headers,
        )
        self._seat: Connection | None = None

    def attend_a_race(self) -> bool:
        """Says whether a race was seen to its end. After an error, the next call carries on."""
        try:
            return self._attend()
        except TripeaksError as error:
            self._report.error(error)
            if not (isinstance(error, Refused) and self._seat and self._seat.connected):
                self._hang_up()
            time.sleep(1)
            return False

    def signed_up(self) -> Client:
        if not self._client.token:
            with self._report.timing(rows.SIGN_UP):
                self._client.sign_up(f"Load {random.randrange(10**6)}", bot=True)
        return self._client

    def lose_signal(self) -> None:
        """Cut the socket with no goodbye, and leave the SDK to reconnect and resend."""
        # This reaches into the SDK, which has no verb for breaking its own socket.
        if self._seat and self._seat.connected and (websocket := self._seat._socket):  # noqa: SLF001
            self._observer.cut_on_purpose = True
            with suppress(OSError):
                websocket.socket.shutdown(socket.SHUT_RDWR)

    def go_home(self) -> None:
        """Free the seat, so that those who stay need not wait for it."""
        if self._seat and self._seat.you:
            with suppress(TripeaksError):
                self._seat.wait_for_ack(self._seat.submit(Leave()), _GOODBYE_S)
        self._client.close()

    @abstractmethod
    def _attend(self) -> bool: ...

    def _enter(self, code: str, place: Place) -> Connection:
        self._hang_up()
        self._party, self._observer = place.party, Observer(place, self._report)
        enter = self._client.join if place.races else self._client.spectate
        with self._report.timing(rows.JOIN if place.races else rows.SPECTATE):
            self._seat = enter(code, on_event=self._observer)
        return self._seat

    def _enter_among_strangers(self, code: str) -> Connection:
        party = CROWD.given_rooms.setdefault(code, Party(has_strangers=True))
        return self._enter(code, Place(party, races=True))

    def _hang_up(self) -> None:
        if self._seat:
            self._seat.close()
            self._seat = None

    def _any_game(self) -> GameName:
        games = self._habits.games
        return random.choices(list(games), list(games.values()))[0]

    def _rest(self) -> None:
        self._think(_MOVES_OF_REST)
        if CROWD.starts_on_waves:
            with CROWD.wave:
                CROWD.wave.wait()

    def _follow(self, seat: Connection, race: str, resign_after_s: float = math.inf) -> None:
        """Plays or watches until the race is over."""
        began, settings = time.monotonic(), seat.room.settings
        while True:
            self._think()
            self._fidget(seat)
            running, taken_s = running_race(seat), time.monotonic() - began - settings.countdown_s
            if not running or running.id != race:
                return
            if taken_s > settings.time_limit_s + PATIENCE_S:
                raise TimedOut(f"no results {PATIENCE_S} s after a race's time limit")
            if seat.you and (board := seat.board) and board.status == "playing":
                has_had_enough = board.n and taken_s > resign_after_s
                if has_had_enough or getattr(board, "dead_end", False):
                    seat.resign()
                else:
                    self._move(seat, seat.you, board)

    def _move(self, seat: Connection, you: str, board: AnyBoard) -> None:
        witnessed, n = self._party.witnessed(board.race), board.n + 1
        move = self._habits.choose_move(board)
        witnessed.sent_at[you][n] = time.perf_counter()
        if seat.move(move).n >= n:
            witnessed.acked[you].append((n, move))
        else:
            self._report.add(rows.LATE_MOVE)

    def _think(self, moves: int = 1) -> None:
        time.sleep(moves * random.uniform(0.5, 1.5) / self._options.moves_per_second)

    def _fidget(self, seat: Connection) -> None:
        turns_a_minute = 60 * self._options.moves_per_second
        if random.random() < self._options.reads_per_minute / turns_a_minute:
            # A snapshot needs a seat.
            if seat.you and random.random() < 0.5:
                with self._report.timing(rows.GET_SNAPSHOT):
                    self._client.get_snapshot(seat.room.code)
            else:
                with self._report.timing(rows.GET_ROOM):
                    self._client.get_room(seat.room.code)
        if random.random() < self._options.drops_per_minute / turns_a_minute:
            self.lose_signal()

    def _check_against_replay(self, seat: Connection, race: str) -> None:
        def moved_on() -> bool:
            return seat.room.race is None or seat.room.race.id != race

        shown, board, witnessed = seat.room.race, seat.board, self._party.witnessed(race)
        with self._report.timing(rows.GET_REPLAY):
            replay = self._client.get_replay(race)
        lost = witnessed.lost_move(replay)
        try:
            seat.wait_until(
                lambda: moved_on() or witnessed.has_heard_all(seat.progress, replay), PATIENCE_S
            )
        except TimedOut:
            lost = lost or "lost move: a racer's last move never reached a viewer"
        # Where nobody moved, there was nothing to lose.
        if lost or any(witnessed.acked.values()):
            self._report.add(rows.MOVES_KEPT, failure=lost)
        # Somebody who was away as the next race began never saw these results.
        if shown and shown.id == race and shown.results is not None:
            fault = disagreement(replay, shown.results, seat.you, board)
            self._report.add(rows.RESULTS_AGREE, failure=fault)
