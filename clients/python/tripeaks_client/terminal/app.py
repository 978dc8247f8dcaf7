"""The Textual app: four panes, and every key and click taken in the order it came."""

import asyncio
from collections.abc import Callable

from rich.console import Group, RenderableType
from rich.text import Text
from textual import events
from textual.app import App, ComposeResult
from textual.widget import Widget

from tripeaks_client import Event, TripeaksError
from tripeaks_client.terminal import words
from tripeaks_client.terminal.drawing import Space
from tripeaks_client.terminal.errors import PlayError, while_in_a_room
from tripeaks_client.terminal.input.controls import Controls
from tripeaks_client.terminal.input.keyboard_layouts import Keyboard
from tripeaks_client.terminal.screens import bars, details, lobby, quick_race, race, ratings
from tripeaks_client.terminal.screens import event as event_page
from tripeaks_client.terminal.session import event_rounds
from tripeaks_client.terminal.session.connect import Session, vacate
from tripeaks_client.terminal.session.ui_state import Job, UiState

SMALLEST = Space(80, 24)
_TICK_S = 0.1
INVITE_CHECK_S = 10
_QUIT_KEYS = ("ctrl+c", "ctrl+q")
_IN_THIS_ROOM = "room"
"""The group of workers to cancel when the player moves to another room."""


class Pane(Widget):
    """Draws the present state when Textual asks, so a burst of messages costs one frame."""

    def __init__(self, name: str, draw: Callable[[Space], RenderableType]) -> None:
        super().__init__(id=name)
        self._draw = draw

    def render(self) -> RenderableType:
        return Group(self._draw(Space(*self.size)))


class Bar(Pane):
    """A pane as tall as its lines. It is drawn again only when they change."""

    def __init__(self, name: str, lines: Callable[[int], list[Text]], least: int = 1) -> None:
        super().__init__(name, lambda space: Group(*lines(space.width)))
        self._lines = lines
        self._least = least
        self._shown: object = None

    def on_resize(self) -> None:
        self.redraw()

    def redraw(self) -> None:
        width = max(self.size.width, SMALLEST.width)
        lines = self._lines(width)
        shown = [(line.plain, line.style, line.spans) for line in lines]
        if shown != self._shown:
            self._shown = shown
            self.styles.height = max(self._least, len(lines))
            self.refresh()


