"""One socket's view of a room."""

import asyncio
from collections.abc import Callable
from typing import Protocol

from tripeaks_protocol.base import BaseBoard
from tripeaks_protocol.errors import CloseCode
from tripeaks_server.store.events import BoardChanged, step_of


class Outlet(Protocol):
    """The sending side of a socket. Neither method ever blocks or raises."""

    def send_frame(self, frame: str) -> None: ...

    def close_with(self, code: CloseCode) -> None: ...


class Viewer:
    """Keeps one socket's boards in order.

    Answer a command inside `async with viewer`. A board or a close that comes meanwhile waits
    for the answer, and the board is dropped if the answer was as new.
    """

    __slots__ = (
        "_closing",
        "_held",
        "_seen",
        "_turn",
        "live",
        "on_behind",
        "outlet",
        "player",
        "token",
    )

    def __init__(self, outlet: Outlet, player: str | None, token: str) -> None:
        self.outlet = outlet
        self.player = player
        self.token = token
        self.live = False
        """It has had its snapshot, so events make sense to it."""
        self.on_behind: Callable[[str, str], None] | None = None
        """Told the player and a race in which they have moved elsewhere, as in another tab."""
        self._turn = asyncio.Lock()
        self._seen: dict[str, int] = {}
        """The latest step sent, by race: a resend may bring back an earlier race's board."""
        self._held: BoardChanged | None = None
        self._closing: CloseCode | None = None

    async def __aenter__(self) -> None:
        await self._turn.acquire()

    async def __aexit__(self, *_: object) -> None:
        self._turn.release()
        self._catch_up()

    def start_from(self, board: BaseBoard | None) -> None:
        """Notes that a snapshot with this board went out."""
        self.live = True
        self._seen.clear()
        self.saw(board)

    def saw(self, board: BaseBoard | None) -> None:
        """Notes a board that went out in an answer."""
        if board is not None:
            self._seen[board.race] = step_of(board)

    def acknowledge(self, command_id: int, event: BoardChanged) -> None:
        self._seen[event.race] = event.step
        self.outlet.send_frame(event.as_ack(command_id))

    def offer(self, event: BoardChanged) -> None:
        held = self._held
        if held is None or event.step > held.step or (event.step == held.step and event.board):
            self._held = event
            self._catch_up()

    def forget_offers(self) -> None:
        self._held = None

    def close(self, code: CloseCode) -> None:
        self._closing = self._closing or code
        self._catch_up()

    def _catch_up(self) -> None:
        if self._turn.locked():
            return
        event, self._held = self._held, None
        if event and self.live and event.step > self._seen.get(event.race, -1):
            if event.board:
                self._seen = {event.race: event.step}
                self.outlet.send_frame(f'{{"type":"board","board":{event.board}}}')
            elif self.on_behind:
                self.on_behind(event.player, event.race)
        if self._closing:
            self.outlet.close_with(self._closing)
