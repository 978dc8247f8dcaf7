"""What each key does at the moment.

The room's keys are none of the board's, so a key meant for a race that has just ended does nothing.
"""

from collections.abc import Callable, Iterator
from functools import partial

from tripeaks_client.terminal.desk import Control, Desk, Job, Question
from tripeaks_client.terminal.games import GAMES
from tripeaks_protocol.rooms import Seat


class Controls:
    def __init__(self, desk: Desk, copy: Callable[[str], object]) -> None:
        self._desk = desk
        self._seat = desk.seat
        self._copy = copy

    def on_offer(self) -> list[Control]:
        desk = self._desk
        if desk.is_typing:
            send = Control("enter", "Enter", "Send", desk.send_draft)
            return [send, Control("escape", "Esc", "Close", partial(self._set_typing, False))]
        if desk.question:
            return desk.question.answers
        page = self._in_a_race() if desk.is_race_on else self._between_races()
        return [*page, *self._everywhere()]

    def press(self, key: str, character: str | None = None) -> None:
        desk = self._desk
        control = next((each for each in self.on_offer() if each.key == key), None)
        question, desk.question = desk.question, None
        desk.clear_notices()
        if control and control.act:
            control.act()
        elif desk.is_typing:
            self._edit(key, character)
        elif question:
            self.press(key)
        elif key == "u" and desk.live_board:
            desk.complaint = "Undo is off in this race."
        else:
            desk.press_on_board(key)

    def _in_a_race(self) -> Iterator[Control]:
        desk, race = self._desk, self._seat.room.race
        if race and desk.live_board:
            yield from (Control(*key) for key in desk.view.keys)
            if race.settings.undo:
                penalty = race.settings.undo_penalty_s
                yield _key("u", f"Undo (+{penalty} s)" if penalty else "Undo", desk.undo)
            question = "Resign? You will be ranked by how far you got."
            yield self._asking("x", "Resign", question, self._seat.resign)
        elif desk.is_host:
            yield _key("e", "End race", self._ask_how_to_end)

    def _between_races(self) -> Iterator[Control]:
        room, own = self._seat.room, self._desk.own_seat
        if own and not own.sitting_out:
            label = "Not ready" if own.ready else "Rematch" if room.race else "Ready"
            yield self._doing("r", label, partial(self._seat.ready, not own.ready))
        if self._desk.is_host:
            yield from self._hosting()
        if own:
            label = "Race too" if own.sitting_out else "Watch"
            yield self._doing("w", label, partial(self._seat.sit_out, not own.sitting_out))
        yield _key("i", "Copy invite", self._copy_invite)

    def _hosting(self) -> Iterator[Control]:
        seat, settings = self._seat, self._seat.room.settings
        yield self._doing("s", "Start now", seat.start)
        names = list(GAMES)
        other = names[(names.index(settings.game) + 1) % len(names)]
        yield self._doing("g", GAMES[other].title, partial(seat.configure, game=other))
        if settings.scoring == "time":
            label = "Forbid undo" if settings.undo else "Allow undo"
            yield self._doing("o", label, partial(seat.configure, undo=not settings.undo))
        yield _key("b", "Add bot", self._add_bot)
        if self._bots():
            yield self._doing("v", "Remove bot", self._remove_bot)

    def _everywhere(self) -> Iterator[Control]:
        desk = self._desk
        if desk.own_seat and self._seat.room.settings.chat:
            yield _key("c", "Chat", partial(self._set_typing, True))
        if desk.own_seat and not desk.live_board:
            yield self._asking("l", "Leave", "Leave, and give up your seat?", desk.leave)
        yield Control("ctrl+c", "^C", "Quit")

    def _doing(self, key: str, label: str, job: Job) -> Control:
        return _key(key, label, partial(self._desk.do, job))

    def _asking(self, key: str, label: str, question: str, job: Job) -> Control:
        answers = [self._doing("y", f"Yes, {label.lower()}", job), _key("n", "No", lambda: None)]
        return _key(key, label, partial(self._ask, question, answers))

    def _ask(self, question: str, answers: list[Control]) -> None:
        self._desk.question = Question(question, answers)

    def _ask_how_to_end(self) -> None:
        seat = self._seat
        answers = [self._doing("y", "Yes, end race", seat.end_race), _key("n", "No", lambda: None)]
        if seat.room.settings.series.kind != "none":
            call_off = partial(seat.end_race, call_off=True)
            answers.insert(1, self._doing("o", "Call it off: not in the series", call_off))
        self._ask("End the race for everyone? It then sets no record.", answers)

    def _add_bot(self) -> None:
        strengths = GAMES[self._seat.room.settings.game].bots
        if len(strengths) == 1:
            self._desk.do(partial(self._seat.add_bot, strengths[0]))
            return
        answers = [
            self._doing(str(number), strength.title(), partial(self._seat.add_bot, strength))
            for number, strength in enumerate(strengths, 1)
        ]
        self._ask("How strong a bot?", [*answers, Control("escape", "Esc", "None", lambda: None)])

    def _bots(self) -> list[Seat]:
        return [seat for seat in self._seat.room.players if seat.strength]

    async def _remove_bot(self) -> None:
        if bots := self._bots():
            await self._seat.remove_player(bots[-1].id)

    def _copy_invite(self) -> None:
        link = self._desk.visit.invite or self._desk.visit.link
        self._copy(link)
        self._desk.note = f"Copied, if your terminal allows it: {link}"

    def _set_typing(self, is_typing: bool) -> None:
        self._desk.is_typing = is_typing

    def _edit(self, key: str, character: str | None) -> None:
        desk = self._desk
        if key == "backspace":
            desk.draft = desk.draft[:-1]
        elif key == "ctrl+u":
            desk.draft = ""
        elif character:
            desk.type(character)


def _key(key: str, label: str, act: Callable[[], object]) -> Control:
    return Control(key, key.upper(), label, act)
