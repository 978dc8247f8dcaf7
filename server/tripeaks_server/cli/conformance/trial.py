"""One run of a client: its room, the host who races it, and the steps that it must take."""

import time
from collections.abc import Callable
from contextlib import ExitStack
from typing import Self

from tripeaks_client import Client
from tripeaks_server.cli.conformance.gateway import Gateway
from tripeaks_server.cli.conformance.program import MOST_OUTPUT_MB, Program
from tripeaks_server.cli.conformance.proxy import proxy
from tripeaks_server.cli.conformance.witness import Fault, Witness
from tripeaks_server.cli.signals import stops_put_off

# A client that always takes the first legal move wins this deal.
SEED = "peaks"
_POLL_S = 0.01


class Trial:
    """Inside the `with` block the client runs. Each step raises a `Fault` if it falls short."""

    def __init__(
        self, gateway: Gateway, witness: Witness, command: tuple[str, ...], timeout_s: float
    ) -> None:
        self._gateway = gateway
        self._witness = witness
        self._command = command
        self._timeout_s = timeout_s

    def __enter__(self) -> Self:
        with ExitStack() as cleanup:
            self._host = Client(self._gateway.url)
            cleanup.callback(lambda: self._host.close())
            self._host.sign_up("Host")
            room = self._host.create_room(deal={"kind": "seed", "seed": SEED}, countdown_s=0)
            self.seat = self._host.join(room.code)
            self.seat.ready()
            url = cleanup.enter_context(proxy(self._gateway, self._witness))
            with stops_put_off():
                self.program = Program(self._command, url, room.code)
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
            lambda: len(self.seat.room.players) > 1 or self.seat.room.race,
            "Take the invite link from the last argument, sign up with POST /v1/players, open "
            '/v1/rooms/{code}/ws, and send {"type": "join", "token": …}.',
        )
        self.expect(
            "said ready",
            lambda: self.seat.board,
            mend or 'After the snapshot, send {"type": "ready", "id": 1}, and stay connected.',
        )

    def expect_exit(self, mend: str | None = None) -> None:
        self.expect("exited", lambda: self.program.status is not None, mend)

    def expect_finish(self, *, suspense_s: float = 0) -> None:
        """The host resigns `suspense_s` after the client is done, which brings the results."""
        self.expect("finished its board", lambda: self.board_is_done)
        mend = "Stay until a room or a snapshot has race.results, and then exit with status 0."
        results_at = time.monotonic() + suspense_s
        self.expect("seen the results", lambda: time.monotonic() >= results_at, mend)
        replay_id = self.seat.resign().race
        self.seat.wait_for_results(self._timeout_s)
        run = next(r for r in self._host.get_replay(replay_id).runs if r.player == self.player)
        if run.status not in ("won", "stuck"):
            raise Fault(
                f"The replay shows its run as {run.status} after {len(run.moves)} moves.",
                "Keep moving until the board's list of legal moves is empty.",
            )
        self.expect_exit(mend)
        if status := self.program.status:
            raise Fault(f"It finished the race, but {_ending(status)}.", mend)

    def restart_gateway(self) -> None:
        """Restarts the gateway. The time that this takes is not held against the client."""
        code = self.seat.room.code
        self._host.close()
        began = time.monotonic()
        self._gateway.restart()
        self._host = Client(self._gateway.url, self._host.token)
        self.seat = self._host.join(code)
        self._deadline += time.monotonic() - began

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
