"""The page behind the Ratings key: yours and its curve, your ghosts, and the leaderboard."""

from collections.abc import Iterator

from rich.console import Group, RenderableType
from rich.text import Text

from tripeaks_client.terminal import drawing, words
from tripeaks_client.terminal.drawing import Space, plain
from tripeaks_client.terminal.games import GAMES
from tripeaks_client.terminal.screens import names
from tripeaks_client.terminal.session.rating_sheet import RatingSheet
from tripeaks_protocol.quick import PROVISIONAL_RACES, Rating

_CURVE_HEIGHT = 5
_OWN_HEIGHT = drawing.BORDERS + 2 + _CURVE_HEIGHT
_AXIS_WIDTH = 6
_WIDEST_BAR = 3
_EIGHTHS = " ▁▂▃▄▅▆▇█"


def draw(sheet: RatingSheet, you: str | None, space: Space) -> RenderableType:
    width = space.width * 11 // 20
    page = drawing.grid(width, None, gap=0)
    own = Group(_own(sheet.own, width - drawing.SIDES), _outings(sheet, space.height - _OWN_HEIGHT))
    page.add_row(own, _leaderboard(sheet, you, space.height))
    return page


def _own(rating: Rating, width: int) -> RenderableType:
    headline = plain(str(rating.rating), "bold").append(f"   {words.standing(rating)}", "not bold")
    changes = rating.changes[: width - _AXIS_WIDTH - 1]
    lines = [Text("Only quick races move it.", drawing.QUIET)]
    if changes:
        values = [changes[-1].before, *(change.after for change in reversed(changes))]
        races = "race" if len(changes) == 1 else f"{len(changes)} races"
        summary = f"{values[-1] - values[0]:+} in your last {races}"
        lines = [*_curve(values, width - _AXIS_WIDTH), Text(summary, drawing.QUIET)]
    title = f"Your rating in {GAMES[rating.game].title}"
    return drawing.panel(title, Group(headline, *lines), _OWN_HEIGHT)


def _curve(values: list[int], width: int) -> Iterator[Text]:
    """A bar for each value, from one eighth of a line for the lowest to the full height."""
    low, high = min(values), max(values)
    steps = _CURVE_HEIGHT * 8 - 1
    heights = [1 + steps * (value - low) // max(1, high - low) for value in values]
    bar_width = min(_WIDEST_BAR, width // len(values))
    labels = {_CURVE_HEIGHT - 1: str(high) if high > low else "", 0: str(low)}
    for line in reversed(range(_CURVE_HEIGHT)):
        bars = "".join(_EIGHTHS[max(0, min(8, each - 8 * line))] * bar_width for each in heights)
        yield Text.assemble((f"{labels.get(line, ''):>4} │", drawing.QUIET), (bars, drawing.GOOD))


def _outings(sheet: RatingSheet, height: int) -> RenderableType:
    title, rest = "Your ghosts in later races", sheet.outings[sheet.first_outing :]
    if not rest:
        none = "Nobody has raced a run of yours yet. Your quick races are kept for later visitors."
        return drawing.panel(title, Text(none, drawing.QUIET), height)
    table = drawing.grid(6, 10, None, gap=2)
    for outing in rest[: height - drawing.BORDERS]:
        table.add_row(
            Text(words.day(outing.ended_at), drawing.QUIET),
            f"{words.ordinal(outing.place)} of {outing.racers}",
            f"beat {outing.people_beaten} of {outing.people} live",
        )
    return drawing.panel(title, table, height, hidden=len(rest) - table.row_count)


def _leaderboard(sheet: RatingSheet, you: str | None, height: int) -> RenderableType:
    leaders = sheet.leaders.ratings
    if not leaders:
        none = f"Nobody is here yet. It takes {PROVISIONAL_RACES} quick races."
        return drawing.panel("Leaderboard", Text(none, drawing.QUIET), height)
    table = drawing.grid(len(f"{leaders[-1].place}."), None, 4)
    for line in leaders:
        is_you = line.player.id == you
        table.add_row(
            Text(f"{line.place}.", justify="right"),
            names.Named(line.player.name, "you" if is_you else ""),
            f"{line.rating:>4}",
            style=drawing.LOUD if is_you else None,
        )
    footer = f"Page {sheet.page + 1} of {sheet.last_page + 1}"
    return drawing.panel("Leaderboard", table, height, footer=footer)
