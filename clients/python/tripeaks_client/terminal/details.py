"""The page behind the More key: every list in full, and texts to select by hand."""

import sys
from collections.abc import Iterator

from rich.console import Console, Group, RenderableType
from rich.segment import SegmentLines
from rich.text import Text

from tripeaks_client.terminal import lobby, look, standings, tables
from tripeaks_client.terminal.desk import Desk
from tripeaks_client.terminal.games import GAMES
from tripeaks_client.terminal.look import Space, plain

_ALL = sys.maxsize


def draw(desk: Desk, console: Console, space: Space) -> RenderableType:
    options = console.options.update(width=space.width, height=None)
    lines = console.render_lines(Group(*_parts(desk, space)), options)
    top = desk.details_row = max(0, min(desk.details_row or 0, len(lines) - space.height))
    return SegmentLines(lines[top : top + space.height], new_lines=True)


def _parts(desk: Desk, space: Space) -> Iterator[RenderableType]:
    seat, room, deal = desk.seat, desk.seat.room, desk.last_deal
    if deal and (board := desk.board_before_slip):
        yield GAMES[board.game].view().draw(board, plain(str(deal.slip), "bold"), space)
    if room.race and room.race.results:
        yield tables.results(seat, room.race, _ALL)
    elif room.race:
        yield standings.draw(seat, room.race, Space(space.width, 2 + len(room.race.racers)))
    if room.quick:
        return
    if contest := tables.beside_the_results(seat, room.race, _ALL):
        yield contest
    if room.series and room.series.teams:
        yield tables.series(seat, room.series, _ALL)
    yield tables.seats(seat, desk.visit.player.muted, _ALL)
    yield lobby.terms(desk)
    if desk.news.lines:
        yield look.panel("News", Group(*map(plain, desk.news.lines)))
    yield lobby.invite(desk)
    if deal and deal.replay:
        texts = {
            "Seed": deal.replay.seed,
            "Its link": deal.link,
            "Deck": " ".join(deal.replay.deck),
        }
        # With no border, which a selection of several lines would take along.
        for title, text in texts.items():
            if text:
                yield Text(title, f"bold {look.GOLD}")
                yield Text(plain(text).plain, overflow="fold")
