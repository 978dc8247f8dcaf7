"""The lines around every page: the title, the notice and the keys."""

from functools import lru_cache

from rich.console import Console
from rich.style import Style
from rich.text import Text

from tripeaks_client.terminal import look, standings, words
from tripeaks_client.terminal.control import Control
from tripeaks_client.terminal.desk import Desk
from tripeaks_client.terminal.entry import Entry
from tripeaks_client.terminal.games import GAMES
from tripeaks_client.terminal.look import plain
from tripeaks_protocol.games import AnyBoard
from tripeaks_protocol.undo import Undo

_CHAT_SHOWS_MS = 8000
_MOST_LINES = 3
_GAP = "  "


def title(desk: Desk, width: int) -> Text:
    room = desk.seat.room
    name = plain(" ▲▲▲ ", look.GOOD).append(GAMES[room.settings.game].title, "bold")
    name.append_text(plain(f"  {'Quick race' if room.quick else 'Room'} {room.code}", look.QUIET))
    state = Text(status(desk), f"bold {look.BAD}" if _connection(desk) else "bold")
    name.truncate(max(1, width - state.cell_len - 1), overflow="ellipsis", pad=True)
    return Text.assemble(name, " ", state, no_wrap=True, overflow="crop")


def status(desk: Desk) -> str:
    seat, race = desk.seat, desk.seat.room.race
    parts = [] if seat.connected else ["Reconnecting…"]
    if seat.connected and desk.pulse.is_silent:
        parts.append("No answer…")
    if race and seat.room.phase == "racing":
        if seat.board and seat.board.penalty_ms:
            parts.append(f"+{seat.board.penalty_ms // 1000} s")
        parts.append(f"Ends in {words.clock(race.ends_at - seat.now() + 999)}")
    elif not desk.is_race_on:
        parts.append("Results" if race else "Starting soon" if seat.room.quick else "Lobby")
    return "   ".join(parts)


def notice(desk: Desk, console: Console, width: int) -> list[Text]:
    """One line, or more for a long notice or a line being typed."""
    lines: list[Text] = []
    if desk.question:
        for part in desk.question.text.split("\n"):
            lines += _wrapped(plain(part, f"bold {look.GOLD}"), console, width)
    elif trouble := _connection(desk):
        lines = [plain(f" {trouble}", look.BAD)]
    elif desk.complaint:
        complaint = plain(f"✗ {desk.complaint}", f"bold {look.BAD}")
        lines = _wrapped(complaint, console, width)
    if desk.entry:
        hints = [plain(f" {desk.entry.hint}", look.QUIET)] if desk.entry.hint else []
        return [*(lines or hints), _draft(desk.entry, width)]
    if lines:
        return lines
    if desk.note:
        return _wrapped(plain(desk.note, look.GOLD), console, width)
    return [_situation(desk)]


def keys(controls: list[Control], width: int) -> list[Text]:
    return _key_lines(tuple((each.key, each.cap, each.label) for each in controls), width)


# The bar is asked for after every key and message, and seldom changes.
@lru_cache(maxsize=8)
def _key_lines(entries: tuple[tuple[str, str, str], ...], width: int) -> list[Text]:
    lines = [Text()]
    for key, cap, label in entries:
        entry = Text.assemble((cap, Style.parse(f"bold {look.GOLD}")), f" {label}")
        if key:
            entry.stylize(look.on_click(key=key))
        if lines[-1].cell_len + len(_GAP) + entry.cell_len > width:
            lines.append(Text())
        lines[-1].append(_GAP if lines[-1] else " ").append_text(entry)
    return lines


def _wrapped(text: Text, console: Console, width: int) -> list[Text]:
    lines = text.wrap(console, width - 1, no_wrap=False)
    return [Text(" ") + line for line in lines[:_MOST_LINES]]


def _connection(desk: Desk) -> str:
    if desk.seat.connected and not desk.pulse.is_silent:
        return ""
    cause = "The server is not answering." if desk.seat.connected else "The connection is lost."
    if not desk.unconfirmed_moves:
        return f"{cause} Your keys count once it is back."
    waiting = f"{cause} Waiting: {words.counted(desk.unconfirmed_moves, 'move')}."
    return f"{waiting} Further draws are ignored." if desk.is_drawing else waiting


def _draft(entry: Entry, width: int) -> Text:
    prompt = Text(f" {entry.prompt}: ", f"bold {look.GOLD}")
    draft = plain(entry.text[-width:]).plain
    while Text(draft).cell_len >= width - prompt.cell_len:
        draft = draft[1:]
    return Text.assemble(prompt, draft, "▏")


def _situation(desk: Desk) -> Text:
    if desk.is_race_on and (board := desk.hand.board):
        return _at_the_board(desk, board)
    if desk.seat.room.quick and (chat := _latest_chat(desk)) and not desk.last_deal:
        return chat
    return plain(f" {_waiting_for(desk)}", look.GOLD)


def _waiting_for(desk: Desk) -> str:
    seat = desk.seat
    if desk.own_seat is None:
        return "You are watching."
    if desk.is_race_on:
        racers = seat.room.race.racers if seat.room.race else []
        return "" if any(racer.id == seat.you for racer in racers) else "You are watching this one."
    if seat.room.quick:
        return "" if seat.room.race else "Quitting now costs nothing."
    racing = [player for player in seat.room.players if player.connected and not player.sitting_out]
    if len(racing) < 2:
        if not desk.is_host:
            return ""
        is_racing = not desk.own_seat.sitting_out
        return (
            "Waiting for a friend. Or add a bot, start alone, or press Q for a quick race."
            if is_racing
            else "Waiting for racers. S starts the race."
        )
    ready = sum(player.ready for player in racing)
    if ready == len(racing) and seat.room.settings.auto_start:
        return "Waiting a moment for somebody who has just dropped out."
    starter = "everyone is" if seat.room.settings.auto_start else "the host says so"
    if desk.is_host and not seat.room.settings.auto_start:
        starter = "you press S"
    return f"{ready} of {len(racing)} ready. The race starts when {starter}."


def _at_the_board(desk: Desk, board: AnyBoard) -> Text:
    if desk.lost_moves and not (board.status == "playing" and board.n):
        return plain(f" {words.lost_to_the_end(desk.lost_moves)}", look.BAD)
    if board.legal == [Undo()]:
        return plain(" No moves left: undo, or resign.", look.GOLD)
    race = desk.seat.room.race
    part = standings.your_part(desk.seat, race) if race else Text()
    # Before the first move, the advice is only how to play.
    if board.status == "playing" and (board.n or not part) and (advice := desk.view.advice(board)):
        return plain(f" {advice}", look.GOLD)
    if chat := _latest_chat(desk):
        return chat
    verdict = words.VERDICTS.get(board.status)
    line = plain(f" {verdict} The others are still racing. " if verdict else " ", look.GOLD)
    return line.append_text(part)


def _latest_chat(desk: Desk) -> Text | None:
    for line in desk.heard[-1:]:
        if desk.seat.now() - line.said_at < _CHAT_SHOWS_MS:
            # Labelled, so that nobody's words can pass for a notice.
            return plain(" Chat │ ", look.QUIET).append_text(plain(f"{line.name}: {line.text}"))
    return None
