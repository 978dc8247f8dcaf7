"""What each key does at the moment.

The room's keys are none of the board's, so a key meant for a race that has just ended does nothing.
The one exception, Q, asks first after a race.
"""

from collections.abc import Callable, Iterator
from functools import partial

from tripeaks_client.terminal.control import NO, Control, letter
from tripeaks_client.terminal.desk import Desk, Job
from tripeaks_client.terminal.hosting import Hosting
from tripeaks_client.terminal.muting import Muting
from tripeaks_client.terminal.recovery import Recovery
from tripeaks_client.terminal.strangers import Strangers

_QUIT = Control("ctrl+c", "^C", "Quit")


class Controls:
    def __init__(self, desk: Desk, copy: Callable[[str], object]) -> None:
        self._desk = desk
        self._seat = desk.seat
        self._hosting = Hosting(desk)
        self._muting = Muting(desk)
        self._recovery = Recovery(desk, copy)
        self._strangers = Strangers(desk)
        self._to_clipboard = copy

    def on_offer(self) -> list[Control]:
        desk = self._desk
        if desk.entry:
            return [
                Control("enter", "Enter", "Send", desk.send_entry),
                Control("ctrl+u", "^U", "Clear"),
                Control("escape", "Esc", "Close", partial(desk.open, None)),
            ]
        if desk.question:
            return desk.question.answers
        if desk.ratings:
            return [*self._strangers.on_the_page_of_ratings(desk.ratings), _QUIT]
        if self._seat.room.quick and not desk.live_board:
            page = self._in_a_quick_room()
        else:
            page = self._in_a_race() if desk.is_race_on else self._between_races()
        return [*page, *self._everywhere()]

    def press(self, key: str, character: str | None = None) -> None:
        desk = self._desk
        control = next((each for each in self.on_offer() if each.key == key), None)
        question, desk.question = desk.question, None
        desk.clear_notices()
        if control and control.act:
            control.act()
        elif desk.entry:
            desk.entry.edit(key, character)
        elif question:
            self.press(key)
        elif key == "u" and desk.live_board:
            desk.complaint = "Undo is off in this race."
        else:
            desk.press_on_page(key)

    def _in_a_race(self) -> Iterator[Control]:
        desk, race = self._desk, self._seat.room.race
        if race and desk.live_board:
            yield from (Control(*key) for key in desk.view.keys)
            if race.settings.undo:
                penalty = race.settings.undo_penalty_s
                yield letter("u", f"Undo (+{penalty} s)" if penalty else "Undo", desk.undo)
            question = "Resign? You will be ranked by how far you got."
            yield self._asking("x", "Resign", question, self._seat.resign)
        elif desk.is_host:
            yield letter("e", "End race", self._hosting.ask_how_to_end)

    def _in_a_quick_room(self) -> Iterator[Control]:
        desk = self._desk
        if desk.own_seat and (self._seat.board or self._seat.room.phase == "results"):
            yield from self._strangers.after_your_run()
            if not desk.is_race_on:
                yield self._recovery.control()

    def _between_races(self) -> Iterator[Control]:
        desk, room, own = self._desk, self._seat.room, self._desk.own_seat
        yield from self._strangers.from_a_room_of_your_own()
        if own and not own.sitting_out:
            is_rematch = room.race and not room.series
            label = "Not ready" if own.ready else "Rematch" if is_rematch else "Ready"
            yield desk.doing("r", label, partial(self._seat.ready, not own.ready))
        if desk.is_host:
            yield from self._hosting.between_races()
        if own:
            label = "Race too" if own.sitting_out else "Watch"
            yield desk.doing("w", label, partial(self._hosting.sit_out, not own.sitting_out))
        yield self._copying("i", "invite", desk.visit.invite or desk.visit.link)
        yield from self._last_deal()
        if own:
            yield self._recovery.control()

    def _last_deal(self) -> Iterator[Control]:
        deal = self._desk.last_deal
        if deal and deal.fault:
            yield letter("z", "Fetch seed", self._desk.fetch_last_deal)
        elif deal and deal.replay and deal.replay.seed and deal.link:
            yield self._copying("z", "seed", deal.replay.seed)
            yield self._copying("h", "its link", deal.link)
        elif deal and deal.replay:
            yield self._copying("z", "deck", " ".join(deal.replay.deck))

    def _everywhere(self) -> Iterator[Control]:
        desk, room = self._desk, self._seat.room
        if not desk.live_board and (self._seat.board or not room.quick):
            label = "More" if desk.details_row is None else "Back (↑↓ scroll)"
            yield letter("m", label, desk.toggle_details)
        if desk.own_seat and room.quick:
            yield self._strangers.emotes()
        elif desk.own_seat and room.settings.chat:
            label = "Chat (line kept)" if desk.chat.text else "Chat"
            yield letter("c", label, partial(desk.open, desk.chat))
        yield from self._muting.on_offer()
        if desk.own_seat and not (desk.live_board or room.quick):
            yield self._asking("l", "Leave", "Leave, and give up your seat?", desk.leave)
        yield _QUIT

    def _asking(self, key: str, label: str, question: str, job: Job) -> Control:
        answers = [self._desk.doing("y", f"Yes, {label.lower()}", job), NO]
        return letter(key, label, partial(self._desk.ask, question, answers))

    def _copying(self, key: str, what: str, text: str) -> Control:
        def copy() -> None:
            self._to_clipboard(text)
            self._desk.note = f"Copied, if your terminal allows it: {text}"

        return letter(key, f"Copy {what}", copy)
