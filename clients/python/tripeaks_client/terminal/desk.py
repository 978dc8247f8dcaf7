"""What the player is in the middle of, and the one queue through which they act."""

import asyncio
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import Any

from tripeaks_client import Refused, TripeaksError
from tripeaks_client.terminal.door import Visit
from tripeaks_client.terminal.game import GameView, Illegal, Spot
from tripeaks_client.terminal.games import GAMES
from tripeaks_client.terminal.words import printable, sentence
from tripeaks_protocol.chat import MAX_CHAT_LENGTH
from tripeaks_protocol.games import AnyBoard, AnyMove
from tripeaks_protocol.rooms import Seat
from tripeaks_protocol.undo import Undo

Job = Callable[[], Awaitable[object]]


@dataclass(frozen=True)
class Control:
    """An entry of the key bar. With no `act`, its key goes on to the board."""

    key: str
    cap: str
    label: str
    act: Callable[[], object] | None = None


@dataclass(frozen=True)
class Question:
    text: str
    answers: list[Control]


class Desk:
    """Each key is judged once those before it are answered, so that typing ahead loses nothing."""

    def __init__(self, visit: Visit, redraw: Callable[[], object]) -> None:
        self.visit = visit
        self.seat = visit.seat
        self.complaint = ""
        self.note = ""
        self.question: Question | None = None
        self.draft = ""
        self.is_typing = False
        self.has_left = False
        self.view: GameView[Any] = GAMES[self.seat.room.settings.game].view()
        self._redraw = redraw
        self._jobs: asyncio.Queue[Job] = asyncio.Queue()
        self._stage: object = None
        self.catch_up()

    @property
    def own_seat(self) -> Seat | None:
        return next((seat for seat in self.seat.room.players if seat.id == self.seat.you), None)

    @property
    def is_host(self) -> bool:
        return self.seat.you is not None and self.seat.you == self.seat.room.host

    @property
    def is_race_on(self) -> bool:
        return self.seat.room.phase in ("countdown", "racing")

    @property
    def live_board(self) -> AnyBoard | None:
        board = self.seat.board
        return board if self.is_race_on and board and board.status == "playing" else None

    def catch_up(self) -> None:
        """Drops what belonged to the page before, when the room has moved on."""
        board = self.seat.board
        stage = (self.is_race_on, board and board.race)
        if stage != self._stage:
            self._stage, self.question = stage, None
            self.clear_notices()
            if board and self.is_race_on:
                self.view, self.is_typing = GAMES[board.game].view(), False

    def clear_notices(self) -> None:
        self.complaint = self.note = ""

    def do(self, job: Job) -> None:
        self._jobs.put_nowait(job)

    async def work(self) -> None:
        while True:
            job = await self._jobs.get()
            try:
                await job()
            except Illegal as illegal:
                self.complaint = str(illegal)
            except TripeaksError as error:
                cause = error.message if isinstance(error, Refused) else str(error)
                self.complaint = sentence(cause)
            self._redraw()

    def press_on_board(self, key: str) -> None:
        self._play(lambda board: self.view.press(board, key))

    def click_on_board(self, spot: Spot) -> None:
        self._play(lambda board: self.view.click(board, spot))

    def undo(self) -> None:
        self._play(_undo)

    def type(self, text: str) -> None:
        self.draft = (self.draft + printable(text))[:MAX_CHAT_LENGTH]

    def send_draft(self) -> None:
        text, self.draft, self.is_typing = self.draft, "", False

        async def say() -> None:
            try:
                await self.seat.say(text)
            except Refused:
                self.draft = self.draft or text
                raise

        if text.strip():
            self.do(say)

    async def leave(self) -> None:
        self.has_left = True
        await self.seat.leave()

    def _play(self, choose: Callable[[AnyBoard], AnyMove | None]) -> None:
        meant_for = self.live_board

        async def play() -> None:
            board = self.live_board
            if meant_for and board and board.race == meant_for.race and (move := choose(board)):
                await self.seat.move(move)

        self.do(play)


def _undo(board: AnyBoard) -> Undo:
    if Undo() not in board.legal:
        raise Illegal("There is nothing to undo.")
    return Undo()
