"""The state of the screen in one room, and the queue that runs the player's actions in order."""

import asyncio
import contextlib
from collections.abc import Awaitable, Callable, Mapping, Sequence
from concurrent.futures import Future
from functools import partial
from typing import Any

from tripeaks_client import Refused, TripeaksError
from tripeaks_client.terminal import words
from tripeaks_client.terminal.errors import PlayError
from tripeaks_client.terminal.games import GAMES
from tripeaks_client.terminal.games.base import GameView, Illegal, Spot
from tripeaks_client.terminal.session import moves
from tripeaks_client.terminal.session.connect import Session
from tripeaks_client.terminal.session.last_race import LastRace
from tripeaks_client.terminal.session.liveness import Liveness
from tripeaks_client.terminal.session.news import News
from tripeaks_client.terminal.session.prompts import CANCEL, NO, Control, Entry, Question, letter
from tripeaks_client.terminal.session.rating_sheet import RatingSheet
from tripeaks_client.terminal.session.rivals import Rivals
from tripeaks_protocol.base import Undo
from tripeaks_protocol.chat import MAX_CHAT_LENGTH, ChatLine
from tripeaks_protocol.games import AnyBoard, GameName
from tripeaks_protocol.messages import Ack
from tripeaks_protocol.rooms import Seat

Job = Callable[[], Awaitable[object]]

_SCROLLS = {"up": -1, "down": 1, "wheel_up": -2, "wheel_down": 2, "pageup": -10, "pagedown": 10}
_CHOICES_A_PAGE = 9
_TUNNELS = ".trycloudflare.com"
"""`--share` gets a new address here each time. Players are saved by address, and so get lost."""


