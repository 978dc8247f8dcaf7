"""The pages of a quick race before it starts and after it ends."""

import math
from collections.abc import Iterator

from rich.align import Align
from rich.console import Group, RenderableType
from rich.text import Text

from tripeaks_client import AsyncConnection
from tripeaks_client.terminal import drawing, words
from tripeaks_client.terminal.drawing import Space, plain
from tripeaks_client.terminal.games import GAMES
from tripeaks_client.terminal.screens import lobby, names, tables
from tripeaks_client.terminal.session.last_race import LastRace
from tripeaks_client.terminal.session.ui_state import UiState
from tripeaks_protocol.quick import RatingChange, WhyRatingStayed
from tripeaks_protocol.rooms import Race

_WAITING_WIDTH = 60
_STAYED: dict[WhyRatingStayed, str] = {
    "never_seen": "You were away when the cards were dealt, so this race doesn't count.",
    "too_fast": "That run was too fast for a person, so it can't raise your rating.",
    "as_expected": "That is what your rating foretold, so it stays.",
}


def draw(ui: UiState, space: Space) -> RenderableType:
    race = ui.seat.room.race
    if race is None:
        return _waiting(ui.seat, space)
    above = Group(tables.results(ui.seat, race, len(race.racers)), *_remarks(ui, race))
    left = space.height - len(drawing.lines_of(above, space.width))
    return Group(above, lobby.chat(ui, Space(space.width, max(3, left))))


def seconds_to_wait(seat: AsyncConnection) -> int | None:
    """The longest that a quick race will still wait for people. None if it is not waiting."""
    room = seat.room
    if room.quick is None or room.race:
        return None
    return max(1, math.ceil((room.quick.countdown_by - seat.now()) / 1000))


def _waiting(seat: AsyncConnection, space: Space) -> RenderableType:
    room = seat.room
    come = [names.racer_name(each, room, seat.you) for each in room.players]
    empty = [Text("· · ·", drawing.QUIET)] * (room.settings.max_players - len(come))
    page = Group(
        drawing.panel(f"Looking for racers: {seconds_to_wait(seat)} s", Group(*come, *empty)),
        Text("Empty places go to people's recorded runs, then to bots.", justify="center"),
        Text(" "),
        Text(GAMES[room.settings.game].how_to_play, drawing.QUIET, justify="center"),
    )
    return Align.center(page, vertical="middle", width=_WAITING_WIDTH, height=space.height)


def _remarks(ui: UiState, race: Race) -> Iterator[Text]:
    if deal := ui.last_race:
        yield from _rating(deal)
    yield from lobby.of_your_run(ui)
    if any(racer.ghost for racer in race.racers):
        yield plain(f" {words.WHAT_A_GHOST_IS}", drawing.QUIET)
    if race.opens_at:
        opens = f" Others may yet get this deal, so its replay opens {words.moment(race.opens_at)}."
        yield plain(opens, drawing.QUIET)


def _rating(deal: LastRace) -> Iterator[Text]:
    if not deal.is_rated:
        return
    if deal.rating is None:
        yield plain(f" {deal.rating_fault or 'Your rating is on its way…'}", drawing.QUIET)
        return
    change = next((each for each in deal.rating.changes if each.race == deal.race), None)
    figures = str(deal.rating.rating)
    if change:
        figures = f"{change.before} → {change.after} ({change.after - change.before:+})"
    line = plain(f" Your rating: {figures}", drawing.LOUD)
    yield line.append(f"   {words.standing(deal.rating)}", f"not bold {drawing.QUIET}")
    if change:
        yield from (plain(f" {sentence}") for sentence in _account_of(change))


def _account_of(change: RatingChange) -> Iterator[str]:
    results = [f"{'beat' if bot.beaten else 'lost to'} {bot.strength}" for bot in change.bots]
    if results:
        yield f"Rated against the bots: you {', '.join(results)}."
    if change.stayed:
        yield _STAYED[change.stayed]
    if change.run_kept:
        yield "Later visitors may race your run. Tab shows how your runs did."
