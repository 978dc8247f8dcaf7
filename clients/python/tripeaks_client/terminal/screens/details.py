"""The page behind the More key: every list in full, and texts to select by hand."""

import sys
from collections.abc import Iterator

from rich.console import Group, RenderableType
from rich.segment import SegmentLines
from rich.text import Text

from tripeaks_client.terminal import drawing
from tripeaks_client.terminal.drawing import Space, plain
from tripeaks_client.terminal.games import GAMES
from tripeaks_client.terminal.screens import lobby, standings, tables
from tripeaks_client.terminal.session.ui_state import UiState

_ALL = sys.maxsize


def draw(ui: UiState, space: Space) -> RenderableType:
    lines = drawing.lines_of(Group(*_parts(ui, space)), space.width)
    top = ui.details_row = max(0, min(ui.details_row or 0, len(lines) - space.height))
    return SegmentLines(lines[top : top + space.height], new_lines=True)


def _parts(ui: UiState, space: Space) -> Iterator[RenderableType]:
    seat, room, deal = ui.seat, ui.seat.room, ui.last_race
    if deal and (board := deal.board_before_loss):
        yield GAMES[board.game].view().draw(board, lambda _: Text(deal.losing_move, "bold"), space)
    if room.race and room.race.results:
        yield tables.results(seat, room.race, _ALL)
    elif room.race:
        yield standings.draw(seat, room.race, Space(space.width, 2 + len(room.race.racers)))
    if ui.is_among_strangers:
        return
    if contest := tables.beside_the_results(seat, room.race, _ALL):
        yield contest
    if room.series and room.series.teams:
        yield tables.series(seat, room.series, _ALL)
    yield tables.seats(seat, ui.session.player.muted, _ALL)
    yield lobby.next_rules(ui)
    if ui.news.lines:
        yield drawing.panel("News", Group(*map(plain, ui.news.lines)))
    yield lobby.invite(ui)
    if deal and deal.replay:
        texts = {
            "Seed": deal.replay.seed,
            "Its link": deal.link,
            "Deck": " ".join(deal.replay.deck),
        }
        # These have no border, since selecting several lines with the mouse would copy it too.
        for title, text in texts.items():
            if text:
                yield Text(title, drawing.LOUD)
                yield Text(plain(text).plain, overflow="fold")