class UiState:
    """Each key acts on the state that the keys before it leave, so typing ahead loses nothing."""

    def __init__(
        self,
        session: Session,
        redraw: Callable[[], object],
        in_background: Callable[[Job], object],
        on_moved: Callable[[], object],
        copy: Callable[[str], object],
    ) -> None:
        """`on_moved` is called when the session has moved to another room."""
        self.session = session
        self.seat = session.seat
        self.copy = copy
        self.complaint = ""
        self.note = ""
        self.question: Question | None = None
        self.chat = Entry("Say", self._say, MAX_CHAT_LENGTH)
        self.entry: Entry | None = None
        """The line that keys go to, while one is open."""
        self.details_row: int | None = None
        """How far the page of details is scrolled, while it is open."""
        self.ratings: RatingSheet | None = None
        """The page of ratings, while it is open."""
        self.news = News(self.seat.room, self.seat.you)
        self.rivals = Rivals(self.seat)
        self.liveness = Liveness(session.client.timing.heartbeat_s)
        self.last_race: LastRace | None = None
        self.unconfirmed_moves = 0
        self.lost_moves = 0
        """How many moves reached the server only after the latest race had ended."""
        self.has_left = False
        self.view: GameView[Any] = GAMES[self.seat.room.settings.game].view()
        self._boards: dict[int, AnyBoard] = {}
        """The boards that the server has sent, by their `n`."""
        self._redraw = redraw
        self._on_moved = on_moved
        self._jobs: asyncio.Queue[Job] = asyncio.Queue()
        self._stage: object = None
        self._in_background = in_background
        self.is_drawing = False

    @property
    def own_seat(self) -> Seat | None:
        return next((seat for seat in self.seat.room.players if seat.id == self.seat.you), None)

    @property
    def is_host(self) -> bool:
        return self.seat.you is not None and self.seat.you == self.seat.room.host

    @property
    def is_among_strangers(self) -> bool:
        """Whether the room is a quick race or a heat, which has no host, invite or free chat."""
        return bool(self.seat.room.quick or self.seat.room.heat)

    @property
    def is_race_on(self) -> bool:
        return self.seat.room.phase in ("countdown", "racing")

    @property
    def live_board(self) -> AnyBoard | None:
        return moves.live_board(self.seat)

    @property
    def unmuted_chat(self) -> list[ChatLine]:
        """The chat, less the lines of muted players."""
        muted = set(self.session.player.muted)
        return [line for line in self.seat.chat if line.player not in muted]

    def follow_room(self) -> None:
        """Drops what belonged to the page before, when the room has moved on."""
        board, race = self.seat.board, self.seat.room.race
        self.news.note(self.seat.room)
        if board:
            self._boards[board.n] = board
        if self.rivals.follow():
            self.do(self.rivals.watch)
        stage = (self.is_race_on, board and board.race)
        if stage != self._stage:
            self._stage, self.question, self.details_row = stage, None, None
            self.close_ratings()
            self.clear_notices()
            if board and self.is_race_on:
                self.view, self.entry, self.lost_moves = GAMES[board.game].view(), None, 0
        if self.entry is not self.chat and (self.is_race_on or not self.is_host):
            self.entry = None
        if not (race and race.results):
            self.last_race = None
        elif not (self.last_race and self.last_race.race == race.id):
            self.last_race = LastRace(self.session, race)
            self.fetch_last_race()
            has_raced = any(result.player == self.seat.you for result in race.results)
            is_due = self.seat.you in words.winners(race) or (
                has_raced and self.session.origin.endswith(_TUNNELS)
            )
            if is_due and not self.session.player.was_offered_recovery:
                self._in_background(partial(self._offer_recovery, self.last_race))

    def fetch_last_race(self) -> None:
        """Runs outside the queue, so that no key waits for the fetch."""

        async def fetch(deal: LastRace) -> None:
            await deal.fetch()
            self._redraw()
            await deal.fetch_losing_move(self._boards)
            self._redraw()

        if self.last_race:
            self._in_background(partial(fetch, self.last_race))

    def clear_notices(self) -> None:
        self.complaint = self.note = ""

    def remember(self, **fields: object) -> None:
        try:
            self.session.remember(**fields)
        except PlayError as error:
            self.complaint = error.cause

    def ask(self, question: str, answers: list[Control]) -> None:
        self.question = Question(question, answers)

    def ask_which(
        self, question: str, choices: Sequence[tuple[str, Callable[[], object]]], first: int = 0
    ) -> None:
        """Offers any number of labelled choices, a page at a time."""
        following = first + _CHOICES_A_PAGE
        page = enumerate(choices[first:following], 1)
        answers = [letter(str(number), label, act) for number, (label, act) in page]
        if len(choices) > _CHOICES_A_PAGE:
            turn = partial(
                self.ask_which, question, choices, following * (following < len(choices))
            )
            answers.append(letter("0", "Others", turn))
        self.ask(question, [*answers, CANCEL])

    def menu(self, key: str, label: str, question: str, jobs: Mapping[str, Job]) -> Control:
        """A key that asks a question, whose numbered answers each start a job."""
        choices = [(name, partial(self.do, job)) for name, job in jobs.items()]
        return letter(key, label, partial(self.ask_which, question, choices))

    def game_menu(
        self, label: str, job: Callable[[GameName], Awaitable[object]], warning: str = ""
    ) -> Control:
        jobs = {game.title: partial(job, name) for name, game in GAMES.items()}
        return self.menu("g", label, f"Which game? {warning}", jobs)

    def confirming(self, key: str, label: str, question: str, job: Job) -> Control:
        """A key that starts a job once the player has answered yes."""
        answers = [self.doing("y", f"Yes, {label.lower()}", job), NO]
        return letter(key, label, partial(self.ask, question, answers))

    def open(self, entry: Entry | None) -> None:
        self.entry = entry

    def toggle_details(self) -> None:
        self.details_row = 0 if self.details_row is None else None

    def close_ratings(self) -> None:
        self.ratings = None

    def press_on_page(self, key: str) -> None:
        """A key that no control has taken goes to whatever fills the screen."""
        rows = _SCROLLS.get(key, 0)
        if self.ratings:
            self.ratings = None if key == "escape" else self.ratings.scrolled(rows)
        elif self.details_row is not None:
            self.details_row = None if key == "escape" else max(0, self.details_row + rows)
        elif (watched := self.rivals.board) and key.startswith(("page", "wheel")):
            self.rivals.view.press(watched, key)
        else:
            self.press_on_board(key)

    def watch_another(self, step: int) -> None:
        self.rivals.step(step)
        self.do(self.rivals.watch)

    def do(self, job: Job) -> None:
        self._jobs.put_nowait(job)

    def doing(self, key: str, label: str, job: Job) -> Control:
        return letter(key, label, partial(self.do, job))

    async def work(self) -> None:
        while True:
            await self._attempt(await self._jobs.get())

    def press_on_board(self, key: str) -> None:
        is_draw = key in self.view.draw_keys
        if is_draw and self.is_drawing:
            self.note = "One draw at a time: the last card has yet to show."
            return
        self._play(
            lambda board: self.view.press(board, key),
            is_move=key in self.view.move_keys,
            is_draw=is_draw,
        )

    def click_on_board(self, spot: Spot) -> None:
        self._play(lambda board: self.view.click(board, spot))

    def undo(self) -> None:
        self._play(_undo)

    def send_entry(self) -> None:
        if (entry := self.entry) is None:
            return
        text = entry.text
        if entry is self.chat or not text.strip():
            entry.text, self.entry = "", None

        # A seed or a deck stays open until the server accepts it. Some terminals paste by typing,
        # and the lines after a deck's first would otherwise be taken for commands.
        async def send() -> None:
            await entry.send(text)
            if entry is not self.chat:
                entry.text = self.complaint = ""
                self.entry = None if self.entry is entry else self.entry

        if text.strip():
            entry.type("\n" if entry.has_lines else "")
            self.do(send)

    async def leave(self) -> None:
        self.has_left = True
        await self.seat.leave()

    async def join_quick_race(self, game: GameName) -> None:
        await self.session.move_to_a_quick_race(game)
        self._on_moved()

    async def _attempt(self, job: Job) -> None:
        try:
            with self.liveness.asking():
                await job()
        except Illegal as illegal:
            self.complaint = str(illegal)
        except PlayError as error:
            self.complaint = error.cause
        except Refused as refusal:
            self.complaint = words.refusal(refusal)
        except TripeaksError as error:
            self.complaint = words.sentence(str(error))
        self._redraw()

    async def _offer_recovery(self, deal: LastRace) -> None:
        # If the server can't be asked, or the results have gone by then, a later race will do.
        with contextlib.suppress(TripeaksError):
            deal.offers_recovery = not (await self.session.client.get_me()).has_recovery_code
            if deal is self.last_race:
                self.remember(was_offered_recovery=True)
                self._redraw()

    async def _say(self, text: str) -> None:
        try:
            await self.seat.say(text)
        except Refused:
            self.chat.text = self.chat.text or text
            raise

    def _play(self, choose: moves.Choice, *, is_move: bool = True, is_draw: bool = False) -> None:
        if (meant_for := self.live_board) is None:
            return
        race = meant_for.race
        self.unconfirmed_moves += is_move
        self.is_drawing |= is_draw

        def settle(*, is_lost: bool = False) -> None:
            self.unconfirmed_moves -= is_move
            self.is_drawing &= not is_draw
            self.lost_moves += is_move and is_lost

        async def confirm(answer: Future[Ack]) -> None:
            try:
                await self.seat.wait_for_ack(answer)
            except Refused:
                is_lost = self._was_cut_off(race)
                settle(is_lost=is_lost)
                # The moves behind a refused one fail too, and its reason is the one to show.
                if not (is_lost or self.complaint):
                    raise
            else:
                settle()

        async def send() -> None:
            try:
                answer = await moves.play(self.seat, race, choose)
            except Illegal:
                settle()
                raise
            if answer:
                self._in_background(partial(self._attempt, partial(confirm, answer)))
            else:
                settle(is_lost=self._was_cut_off(race))

        self.do(send)

    def _was_cut_off(self, race: str) -> bool:
        """Whether the race ended while you were still playing."""
        board = self.seat.board
        if board is None or board.race != race:
            return True
        return board.status == "timed_out" or (board.status == "playing" and not self.is_race_on)


def _undo(board: AnyBoard) -> Undo:
    if Undo() not in board.legal:
        raise Illegal("There is nothing to undo.")
    return Undo()
