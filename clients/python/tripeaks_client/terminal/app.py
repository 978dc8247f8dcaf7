"""The Textual app: four panes, and every key and click taken in the order it came."""

import asyncio
from collections.abc import Callable

from rich.console import Group, RenderableType
from rich.text import Text
from textual import events
from textual.app import App, ComposeResult
from textual.widget import Widget

from tripeaks_client import Event, TripeaksError
from tripeaks_client.terminal import bars, details, lobby, quick, race, rating_page, words
from tripeaks_client.terminal.controls import Controls
from tripeaks_client.terminal.desk import Desk, Job
from tripeaks_client.terminal.door import Visit, vacate
from tripeaks_client.terminal.keyboard import Keyboard
from tripeaks_client.terminal.look import Space
from tripeaks_client.terminal.trouble import Trouble, in_the_room

SMALLEST = Space(80, 24)
_TICK_S = 0.1
INVITE_CHECK_S = 10
_QUIT_KEYS = ("ctrl+c", "ctrl+q")
_IN_THIS_ROOM = "room"
"""The group of the workers that end when the player moves on."""


class Pane(Widget):
    """Draws the present state when Textual asks, so a burst of news costs one frame."""

    def __init__(self, name: str, draw: Callable[[Space], RenderableType]) -> None:
        super().__init__(id=name)
        self._draw = draw

    def render(self) -> RenderableType:
        return Group(self._draw(Space(*self.size)))

    def redraw(self) -> None:
        self.refresh()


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


class PlayApp(App[Trouble]):
    """It ends with the trouble that put the player out of the room, if any did."""

    TITLE = "Tri Peaks Challenge"
    ENABLE_COMMAND_PALETTE = False
    ALLOW_SELECT = False
    CSS = """
    Screen { background: #0f2a20; color: #e9f1ec; align: center middle; overflow: hidden; }
    Pane { height: 1; max-width: 100; }
    #page { height: 1fr; max-height: 40; }
    #title, #keys { background: #091a14; }
    """

    def __init__(self, visit: Visit) -> None:
        super().__init__()
        self._visit = visit
        self._keyboard = Keyboard()
        self._set_up_desk()
        self._status = ""
        self._seconds: int | None = None
        self._panes = [
            Bar("title", lambda width: [bars.title(self.desk, width)]),
            Pane("page", self._page),
            Bar("notice", lambda width: bars.notice(self.desk, self.console, width)),
            Bar("keys", lambda width: bars.keys(self._controls.on_offer(), width), least=2),
        ]

    def compose(self) -> ComposeResult:
        # The bars take their heights first, or the page would be drawn twice.
        self._redraw()
        yield from self._panes

    def on_mount(self) -> None:
        self._visit.listener = self._hear
        self._start_work()
        self.desk.note = self._visit.greeting
        self._redraw()
        self.set_interval(_TICK_S, self._tick)

    def _set_up_desk(self) -> None:
        self.desk = Desk(self._visit, self._redraw, self._in_background, self._move_on)
        self._controls = Controls(self.desk, self.copy_to_clipboard)

    def _start_work(self) -> None:
        self.desk.follow_room()
        self._in_background(self.desk.work)
        self._in_background(self._exit_when_the_connection_ends)
        self._in_background(self._keep_the_invite_true)

    def _in_background(self, job: Job) -> None:
        self.run_worker(job(), group=_IN_THIS_ROOM)

    def _move_on(self) -> None:
        self.workers.cancel_group(self, _IN_THIS_ROOM)
        self.run_worker(vacate(self.desk.seat))
        self._set_up_desk()
        self._start_work()

    async def on_event(self, event: events.Event) -> None:
        # Bindings and focus act some messages later, by when a quick key has gone astray.
        match event:
            case events.Key():
                character = event.character if event.is_printable else None
                self._press(self._keyboard.latin(event.key.lower(), character), character)
            case events.MouseDown(button=1):
                self._click(event)
            case events.MouseScrollUp():
                self.desk.press_on_page("wheel_up")
            case events.MouseScrollDown():
                self.desk.press_on_page("wheel_down")
            case events.Paste():
                if self.desk.entry:
                    self.desk.entry.type(event.text)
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
                self.desk.question = None
                self.desk.clear_notices()
                self.desk.click_on_board((across, down))

    def _hear(self, event: Event) -> None:
        self.desk.pulse.hear()
        self.desk.follow_room()
        self._redraw()

    async def _exit_when_the_connection_ends(self) -> None:
        try:
            await self.desk.seat.wait_until(lambda: False)
        except TripeaksError as error:
            self.exit(None if self.desk.has_left else in_the_room(error, self.desk.visit.link))

    async def _keep_the_invite_true(self) -> None:
        while True:
            await asyncio.sleep(INVITE_CHECK_S)
            if not (self.desk.is_race_on or self.desk.seat.room.quick):
                await self.desk.visit.refresh_invite()
                self._redraw()

    def parting_words(self) -> str:
        """What the player must be told once the screen is gone, if anything."""
        moves = self.desk.unconfirmed_moves
        return words.unconfirmed(moves) if moves else ""

    def _tick(self) -> None:
        desk = self.desk
        before = self._status, self._seconds
        self._status = bars.status(desk)
        self._seconds = race.seconds_to_go(desk.seat) or quick.seconds_to_wait(desk.seat)
        if (self._status, self._seconds) != before:
            # The race's clock is in a bar, and a board costs far more to draw.
            self._redraw(only_bars=self._seconds == before[1])

    def _redraw(self, *, only_bars: bool = False) -> None:
        for pane in self._panes:
            if isinstance(pane, Bar) or not only_bars:
                pane.redraw()

    def _page(self, space: Space) -> RenderableType:
        if self.size.width < SMALLEST.width or self.size.height < SMALLEST.height:
            needed, size = ("{}x{}".format(*each) for each in (SMALLEST, self.size))
            return Text(f"This window is {size}. Make it {needed} or larger to see the game.")
        if self.desk.ratings:
            return rating_page.draw(self.desk.ratings, self.desk.seat.you, space)
        if self.desk.details_row is not None:
            return details.draw(self.desk, self.console, space)
        current = self.desk.seat.room.race
        if current and self.desk.is_race_on:
            return race.draw(self.desk, current, self.console, space)
        draw = quick.draw if self.desk.seat.room.quick else lobby.draw
        return draw(self.desk, self.console, space)
