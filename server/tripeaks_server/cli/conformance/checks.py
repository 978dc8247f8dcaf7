"""The checks. Each does one thing to a race, and judges what the client makes of it."""

from collections import Counter
from time import monotonic
from typing import ClassVar

from tripeaks_protocol.refusal import Refusal
from tripeaks_server.cli.conformance.trial import Stage, Trial
from tripeaks_server.cli.conformance.witness import Cut, Fault, Frame, Witness

# The moves at which checks interfere. However it is played, the deal lasts until the later one.
_EARLY_MOVE = 3
_LATEST_MOVE = 20
_RATE_LIMIT_S = 0.5
# How long the results are held back, to see that a client waits for them.
_SUSPENSE_S = 0.5
# More tries than this in a second count as no pause at all.
_MOST_TRIES_A_SECOND = 25
# Nobody who is getting anywhere comes back to one position this often.
_MOST_VISITS = 100
_NOVELTY = {"added_later": {"list": [1, None, "two"]}}


class Check(Witness):
    """One way to meddle with a race. An instance serves one trial."""

    name: ClassVar[str]
    proves: ClassVar[str]
    mend: ClassVar[str]
    stage: ClassVar[Stage] = Stage()

    def __init__(self) -> None:
        super().__init__()
        self._struck = False

    def judge(self, trial: Trial) -> None:
        """Raises a `Fault` unless the client passes."""
        self._expect_strike(trial)
        self._expect_recovery(trial)
        trial.expect_finish()

    def _expect_recovery(self, trial: Trial) -> None:
        trial.expect("joined again", lambda: self.joins > 1)

    def _expect_strike(self, trial: Trial, mend: str | None = None) -> None:
        trial.expect_start(mend)
        trial.expect(
            "made its first moves",
            lambda: self._struck or trial.board_is_done,
            mend or WholeRace.mend,
        )
        if not self._struck:
            raise Fault(
                "It made its moves without a WebSocket, which this check needs.",
                "A client that uses only REST can pass race, used-room, rematch and "
                "triple-scorpion. Name each with --only.",
            )


class WholeRace(Check):
    name = "race"
    proves = "plays a race to its results"
    mend = (
        'While the latest board has legal moves, send one as {"type": "move", "id": …, "race": '
        'board.race, "n": board.n + 1, "move": …}. Boards come in snapshot, board, ack and error.'
    )

    def judge(self, trial: Trial) -> None:
        trial.expect_start()
        trial.expect_finish(suspense_s=_SUSPENSE_S)


class DroppedSocket(Check):
    name = "dropped-socket"
    proves = "comes back when its socket is cut"
    mend = (
        "When a socket ends with no close code, or one outside 4500 to 4999, pause, connect "
        "again, and join with the same token. Play on from the snapshot's board."
    )

    def from_client(self, command: Frame) -> list[Frame]:
        if not self._struck and _is_move(command, _EARLY_MOVE):
            self._struck = True
            raise Cut
        return super().from_client(command)


class LostAck(Check):
    name = "lost-ack"
    proves = "makes a move once, although its ack is lost"
    mend = (
        "After a drop, join again. Then either resend an unanswered move with the n that it had, "
        "or forget it and play on from the snapshot's board. Never give it a new n."
    )
    _victim: Frame | None = None

    def from_client(self, command: Frame) -> list[Frame]:
        victim = self._victim
        if victim is None:
            # A second draw could be meant. A second play of one card can only be a mistake.
            if _is_move(command, _LATEST_MOVE) or (_is_move(command) and _is_play(command)):
                self._victim = command
        elif self._struck and _renumbers(command, victim):
            self.object_to(
                f"Move {victim['n']} had counted, but it sent it again as move {command['n']}. "
                "A draw would have been made twice."
            )
        return super().from_client(command)

    def from_server(self, message: Frame) -> list[Frame]:
        if self._victim and not self._struck and _answers(message, self._victim):
            if message["type"] == "ack":
                self._struck = True
                raise Cut
            self._victim = None
        return super().from_server(message)


class _Interruption(Check):
    """Holds the race still, by keeping the first socket's later moves from the server."""

    def from_client(self, command: Frame) -> list[Frame]:
        if self.joins == 1 and _is_move(command, _EARLY_MOVE):
            self._struck = True
            return []
        return super().from_client(command)


class GatewayRestart(_Interruption):
    name = "gateway-restart"
    proves = "waits out a restart of the server"
    mend = (
        "Close code 1012 means that the server will be back. Keep trying to connect, through "
        "refused connections and HTTP 502, with a pause that doubles from 0.2 s up to 5 s."
    )

    def _expect_recovery(self, trial: Trial) -> None:
        began = monotonic()
        trial.restart_gateway()
        away_s = monotonic() - began
        if self.calls_while_down > _MOST_TRIES_A_SECOND * max(away_s, _RATE_LIMIT_S):
            raise Fault(
                f"It did not back off: it called {self.calls_while_down} times in the "
                f"{away_s:.1f} s for which the server was away."
            )
        super()._expect_recovery(trial)


