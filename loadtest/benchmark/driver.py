"""Cheap racers, so that the server is the limit. They search frames and never parse them."""

import asyncio
import re
from collections.abc import Callable
from dataclasses import dataclass, field
from random import Random
from time import monotonic

from picows import WSFrame, WSListener, WSMsgType, WSTransport, ws_connect

_PROGRESS = re.compile(rb'"player":"(\w+)","n":(\d+)')
_N = re.compile(rb'"n":(\d+)')
_YOU = re.compile(rb'"you":"(\w+)"')
_RACE = re.compile(rb'"race":"(\w+)"')
_MOVES_IN_A_GAME = 45


@dataclass
class Timings:
    """What was seen since it was made, in seconds."""

    acks: list[float] = field(default_factory=list)
    deliveries: list[float] = field(default_factory=list)
    progress_frames: int = 0


@dataclass
class Load:
    """Shared by all the racers of one run."""

    period_s: float | None = None
    """Between one racer's moves. None sends each as soon as the last is acked."""
    rematch: bool = True
    timings: Timings = field(default_factory=Timings)
    faults: list[str] = field(default_factory=list)
    due: dict[tuple[bytes, bytes], list[float]] = field(default_factory=dict)
    """When each move was due, by race and player."""
    chance: Random = field(default_factory=lambda: Random(1))
    received: int = 0
    """The bytes of all frames."""
    unanswered: int = 0
    """Moves that have been sent and not yet acked."""
    held: list[Callable[[], None]] | None = None
    """While the load is paused: a call for each move that has fallen due."""

    def pause(self) -> None:
        self.held = self.held or []

    def resume(self) -> None:
        held, self.held = self.held or [], None
        for release in held:
            release()


@dataclass(frozen=True)
class Entrance:
    """How one racer gets into a room."""

    url: str
    join: bytes | None = None
    prefix: bytes = b""
    """Set for a peer that wraps the JSON in a binary frame of its own."""
    handshake: tuple[int, bytes] | None = None
    """The first byte of such a peer's greeting, and the answer to it."""
    headers: dict[str, str] = field(default_factory=dict)


