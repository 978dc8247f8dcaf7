"""What one simulated person does, from signing up to checking the results."""

import random
import socket
import time
from argparse import Namespace
from collections.abc import Callable
from contextlib import suppress

from loadtest.swarm import rows
from loadtest.swarm.observer import Observer
from loadtest.swarm.parties import Place
from loadtest.swarm.rows import Report
from loadtest.swarm.witnessed import disagreement, has_every_move
from tripeaks_client import Client, Connection, Refused, TimedOut, TripeaksError
from tripeaks_protocol.commands import Leave
from tripeaks_protocol.errors import ErrorCode
from tripeaks_protocol.games import AnyBoard, AnyMove
from tripeaks_protocol.rooms import Race
from tripeaks_protocol.server import LOAD_TEST_HEADER

_COUNTDOWN_S = 1
_MOVES_OF_REST = 4
_PATIENCE_S = 10
_GOODBYE_S = 2


def _choose_move(board: AnyBoard) -> AnyMove:
    moves: list[AnyMove] = [move for move in board.legal if move.kind != "draw"]
    return random.choice(moves or board.legal)


def _running_race(seat: Connection) -> Race | None:
    race = seat.room.race
    return race if race and race.results is None else None


class Person:
    """A racer or a spectator, with a client of their own."""

    def __init__(self, url: str, place: Place, options: Namespace, report: Report) -> None:
        self._races = place.races
        self._party = place.party
        self._options = options
        self._report = report
        self._observer = Observer(place, report)
        key = options.load_test_key.strip()
        headers = {LOAD_TEST_HEADER: key} if key else None
        self._client = Client(url, on_event=self._observer, headers=headers)
        self._seat: Connection | None = None

    def attend_a_race(self, wait_for_turn: Callable[[], object]) -> None:
        """Race or watch once. After an error, the next call picks up where things stand."""
        try:
            if seat := self._seat or self._enter():
                if self._races and not _running_race(seat):
                    self._get_ready(seat, wait_for_turn)
                race = seat.wait_until(lambda: _running_race(seat))
                self._follow(seat, race.id)
                self._check(seat, race.id)
            else:
                self._think()
        except TripeaksError as error:
            self._report.error(error)
            if self._seat and not (isinstance(error, Refused) and self._seat.connected):
                self._seat.close()
                self._seat = None
            time.sleep(1)

    def lose_signal(self) -> None:
        """Cut the socket with no goodbye, and leave the SDK to reconnect and resend."""
        # This reaches into the SDK, which has no verb for breaking its own socket.
        if self._seat and self._seat.connected and (websocket := self._seat._socket):  # noqa: SLF001
            self._observer.cut_on_purpose = True
            with suppress(OSError):
                websocket.socket.shutdown(socket.SHUT_RDWR)

    def go_home(self) -> None:
        """Free the seat, so that those who stay need not wait for it."""
        if self._races and self._seat:
            with suppress(TripeaksError):
                self._seat.wait_for_ack(self._seat.submit(Leave()), _GOODBYE_S)
        self._client.close()

    def _enter(self) -> Connection | None:
        """The connection to the party's room. None for a spectator whose room is not made yet."""
        if self._races:
            if not self._client.token:
                with self._report.timing(rows.SIGN_UP):
                    self._client.sign_up(f"Load {random.randrange(10**6)}", bot=True)
            code = self._find_or_create_room()
            with self._report.timing(rows.JOIN):
                self._seat = self._client.join(code)
        elif self._party.code:
            with self._report.timing(rows.SPECTATE):
                self._seat = self._client.spectate(self._party.code)
        return self._seat

    def _find_or_create_room(self) -> str:
        with self._party.creating:
            if self._party.code is None:
                with self._report.timing(rows.CREATE_ROOM):
                    self._party.code = self._client.create_room(
                        game=self._party.game,
                        max_players=self._options.room_racers,
                        countdown_s=_COUNTDOWN_S,
                        time_limit_s=self._options.race_seconds,
                    ).code
            return self._party.code

    def _get_ready(self, seat: Connection, wait_for_turn: Callable[[], object]) -> None:
        self._think(_MOVES_OF_REST)
        wait_for_turn()
        try:
            with self._report.timing(rows.READY):
                seat.ready()
            # A room starts by itself only with two or more racers.
            seat.wait_until(lambda: _running_race(seat) or len(seat.room.players) == 1)
            if not _running_race(seat):
                seat.start()
        except Refused as refusal:
            # A room does not wait for somebody whose socket is down.
            if refusal.code != ErrorCode.WRONG_PHASE:
                raise
            self._report.add(rows.LATE_READY)

    def _follow(self, seat: Connection, race: str) -> None:
        deadline = time.monotonic() + _COUNTDOWN_S + self._options.race_seconds + _PATIENCE_S
        while True:
            self._think()
            self._fidget(seat)
            running = _running_race(seat)
            if not running or running.id != race:
                return
            if time.monotonic() > deadline:
                raise TimedOut(f"no results {_PATIENCE_S} s after a race's time limit")
            if seat.you and (board := seat.board) and board.status == "playing":
                self._move(seat, seat.you, board)

    def _move(self, seat: Connection, you: str, board: AnyBoard) -> None:
        if board.game == "triple_scorpion" and board.dead_end:
            seat.resign()
            return
        witnessed, n, move = self._party.witnessed(board.race), board.n + 1, _choose_move(board)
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
            # A snapshot needs a token, which spectators lack.
            if self._races and random.random() < 0.5:
                with self._report.timing(rows.GET_SNAPSHOT):
                    self._client.get_snapshot(seat.room.code)
            else:
                with self._report.timing(rows.GET_ROOM):
                    self._client.get_room(seat.room.code)
        if random.random() < self._options.drops_per_minute / turns_a_minute:
            self.lose_signal()

    def _check(self, seat: Connection, race: str) -> None:
        def moved_on() -> bool:
            return seat.room.race is None or seat.room.race.id != race

        shown, board = seat.room.race, seat.board
        with self._report.timing(rows.GET_REPLAY):
            replay = self._client.get_replay(race)
        lost = self._party.witnessed(race).lost_move(replay)
        try:
            seat.wait_until(
                lambda: moved_on() or has_every_move(seat.progress, replay), _PATIENCE_S
            )
        except TimedOut:
            lost = lost or "lost move: a racer's last move never reached a viewer"
        self._report.add(rows.MOVES_KEPT, failure=lost)
        # Somebody who was away as the next race began never saw these results.
        if shown and shown.id == race and shown.results is not None:
            fault = disagreement(replay, shown.results, seat.you, board)
            self._report.add(rows.RESULTS_AGREE, failure=fault)