class UnknownMessage(Check):
    name = "unknown-message"
    proves = "ignores a message type and fields that it doesn't know"
    mend = (
        "Version 1 grows. Skip a message whose type you don't know, and let your JSON reader "
        "accept fields that it doesn't know, at every depth."
    )

    def from_client(self, command: Frame) -> list[Frame]:
        self._struck |= _is_move(command)
        passed = super().from_client(command)
        if self.joins > 1:
            self.object_to("It gave up a sound socket, and joined again.")
        return passed

    def from_server(self, message: Frame) -> list[Frame]:
        super().from_server(message)
        grown = {part: message[part] | _NOVELTY for part in ("room", "board") if message.get(part)}
        return [message | grown | _NOVELTY, {"type": "added_later"} | _NOVELTY]

    def judge(self, trial: Trial) -> None:
        # The client meets unknown fields from its first snapshot on, so they may be why it never
        # starts.
        self._expect_strike(trial, self.mend)
        trial.expect_finish()


class RateLimit(Check):
    name = "rate-limit"
    proves = "pauses and resends when it is rate limited"
    mend = (
        'An error with "retry": true means that the command may work later. Pause for 0.2 s, '
        "longer each time, and send it again with the same n."
    )

    def __init__(self) -> None:
        super().__init__()
        self._lifted_at = 0.0
        self._tries = 0
        self._to_refuse: list[object] = []
        self._resent = False

    def from_client(self, command: Frame) -> list[Frame]:
        if not (_is_move(command) and command["n"] == _EARLY_MOVE):
            return super().from_client(command)
        if not self._struck:
            self._struck = True
            self._lifted_at = monotonic() + _RATE_LIMIT_S
        elif monotonic() >= self._lifted_at:
            self._resent = True
            return [command]
        self._tries += 1
        if self._tries > _MOST_TRIES_A_SECOND * _RATE_LIMIT_S:
            self.object_to(
                f"It did not pause: it sent one move {self._tries} times within {_RATE_LIMIT_S} s."
            )
        # A ping stands in for the move, so that the refusal keeps its place among the answers.
        self._to_refuse.append(command.get("id"))
        return [{"type": "ping", "id": command.get("id")}]

    def from_server(self, message: Frame) -> list[Frame]:
        if message["type"] == "ack" and "now" in message and message["id"] in self._to_refuse:
            self._to_refuse.remove(message["id"])
            refusal = Refusal("too_many_commands", most=60)
            message = refusal.as_error(message["id"]).model_dump(mode="json")
        return super().from_server(message)

    def _expect_recovery(self, trial: Trial) -> None:
        trial.expect("resent the move once the limit was lifted", lambda: self._resent)


class TerminalClose(_Interruption):
    name = "terminal-close"
    proves = "stays away after a terminal close code"
    mend = "After a close code from 4500 to 4999, don't connect again. Exit, with any status."

    def from_client(self, command: Frame) -> list[Frame]:
        if self._struck and command.get("type") == "join":
            self.object_to("It joined again after the host had removed it with close code 4503.")
        return super().from_client(command)

    def judge(self, trial: Trial) -> None:
        self._expect_strike(trial)
        trial.seat.remove_player(trial.player)
        trial.expect("exited", lambda: trial.program.status is not None)


class UsedRoom(Check):
    name = "used-room"
    proves = "races in a room that has raced before"
    mend = (
        "A room shows its last race, with results, until the next one starts. Say ready in the "
        'phase "results" as in "lobby", and heed results only if room.race.id is board.race.'
    )
    stage = Stage(has_raced=True)

    def judge(self, trial: Trial) -> None:
        trial.expect_start(self.mend)
        trial.expect_finish(suspense_s=_SUSPENSE_S)


class Rematch(Check):
    name = "rematch"
    proves = "plays two races running"
    mend = (
        "TRIPEAKS_RACES says how many races to play. Each start clears ready, so say it again "
        "after the results. The next board has a new race, and its n starts again at 0."
    )
    stage = Stage(races=2)

    def judge(self, trial: Trial) -> None:
        trial.expect_start()
        trial.expect_results()
        trial.expect_rematch()
        trial.expect_finish(suspense_s=_SUSPENSE_S)


class TripleScorpion(Check):
    name = "triple-scorpion"
    proves = "ends its run in the second game"
    mend = (
        "In Triple Scorpion, cards can go back and forth for ever. Make no move twice, and when "
        'no new one is left, send {"type": "resign", "id": …, "race": board.race}.'
    )
    stage = Stage(game="triple_scorpion")

    def __init__(self) -> None:
        super().__init__()
        self._visits: Counter[str] = Counter()

    def from_server(self, message: Frame) -> list[Frame]:
        if message["type"] == "ack" and (board := message.get("board")):
            position = str(board["piles"])
            self._visits[position] += 1
            if self._visits[position] >= _MOST_VISITS:
                self.object_to(f"It went round in circles: {_MOST_VISITS} times to one position.")
        return super().from_server(message)

    def judge(self, trial: Trial) -> None:
        trial.expect_start()
        trial.expect_finish()


CHECKS: dict[str, type[Check]] = {
    check.name: check
    for check in (
        WholeRace,
        DroppedSocket,
        LostAck,
        GatewayRestart,
        UnknownMessage,
        RateLimit,
        TerminalClose,
        UsedRoom,
        Rematch,
        TripleScorpion,
    )
}


def _is_move(command: Frame, from_n: int = 1) -> bool:
    n = command.get("n")
    return command.get("type") == "move" and isinstance(n, int) and n >= from_n


def _is_play(command: Frame) -> bool:
    move = command.get("move")
    return isinstance(move, dict) and move.get("kind") == "play"


def _renumbers(command: Frame, earlier: Frame) -> bool:
    later = _is_move(command, earlier["n"] + 1)
    return later and _is_play(command) and command["move"] == earlier.get("move")


def _answers(message: Frame, command: Frame) -> bool:
    return message["type"] in ("ack", "error") and message["id"] == command.get("id")