class PlayApp(App[PlayError]):
    """Its result is the error that put the player out of the room, if there was one."""

    TITLE = "Tri Peaks Challenge"
    ENABLE_COMMAND_PALETTE = False
    ALLOW_SELECT = False
    CSS = """
    Screen { background: #0f2a20; color: #e9f1ec; align: center middle; overflow: hidden; }
    Pane { height: 1; max-width: 100; }
    #page { height: 1fr; max-height: 40; }
    #title, #keys { background: #091a14; }
    """

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._keyboard = Keyboard()
        self._set_up_ui()
        self._status = ""
        self._seconds: int | None = None
        self._panes = [
            Bar("title", lambda width: [bars.title(self.ui, width)]),
            Pane("page", self._page),
            Bar("notice", lambda width: bars.notice(self.ui, width)),
            Bar("keys", lambda width: bars.keys(self._controls.on_offer(), width), least=2),
        ]

    def compose(self) -> ComposeResult:
        # The bars take their heights first, or the page would be drawn twice.
        self._redraw()
        yield from self._panes

    def on_mount(self) -> None:
        self._session.listener = self._hear
        self._start_work()
        self.ui.note = self._session.greeting
        self._redraw()
        self.set_interval(_TICK_S, self._tick)

    def _set_up_ui(self) -> None:
        self.ui = UiState(
            self._session, self._redraw, self._in_background, self._move_on, self.copy_to_clipboard
        )
        self._controls = Controls(self.ui)

    def _start_work(self) -> None:
        self.ui.follow_room()
        self._in_background(self.ui.work)
        self._in_background(self._stay_in_the_room)
        self._in_background(self._keep_the_invite_current)

    def _in_background(self, job: Job) -> None:
        self.run_worker(job(), group=_IN_THIS_ROOM)

    def _move_on(self) -> None:
        self.workers.cancel_group(self, _IN_THIS_ROOM)
        self.run_worker(vacate(self.ui.seat))
        self._set_up_ui()
        self._start_work()

    async def on_event(self, event: events.Event) -> None:
        # Textual's bindings and focus take effect a few messages late, and would lose fast typing.
        match event:
            case events.Key():
                character = event.character if event.is_printable else None
                self._press(self._keyboard.latin(event.key.lower(), character), character)
            case events.MouseDown(button=1):
                self._click(event)
            case events.MouseScrollUp():
                self.ui.press_on_page("wheel_up")
            case events.MouseScrollDown():
                self.ui.press_on_page("wheel_down")
            case events.Paste():
                if self.ui.entry:
                    self.ui.entry.type(event.text)
            case _:
                await super().on_event(event)
                return
        self._redraw()

    def _press(self, key: str, character: str | None = None) -> None:
        if key in _QUIT_KEYS:
            self.exit()
        else:
            self._controls.press(key.removeprefix("shift+"), character)

    def _click(self, event: events.MouseDown) -> None:
        match self.screen.get_style_at(event.screen_x, event.screen_y).meta:
            case {"key": key}:
                self._press(key)
            case {"spot": (across, down)}:
                self.ui.question = None
                self.ui.clear_notices()
                self.ui.click_on_board((across, down))

    def _hear(self, event: Event) -> None:
        self.ui.liveness.hear()
        self.ui.follow_room()
        self._redraw()

    async def _stay_in_the_room(self) -> None:
        """Exits when the connection ends. In an event, it goes on to the next heat instead."""
        try:
            if held := self._session.event:
                await event_rounds.stay_for_the_round(self.ui, held, self._redraw)
                await self._session.move_to_the_next_heat(held.id, self.ui.seat.room.code)
                self._move_on()
            else:
                await self.ui.seat.wait_until(lambda: False)
        except PlayError as error:
            self.exit(error)
        except TripeaksError as error:
            self.exit(None if self.ui.has_left else while_in_a_room(error, self.ui.session.link))

    async def _keep_the_invite_current(self) -> None:
        while True:
            await asyncio.sleep(INVITE_CHECK_S)
            if not (self.ui.is_race_on or self.ui.is_among_strangers):
                await self.ui.session.refresh_invite()
                self._redraw()

    def parting_words(self) -> str:
        """What the player must be told once the screen is gone, if anything."""
        moves = self.ui.unconfirmed_moves
        return words.unconfirmed(moves) if moves else ""

    def _tick(self) -> None:
        ui = self.ui
        before = self._status, self._seconds
        held = ui.session.event
        self._status = bars.status(ui) + (event_page.what_is_next(ui, held) if held else "")
        self._seconds = race.seconds_to_go(ui.seat) or quick_race.seconds_to_wait(ui.seat)
        if (self._status, self._seconds) != before:
            # The race's clock is in a bar, and a board costs far more to draw.
            self._redraw(only_bars=self._seconds == before[1])

    def _redraw(self, *, only_bars: bool = False) -> None:
        for pane in self._panes:
            if isinstance(pane, Bar):
                pane.redraw()
            elif not only_bars:
                pane.refresh()

    def _page(self, space: Space) -> RenderableType:
        if self.size.width < SMALLEST.width or self.size.height < SMALLEST.height:
            needed, size = ("{}x{}".format(*each) for each in (SMALLEST, self.size))
            return Text(f"This window is {size}. Make it {needed} or larger to see the game.")
        if self.ui.ratings:
            return ratings.draw(self.ui.ratings, self.ui.seat.you, space)
        if self.ui.details_row is not None:
            return details.draw(self.ui, space)
        current = self.ui.seat.room.race
        if current and self.ui.is_race_on:
            return race.draw(self.ui, current, space)
        if self._session.event:
            return event_page.draw(self.ui, self._session.event, space)
        draw = quick_race.draw if self.ui.seat.room.quick else lobby.draw
        return draw(self.ui, space)