class Puppet(WSListener):
    """One racer, who always makes the first legal move. If it `watches`, it times progress."""

    def __init__(self, load: Load, seat: Entrance, *, watches: bool, rush: int) -> None:
        super().__init__()
        self.joined = asyncio.Event()
        self.dealt_at: float | None = None
        self._load, self._seat, self._watches = load, seat, watches
        self._rush = rush
        """Moves to make at once in the first race, so that rooms don't all finish together."""
        self._kind = WSMsgType.BINARY if seat.prefix else WSMsgType.TEXT
        self._you = self._race = self._ended = b""
        self._heard: dict[tuple[bytes, bytes], int] = {}
        self._due_at = 0.0
        self._is_closed = self._is_benched = False
        self._benched_move: bytes | None = None

    @classmethod
    async def join(
        cls, load: Load, seat: Entrance, *, watches: bool = False, rush: int = 0
    ) -> "Puppet":
        racer = cls(load, seat, watches=watches, rush=rush)
        await ws_connect(
            lambda: racer,
            seat.url,
            extra_headers=seat.headers,
            websocket_handshake_timeout=30,
            use_aiofastnet=False,
        )
        await racer.joined.wait()
        return racer

    @property
    def is_rushing(self) -> bool:
        return self._rush > 0 and self._load.period_s is not None

    def ready(self) -> None:
        self._send(b'{"type":"ready","id":0}')

    def set_benched(self, is_benched: bool) -> None:
        """Call it while the load is paused."""
        self._is_benched = is_benched
        command, self._benched_move = self._benched_move, None
        if command:
            self._move(command)

    def close(self) -> None:
        self._is_closed = True
        self._transport.underlying_transport.abort()

    def on_ws_connected(self, transport: WSTransport) -> None:
        self._transport = transport
        if self._seat.join:
            self._send(self._seat.join)

    def on_ws_disconnected(self, transport: WSTransport) -> None:
        if not self._is_closed:
            self._load.faults.append("a socket was dropped")
            self.joined.set()

    def on_ws_frame(self, transport: WSTransport, frame: WSFrame) -> None:
        data = frame.get_payload_as_bytes()
        self._load.received += len(data)
        if (handshake := self._seat.handshake) and data[:1] == bytes(handshake[:1]):
            transport.send(WSMsgType.BINARY, handshake[1])
            return
        data = data[len(self._seat.prefix) :]
        match data[9:12]:
            case b"pro":
                self._load.timings.progress_frames += 1
                if self._load.period_s and self._watches:
                    self._delivered(data)
            case b"ack" if b'"board"' in data:
                self._load.unanswered -= 1
                self._load.timings.acks.append(monotonic() - self._due_at)
                self._go_on(data, self._load.period_s)
            case b"boa" if b'"n":0,' in data:
                self._begin(data)
            case b"roo" if b'"phase":"results"' in data and self._ended != self._race:
                self._ended = self._race
                if self._load.rematch:
                    self.ready()
            case b"sna":
                self._you = found[1] if (found := _YOU.search(data)) else b""
                self.joined.set()
            case b"err":
                self._load.faults.append(data[:200].decode())

    def _begin(self, board: bytes) -> None:
        self.dealt_at = self._due_at = monotonic()
        self._load.due.pop((self._race, self._you), None)
        self._heard.clear()
        self._race = _RACE.findall(board)[0]
        self._load.due[self._race, self._you] = []
        period_s = self._load.period_s
        self._go_on(board, period_s and period_s * self._load.chance.random())

    def _go_on(self, board: bytes, wait_s: float | None) -> None:
        first = board.index(b'"legal":[') + 9
        if board[first : first + 1] == b"]":
            return
        n = int(_N.findall(board)[0]) + 1
        move = board[first : board.index(b"}", first) + 1]
        command = b'{"type":"move","id":%d,"race":"%b","n":%d,"move":%b}' % (n, self._race, n, move)
        if wait_s is None or self._rush > 0:
            self._rush -= 1
            self._due_at = monotonic()
            if self._rush == 0 and wait_s:
                wait_s *= self._load.chance.random()
            else:
                wait_s = 0
        # Open loop: a late ack does not move the schedule, and its delay counts for later moves.
        self._due_at += wait_s
        self._load.due[self._race, self._you].append(self._due_at)
        if (delay := self._due_at - monotonic()) > 0:
            # A timer of the loop's may ring up to a millisecond early, which would flatter.
            asyncio.get_running_loop().call_later(delay + 0.001, self._move, command)
        else:
            self._move(command)

    def _move(self, command: bytes) -> None:
        if self._is_benched:
            self._benched_move = command
        elif self._load.held is None or self.is_rushing:
            self._load.unanswered += 1
            self._send(command)
        else:
            self._load.held.append(lambda: self._release(command))

    def _release(self, command: bytes) -> None:
        """Starts the schedule afresh, so that a pause is neither latency nor a burst."""
        wait_s = (self._load.period_s or 0) * self._load.chance.random()
        self._due_at = self._load.due[self._race, self._you][-1] = monotonic() + wait_s
        asyncio.get_running_loop().call_later(wait_s + 0.001, self._move, command)

    def _delivered(self, progress: bytes) -> None:
        now, race = monotonic(), _RACE.findall(progress)[0]
        for player, n in _PROGRESS.findall(progress):
            # A step that was skipped counts as delivered by the one that replaced it.
            steps = self._load.due.get((race, player), [])[
                self._heard.get((race, player), 0) : int(n)
            ]
            self._heard[race, player] = int(n)
            self._load.timings.deliveries += [now - due_at for due_at in steps]

    def _send(self, message: bytes) -> None:
        if not self._is_closed:
            self._transport.send(self._kind, self._seat.prefix + message)


async def fill_room(load: Load, seats: list[Entrance], *, watches: bool = True) -> list[Puppet]:
    rush = load.chance.randrange(1, _MOVES_IN_A_GAME) if load.rematch else 0
    return [await Puppet.join(load, seat, watches=watches, rush=rush) for seat in seats]
