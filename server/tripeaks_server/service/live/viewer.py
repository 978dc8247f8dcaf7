"""One socket's view of a room."""

import asyncio
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Protocol

from tripeaks_protocol.base import BaseBoard
from tripeaks_protocol.errors import CloseCode
from tripeaks_protocol.refusal import Refusal
from tripeaks_server.store.notices import step_of

# Each socket's allowance of `room` frames, as sent. It leaves a slow phone's link free for boards.
ROOM_BYTES_A_SECOND = 8000
ROOM_BYTES_AT_ONCE = 24_000

Watched = tuple[str, str]
"""A race, and the player whose board in it is watched."""


class Outlet(Protocol):
    """The sending side of a socket. Neither method ever blocks or raises."""

    is_behind: bool
    """Its reader is not keeping up."""

    def send(self, frame: str) -> int:
        """Returns the bytes that the frame takes on the wire."""

    def close_with(self, code: CloseCode) -> None: ...


@dataclass(slots=True, eq=False, repr=False)
class Viewer:
    """Keeps one socket's frames in order.

    Whoever answers a command or sends a snapshot holds the viewer's turn, by `async with viewer`
    or `take_turn`. A board or a close that comes meanwhile waits for the turn to end, and the
    board is dropped if the answer was as new.
    """

    outlet: Outlet
    code: str
    player: str | None
    token: str
    address: str | None = None
    watcher: str | None = None
    """Set in place of `player` if somebody who has a seat only watches on this socket."""
    is_live: bool = False
    """The socket has had its snapshot, so notices make sense to it."""
    owed_room: str | None = None
    """The newest `room` frame, if it has been held back."""
    is_owed_progress: bool = False
    watched: dict[Watched, int] = field(default_factory=dict)
    """The newest step of each board that it watches, with the longest watched first."""
    owed_boards: dict[Watched, str] = field(default_factory=dict)
    """The `rival_board` frames that wait for a slow reader."""
    on_moved_elsewhere: Callable[[str, str, str], None] | None = None
    """Is told a room, a race and a player whose board must be read, since another tab moved."""
    _turn_takers: list[asyncio.Future[None]] | None = None
    """The tasks that wait for the turn. None while nobody holds it."""
    _steps_sent: dict[str, int] = field(default_factory=dict)
    """The last step sent, by race, since a resend may bring back an earlier race's board."""
    _held_board: tuple[str, int, str] | None = None
    """The race, step and board that wait for the turn to end."""
    _closing: CloseCode | None = None
    _farewell: Refusal | None = None
    _room_bytes_back_at: float = 0.0

    @property
    def token_holder(self) -> str:
        """The id of the player whose token let this socket in, even to watch. Empty if none did."""
        return self.token.partition(".")[0]

    # The turn

    def take_turn(self) -> bool:
        """Takes the turn if it is free, and says whether it was."""
        if self._turn_takers is not None:
            return False
        self._turn_takers = []
        return True

    def end_turn(self) -> None:
        if self._held_board or self._closing:
            self._send_held()
        while self._turn_takers:
            if not (taker := self._turn_takers.pop(0)).cancelled():
                taker.set_result(None)
                return
        self._turn_takers = None

    async def __aenter__(self) -> None:
        if self._turn_takers is None:
            self._turn_takers = []
        else:
            self._turn_takers.append(turn := asyncio.get_running_loop().create_future())
            try:
                await turn
            except asyncio.CancelledError:
                # The turn may have been handed over just before, and must be passed on.
                if not turn.cancelled():
                    self.end_turn()
                raise

    async def __aexit__(self, *_: object) -> None:
        self.end_turn()

    # Boards

    def start_from(self, board: BaseBoard | None) -> None:
        """Notes that a snapshot with this board went out."""
        self.is_live, self.owed_room, self.is_owed_progress = True, None, False
        self._steps_sent.clear()
        if board:
            self.note_sent(board.race, step_of(board))

    def note_sent(self, race: str, step: int) -> None:
        """Notes a board that went out in an answer."""
        self._steps_sent[race] = step

    def offer(self, race: str, step: int, board: str) -> None:
        """Sends a board if it is new. An empty one says that a step was made elsewhere."""
        if self.is_live and step <= self._steps_sent.get(race, -1):
            return
        if self._held_board:
            _, held_step, _ = self._held_board
            if step < held_step or (step == held_step and not board):
                return
        self._held_board = race, step, board
        if self._turn_takers is None:
            self._send_held()

    def send_owed_boards(self) -> bool:
        """Sends the watched boards unless the reader is behind. Returns whether none is left."""
        while self.owed_boards and not self.outlet.is_behind:
            self.outlet.send(self.owed_boards.popitem()[1])
        return not self.owed_boards

    def forget_offers(self) -> None:
        self._held_board = None

    @property
    def is_closing(self) -> bool:
        return self._closing is not None

    def close(self, code: CloseCode, why: Refusal | None = None) -> None:
        """Closes the socket. Any `why` is sent first, as an error that answers no command."""
        if self._closing is None:
            self._closing, self._farewell = code, why
        if self._turn_takers is None:
            self._send_held()

    def _send_held(self) -> None:
        held, self._held_board = self._held_board, None
        if held and self.is_live:
            self._send_if_newer(*held)
        if self._farewell:
            self.outlet.send(self._farewell.as_error(None).model_dump_json())
            self._farewell = None
        if self._closing:
            self.outlet.close_with(self._closing)

    def _send_if_newer(self, race: str, step: int, board: str) -> None:
        if step <= self._steps_sent.get(race, -1):
            return
        if board:
            self._steps_sent = {race: step}
            self.outlet.send(f'{{"type":"board","board":{board}}}')
        elif self.on_moved_elsewhere and self.player:
            self.on_moved_elsewhere(self.code, race, self.player)

    # The room

    def can_take_room(self, now: float) -> bool:
        """Whether it is keeping up, and within its allowance. Times are monotonic seconds."""
        spent = (self._room_bytes_back_at - now) * ROOM_BYTES_A_SECOND
        return spent <= ROOM_BYTES_AT_ONCE and not self.outlet.is_behind

    def send_owed_room(self, now: float) -> None:
        """Sends the held `room` frame, even past the allowance. Debt stops at that one frame."""
        frame, self.owed_room = self.owed_room, None
        if frame and self.is_live:
            most = now + ROOM_BYTES_AT_ONCE / ROOM_BYTES_A_SECOND
            since = min(most, max(now, self._room_bytes_back_at))
            self._room_bytes_back_at = since + self.outlet.send(frame) / ROOM_BYTES_A_SECOND
