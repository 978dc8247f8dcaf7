"""The lines around every page: the title, the notice and the keys."""

from functools import lru_cache

from rich.style import Style
from rich.text import Text

from tripeaks_client.terminal import drawing, words
from tripeaks_client.terminal.drawing import plain
from tripeaks_client.terminal.games import GAMES
from tripeaks_client.terminal.screens import event, standings
from tripeaks_client.terminal.session.prompts import Control, Entry
from tripeaks_client.terminal.session.ui_state import UiState
from tripeaks_protocol.base import Undo
from tripeaks_protocol.games import AnyBoard

_CHAT_SHOWS_MS = 8000
_MOST_LINES = 3
_GAP = "  "


def title(ui: UiState, width: int) -> Text:
    room = ui.seat.room
    name = plain(" ▲▲▲ ", drawing.GOOD).append(GAMES[room.settings.game].title, "bold")
    where = f"{'Quick race' if room.quick else 'Room'} {room.code}"
    where = f"Round {room.heat.round} of {room.heat.rounds}" if room.heat else where
    name += plain(f"  {where}  ", drawing.QUIET) + plain(room.settings.title)
    state = Text(status(ui), drawing.ALARM if _connection(ui) else "bold")
    name.truncate(max(1, width - state.cell_len - 1), overflow="ellipsis", pad=True)
    return Text.assemble(name, " ", state, no_wrap=True, overflow="crop")


def status(ui: UiState) -> str:
    seat, race = ui.seat, ui.seat.room.race
    parts = [] if seat.connected else ["Reconnecting…"]
    if seat.connected and ui.liveness.is_silent:
        parts.append("No answer…")
    if race and seat.room.phase == "racing":
        if ui.rivals.chosen:
            parts.append(f"Watching {plain(ui.rivals.chosen.name).plain}")
        elif seat.board and seat.board.penalty_ms:
            parts.append(f"+{seat.board.penalty_ms // 1000} s")
        parts.append(f"Ends in {words.clock(race.ends_at - seat.now() + 999)}")
    elif not ui.is_race_on:
        waiting = "Starting soon" if seat.room.quick else "Waiting" if seat.room.heat else "Lobby"
        parts.append("Results" if race else waiting)
    return "   ".join(parts)


def notice(ui: UiState, width: int) -> list[Text]:
    """One line, or more for a long notice or a line being typed."""
    lines: list[Text] = []
    if ui.question:
        for part in ui.question.text.split("\n"):
            lines += _wrapped(plain(part, drawing.LOUD), width)
    elif error := _connection(ui):
        lines = [plain(f" {error}", drawing.BAD)]
    elif ui.complaint:
        lines = _wrapped(plain(f"✗ {ui.complaint}", drawing.ALARM), width)
    if ui.entry:
        hints = [plain(f" {ui.entry.hint}", drawing.QUIET)] if ui.entry.hint else []
        return [*(lines or hints), _draft(ui.entry, width)]
    if lines:
        return lines
    if ui.note:
        return _wrapped(plain(ui.note, drawing.GOLD), width)
    return [_situation(ui)]


def keys(controls: list[Control], width: int) -> list[Text]:
    return _key_lines(tuple((each.key, each.cap, each.label) for each in controls), width)


# The bar is asked for after every key and message, and seldom changes.
@lru_cache(maxsize=8)
def _key_lines(entries: tuple[tuple[str, str, str], ...], width: int) -> list[Text]:
    lines = [Text()]
    for key, cap, label in entries:
        entry = Text.assemble((cap, Style.parse(drawing.LOUD)), f" {label}")
        if key:
            entry.stylize(drawing.on_click(key=key))
        if lines[-1].cell_len + len(_GAP) + entry.cell_len > width:
            lines.append(Text())
        lines[-1].append(_GAP if lines[-1] else " ").append_text(entry)
    return lines


