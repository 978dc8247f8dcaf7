"""One run of a client: its room, the host who races it, and the steps that it must take."""

import time
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import dataclass
from typing import Self

from tripeaks_client import Client
from tripeaks_protocol.games import GameName
from tripeaks_server.cli.conformance.gateway import Gateway
from tripeaks_server.cli.conformance.program import MOST_OUTPUT_MB, Program
from tripeaks_server.cli.conformance.proxy import proxy
from tripeaks_server.cli.conformance.witness import Fault, Witness
from tripeaks_server.cli.signals import stops_put_off

# A client that always takes the first legal move wins this deal of Tri Peaks, and goes round in
# circles in that of Triple Scorpion.
SEED = "peaks"
_POLL_S = 0.01
_STAY = (
    "Stay until a room or a snapshot has race.results for the race that you played. Then exit "
    "with status 0, or say ready for the next."
)


@dataclass(frozen=True)
class Stage:
    """The room that a client is sent to, and how many races it is asked for."""

    game: GameName = "tri_peaks"
    has_raced: bool = False
    races: int = 1


class Trial:
    """Inside the `with` block the client runs. Each step raises a `Fault` if it falls short."""

    def __init__(
        self,
        gateway: Gateway,
        witness: Witness,
        stage: Stage,
        command: tuple[str, ...],
        timeout_s: float,
    ) -> None:
        self._gateway = gateway
        self._witness = witness
        self._stage = stage
        self._command = command
        self._timeout_s = timeout_s

    def __enter__(self) -> Self:
        with ExitStack() as cleanup:
            self._host = Client(self._gateway.url)
            cleanup.callback(lambda: self._host.close())
            self._host.sign_up("Host")
            deal = {"kind": "seed", "seed": SEED}
            room = self._host.create_room(game=self._stage.game, deal=deal, countdown_s=0)
            self.seat = self._host.join(room.code)
            if self._stage.has_raced:
                self.seat.start()
                self.seat.wait_for_board(self._timeout_s)
                self._bring_results()
            self.seat.ready()
            url = cleanup.enter_context(proxy(self._gateway, self._witness))
            with stops_put_off():
                self.program = Program(self._command, url, room.code, self._stage.races)
                cleanup.callback(self.program.stop)
            self._deadline = time.monotonic() + self._timeout_s
            self._cleanup = cleanup.pop_all()
        return self

    def __exit__(self, *exception: object) -> None:
        self._cleanup.close()

    @property
    def player(self) -> str:
        """The client's id, once it is racing."""
        assert self.seat.room.race
        return next(racer.id for racer in self.seat.room.race.racers if racer.id != self.seat.you)

    @property
    def board_is_done(self) -> bool:
        progress = self.seat.progress.get(self.player)
        return progress is not None and progress.status != "playing"

    @property
    def _is_racing(self) -> bool:
        return self.seat.room.phase == "racing" and self.seat.board is not None

    @property
    def _is_ready(self) -> bool:
        return any(seat.ready for seat in self.seat.room.players if seat.id != self.seat.you)

    def expect(self, done: str, condition: Callable[[], object], mend: str | None = None) -> None:
        """Wait for the client to have `done` something, such as "joined the room"."""
        while True:
            status = self.program.status
            if status is not None:
                self.seat.sync()  # The host may not have heard yet what the client last did.
            met = condition()
            self._raise_any_fault()
            if met:
                return
            if status is not None:
                raise Fault(f"It {_ending(status)} before it had {done}.", mend)
            if time.monotonic() > self._deadline:
                limit = f"{self._timeout_s:g} s (--timeout)"
                raise Fault(f"It had not {done} after {limit}, and was stopped.", mend)
            time.sleep(_POLL_S)

    def expect_start(self, mend: str | None = None) -> None:
        self.expect(
            "joined the room",
            lambda: len(self.seat.room.players) > 1 or self._is_racing,
            "Take the invite link from the last argument, sign up with POST /v1/players, open "
            '/v1/rooms/{code}/ws, and send {"type": "join", "token": …}.',
        )
        self.expect(
            "said ready",
            lambda: self._is_racing,
            mend or 'After the snapshot, send {"type": "ready", "id": 1}, and stay connected.',
        )

    def expect_rematch(self) -> None:
        """The host is ready at once, and the client has its full time again."""
        self._deadline = time.monotonic() + self._timeout_s
        self.seat.ready()
        self.expect("said ready again", lambda: self._is_racing)

    def expect_results(self, *, suspense_s: float = 0) -> None:
        """The host resigns `suspense_s` after the client is done, which brings the results."""
        self.expect("finished its board", lambda: self.board_is_done)
        results_at = time.monotonic() + suspense_s
        self.expect("seen the results", lambda: time.monotonic() >= results_at, _STAY)
        replay = self._host.get_replay(self._bring_results())
        run = next(run for run in replay.runs if run.player == self.player)
        # Triple Scorpion seldom runs out of moves, so there a client may give up.
        gave_up_in_time = self._stage.game == "triple_scorpion" and run.moves
        if run.status not in ("won", "stuck") and not gave_up_in_time:
            raise Fault(
                f"The replay shows its run as {run.status} after {len(run.moves)} moves.",
                "Keep moving for as long as the board has a legal move that you have not tried.",
            )

    def expect_finish(self, *, suspense_s: float = 0) -> None:
        """After the results of its last race, a client either exits or asks for another."""
        self.expect_results(suspense_s=suspense_s)
        self.expect(
            "exited or said ready again",
            lambda: self.program.status is not None or self._is_ready,
            _STAY,
        )
        if status := self.program.status:
            raise Fault(f"It finished the race, but {_ending(status)}.", _STAY)

    def restart_gateway(self) -> None:
        """Restarts the gateway. The time that this takes is not held against the client."""
        code = self.seat.room.code
        self._host.close()
        began = time.monotonic()
        self._gateway.restart()
        self._host = Client(self._gateway.url, self._host.token)
        self.seat = self._host.join(code)
        self._deadline += time.monotonic() - began

    def _bring_results(self) -> str:
        """The host resigns. Returns the race's id."""
        race = self.seat.resign().race
        self.seat.wait_for_results(self._timeout_s)
        return race

    def _raise_any_fault(self) -> None:
        if self.program.flooded:
            raise Fault(
                f"It printed more than {MOST_OUTPUT_MB} MB, and was stopped.",
                "Look for a loop that prints and never waits.",
            )
        if self._witness.fault:
            raise self._witness.fault


def _ending(status: int) -> str:
    return f"exited with status {status}" if status >= 0 else f"was killed by signal {-status}"
