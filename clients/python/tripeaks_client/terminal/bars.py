"""The lines around every page: the title, the notice and the keys."""

from rich.console import Group, RenderableType
from rich.style import Style
from rich.text import Text

from tripeaks_client.terminal import look, words
from tripeaks_client.terminal.desk import Control, Desk
from tripeaks_client.terminal.games import GAMES
from tripeaks_client.terminal.look import plain
from tripeaks_protocol.games import AnyBoard
from tripeaks_protocol.undo import Undo

_CHAT_SHOWS_MS = 8000
_GAP = "  "


def title(desk: Desk) -> RenderableType:
    room = desk.seat.room
    name = plain(" ▲▲▲ ", look.GOOD).append(GAMES[room.settings.game].title, "bold")
    name.append_text(plain(f"  Room {room.code}", look.QUIET))
    line = look.grid(None, 40)
    style = "bold" if desk.seat.connected else f"bold {look.BAD}"
    line.add_row(name, Text(status(desk), style, justify="right"))
    return line


def status(desk: Desk) -> str:
    seat, race = desk.seat, desk.seat.room.race
    parts = [] if seat.connected else ["Reconnecting…"]
    if race and seat.room.phase == "racing":
        if seat.board and seat.board.penalty_ms:
            parts.append(f"+{seat.board.penalty_ms // 1000} s")
        parts.append(f"Ends in {words.clock(race.ends_at - seat.now() + 999)}")
    elif not desk.is_race_on:
        parts.append("Results" if race else "Lobby")
    return "   ".join(parts)


def notice(desk: Desk, width: int) -> Text:
    if desk.is_typing:
        return _draft(desk.draft, width)
    if desk.question:
        return plain(f" {desk.question.text}", f"bold {look.GOLD}")
    if not desk.seat.connected:
        return plain(" The connection is lost. Your keys count once it is back.", look.BAD)
    if desk.complaint:
        return plain(f" ✗ {desk.complaint}", f"bold {look.BAD}")
    return plain(f" {desk.note or _situation(desk)}", look.GOLD)


def keys(controls: list[Control], width: int) -> RenderableType:
    lines = [Text()]
    for control in controls:
        cap = (control.cap, Style.parse(f"bold {look.GOLD}"))
        entry = Text.assemble(cap, f" {control.label}")
        if control.key:
            entry.stylize(look.on_click(key=control.key))
        if lines[-1].cell_len + len(_GAP) + entry.cell_len > width:
            lines.append(Text())
        lines[-1].append(_GAP if lines[-1] else " ").append_text(entry)
    return Group(*lines)


def _draft(draft: str, width: int) -> Text:
    prompt = Text(" Say: ", f"bold {look.GOLD}")
    while Text(draft).cell_len >= width - prompt.cell_len:
        draft = draft[1:]
    return Text.assemble(prompt, draft, "▏")


def _situation(desk: Desk) -> str:
    seat = desk.seat
    if desk.is_race_on and seat.board:
        return _at_the_board(desk, seat.board)
    if desk.own_seat is None:
        return "You are watching."
    if desk.is_race_on:
        racers = seat.room.race.racers if seat.room.race else []
        return "" if any(racer.id == seat.you for racer in racers) else "You are watching this one."
    racing = [player for player in seat.room.players if player.connected and not player.sitting_out]
    if len(racing) < 2:
        return "Waiting for a friend. Or add a bot, or start alone." if desk.is_host else ""
    ready = sum(player.ready for player in racing)
    if ready == len(racing) and seat.room.settings.auto_start:
        return "Waiting a moment for somebody who has just dropped out."
    starter = "everyone is" if seat.room.settings.auto_start else "the host says so"
    return f"{ready} of {len(racing)} ready. The race starts when {starter}."


def _at_the_board(desk: Desk, board: AnyBoard) -> str:
    if board.legal == [Undo()]:
        return "No moves left: undo, or resign."
    if board.status == "playing" and (advice := desk.view.advice(board)):
        return advice
    for line in desk.seat.chat[-1:]:
        if desk.seat.now() - line.said_at < _CHAT_SHOWS_MS:
            return f"{line.name}: {line.text}"
    verdict = words.VERDICTS.get(board.status)
    return f"{verdict} The others are still racing." if verdict else ""
