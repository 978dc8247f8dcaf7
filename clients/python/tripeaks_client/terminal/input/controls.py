"""What each key does at the moment.

No key means one thing on the board and another between races, so a key pressed just after a race
has ended does no harm. The exception is Q (Queen, or quick race), which asks first after a race.
"""

from collections.abc import Iterator
from functools import partial

from tripeaks_client.terminal.input import muting, quick_race, recovery_code
from tripeaks_client.terminal.input.host import HostKeys
from tripeaks_client.terminal.session.prompts import Control, letter
from tripeaks_client.terminal.session.ui_state import UiState

_QUIT = Control("ctrl+c", "^C", "Quit")


class Controls:
    def __init__(self, ui: UiState) -> None:
        self._ui = ui
        self._seat = ui.seat
        self._host = HostKeys(ui)

    def on_offer(self) -> list[Control]:
        ui = self._ui
        if ui.entry:
            return [
                Control("enter", "Enter", "Send", ui.send_entry),
                Control("ctrl+u", "^U", "Clear"),
                Control("escape", "Esc", "Close", partial(ui.open, None)),
            ]
        if ui.question:
            return ui.question.answers
        if ui.ratings:
            return [*quick_race.on_the_page_of_ratings(ui, ui.ratings), _QUIT]
        if self._seat.room.quick and not ui.live_board:
            page = self._in_a_quick_room()
        elif self._seat.room.heat and not ui.is_race_on:
            page = iter([recovery_code.key(ui)] if ui.own_seat else [])
        else:
            page = self._in_a_race() if ui.is_race_on else self._between_races()
        return [*page, *self._everywhere()]

    def press(self, key: str, character: str | None = None) -> None:
        ui = self._ui
        control = next((each for each in self.on_offer() if each.key == key), None)
        question, ui.question = ui.question, None
        ui.clear_notices()
        if control and control.act:
            control.act()
        elif ui.entry:
            ui.entry.edit(key, character)
        elif question:
            self.press(key)
        elif key == "u" and ui.live_board:
            ui.complaint = "Undo is off in this race."
        else:
            ui.press_on_page(key)

    def _in_a_race(self) -> Iterator[Control]:
        ui, race = self._ui, self._seat.room.race
        if race and ui.live_board:
            yield from (Control(*key) for key in ui.view.keys)
            if race.settings.undo:
                penalty = race.settings.undo_penalty_s
                yield letter("u", f"Undo (+{penalty} s)" if penalty else "Undo", ui.undo)
            question = "Resign? You will be ranked by how far you got."
            yield ui.confirming("x", "Resign", question, self._seat.resign)
            return
        if len(ui.rivals.on_offer) > 1:
            yield Control("left", "←", "Previous", partial(ui.watch_another, -1))
            yield Control("right", "→", "Next board", partial(ui.watch_another, 1))
        if ui.is_host:
            yield letter("e", "End race", self._host.ask_how_to_end)

    def _in_a_quick_room(self) -> Iterator[Control]:
        ui = self._ui
        if ui.own_seat and (self._seat.board or self._seat.room.phase == "results"):
            yield from quick_race.after_your_run(ui)
            if not ui.is_race_on:
                yield recovery_code.key(ui)

    def _between_races(self) -> Iterator[Control]:
        ui, room, own = self._ui, self._seat.room, self._ui.own_seat
        yield from quick_race.from_a_room_of_your_own(ui)
        if own and not own.sitting_out:
            is_rematch = room.race and not room.series
            label = "Not ready" if own.ready else "Rematch" if is_rematch else "Ready"
            yield ui.doing("r", label, partial(self._seat.ready, not own.ready))
        if ui.is_host:
            yield from self._host.between_races()
        if own:
            label = "Race too" if own.sitting_out else "Watch"
            yield ui.doing("w", label, partial(self._host.sit_out, not own.sitting_out))
        yield self._copying("i", "invite", ui.session.invite or ui.session.link)
        yield from self._last_race()
        if own:
            yield recovery_code.key(ui)

    def _last_race(self) -> Iterator[Control]:
        deal = self._ui.last_race
        if deal and deal.fault:
            yield letter("z", "Fetch seed", self._ui.fetch_last_race)
        elif deal and deal.replay and deal.replay.seed and deal.link:
            yield self._copying("z", "seed", deal.replay.seed)
            yield self._copying("h", "its link", deal.link)
        elif deal and deal.replay:
            yield self._copying("z", "deck", " ".join(deal.replay.deck))

    def _everywhere(self) -> Iterator[Control]:
        ui, room = self._ui, self._seat.room
        if not ui.live_board and (self._seat.board or not ui.is_among_strangers):
            label = "More" if ui.details_row is None else "Back (↑↓ scroll)"
            yield letter("m", label, ui.toggle_details)
        if ui.own_seat and ui.is_among_strangers:
            yield quick_race.emotes(ui)
        elif ui.own_seat and room.settings.chat:
            label = "Chat (line kept)" if ui.chat.text else "Chat"
            yield letter("c", label, partial(ui.open, ui.chat))
        yield from muting.keys(ui)
        if ui.own_seat and not (ui.live_board or ui.is_among_strangers):
            yield ui.confirming("l", "Leave", "Leave, and give up your seat?", ui.leave)
        yield _QUIT

    def _copying(self, key: str, what: str, text: str) -> Control:
        def copy() -> None:
            self._ui.copy(text)
            self._ui.note = f"Copied, if your terminal allows it: {text}"

        return letter(key, f"Copy {what}", copy)