def _wrapped(text: Text, width: int) -> list[Text]:
    lines = text.wrap(drawing.RULER, width - 1, no_wrap=False)
    return [Text(" ") + line for line in lines[:_MOST_LINES]]


def _connection(ui: UiState) -> str:
    if ui.seat.connected and not ui.liveness.is_silent:
        return ""
    cause = "The server is not answering." if ui.seat.connected else "The connection is lost."
    if not ui.unconfirmed_moves:
        return f"{cause} Your keys count once it is back."
    waiting = f"{cause} Waiting: {words.counted(ui.unconfirmed_moves, 'move')}."
    return f"{waiting} Further draws are ignored." if ui.is_drawing else waiting


def _draft(entry: Entry, width: int) -> Text:
    prompt = Text(f" {entry.prompt}: ", drawing.LOUD)
    draft = plain(entry.text[-width:]).plain
    while Text(draft).cell_len >= width - prompt.cell_len:
        draft = draft[1:]
    return Text.assemble(prompt, draft, "▏")


def _situation(ui: UiState) -> Text:
    if ui.is_race_on and (board := ui.seat.predicted_board):
        return _at_the_board(ui, board)
    room = ui.seat.room
    has_no_chat_panel = ui.rivals.chosen or room.heat or (room.quick and not ui.last_race)
    if has_no_chat_panel and (chat := _latest_chat(ui)):
        return chat
    return plain(f" {_waiting_for(ui)}", drawing.GOLD)


def _waiting_for(ui: UiState) -> str:
    seat = ui.seat
    if ui.own_seat is None:
        return "You are watching."
    if ui.is_race_on:
        racers = seat.room.race.racers if seat.room.race else []
        return "" if any(racer.id == seat.you for racer in racers) else "You are watching this one."
    if ui.session.event:
        return event.what_is_next(ui, ui.session.event)
    if seat.room.quick:
        return "" if seat.room.race else "Quitting now costs nothing."
    racing = [player for player in seat.room.players if player.connected and not player.sitting_out]
    if len(racing) < 2:
        if not ui.is_host:
            return ""
        if ui.own_seat.sitting_out:
            return "Waiting for racers. S starts the race."
        return "Waiting for a friend. Or add a bot, start alone, or press Q for a quick race."
    # The server's own bots are always ready.
    racing = [player for player in racing if not player.strength]
    ready = sum(player.ready for player in racing)
    if not racing:
        return ""
    if ready == len(racing) and seat.room.settings.auto_start:
        return "Waiting for somebody who is away to come back."
    starter = "everyone is" if seat.room.settings.auto_start else "the host says so"
    if ui.is_host and not seat.room.settings.auto_start:
        starter = "you press S"
    return f"{ready} of {len(racing)} ready. The race starts when {starter}."


def _at_the_board(ui: UiState, board: AnyBoard) -> Text:
    if ui.lost_moves and not (board.status == "playing" and board.n):
        return plain(f" {words.lost_to_the_end(ui.lost_moves)}", drawing.BAD)
    if board.legal == [Undo()]:
        return plain(" No moves left: undo, or resign.", drawing.GOLD)
    race = ui.seat.room.race
    part = standings.your_part(ui.seat, race) if race else Text()
    # Before the first move, the advice is only how to play.
    if board.status == "playing" and (board.n or not part) and (advice := ui.view.advice(board)):
        return plain(f" {advice}", drawing.GOLD)
    if chat := _latest_chat(ui):
        return chat
    verdict = words.VERDICTS.get(board.status)
    line = plain(f" {verdict} The others are still racing. " if verdict else " ", drawing.GOLD)
    return line.append_text(part)


def _latest_chat(ui: UiState) -> Text | None:
    for line in ui.unmuted_chat[-1:]:
        if ui.seat.now() - line.said_at < _CHAT_SHOWS_MS:
            # Labelled, so that nobody's words can pass for a notice.
            return plain(" Chat │ ", drawing.QUIET).append_text(plain(f"{line.name}: {line.text}"))
    return None
