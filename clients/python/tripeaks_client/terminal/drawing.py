"""Colours, panels and text for every page. Nothing is shown by colour alone."""

from typing import NamedTuple

import regex
from rich import box
from rich.console import Console, RenderableType
from rich.panel import Panel
from rich.segment import Segment
from rich.style import Style
from rich.table import Column, Table
from rich.text import Text

from tripeaks_client.prediction.cards import is_red
from tripeaks_client.terminal.words import printable

GOLD = "#f4c95d"
GOOD = "#7fdc9a"
BAD = "#ff9d8f"
LOUD = f"bold {GOLD}"
ALARM = f"bold {BAD}"
QUIET = "#94b3a6"
FRAME = "#46705f"
CARD_BACK = "#8fb4ee on #27477d"
BORDERS = 2
"""The rows that a panel's frame takes."""
SIDES = 4
"""The columns that a panel's frame and padding take."""
RULER = Console()
"""Lays text out to measure it. Nothing is printed through it."""
_PAPER = "#f7f3e8"
# Red suits are hollow, so that they show without colour.
_SUITS = {"C": "♣", "S": "♠", "D": "♢", "H": "♡"}
# Terminals disagree on the width of joined emoji, and obey marks that turn text around. Piled
# accents spill into the lines above.
_LAYOUT_BREAKERS = regex.compile(
    r"[\p{Bidi_Control}\p{Zl}\p{Zp}\p{Variation_Selector}\p{Emoji_Modifier}\u200d]"
    r"|(?<=[\p{Mn}\p{Me}]{3})[\p{Mn}\p{Me}]"
)


class Space(NamedTuple):
    """The cells that there are to draw in."""

    width: int
    height: int


def on_click(**what: object) -> Style:
    """Makes text clickable: as a `key`, or as a `spot` on the board."""
    return Style(meta=what)


def plain(text: str, style: str = "") -> Text:
    """One line of somebody else's text, never read as markup."""
    return Text(_LAYOUT_BREAKERS.sub("", printable(text)), style, no_wrap=True, overflow="ellipsis")


def card_name(card: str) -> str:
    return card[0].replace("T", "10") + _SUITS[card[1]]


def card_style(card: str, *, is_chosen: bool) -> str:
    return f"bold {'#b81d2c' if is_red(card) else '#15181c'} on {GOLD if is_chosen else _PAPER}"


def panel(
    title: str,
    inside: RenderableType,
    height: int | None = None,
    *,
    footer: str = "",
    hidden: int = 0,
) -> Panel:
    """`hidden` counts the rows of a list for which there was no space."""
    footer = f"and {hidden} more" if hidden else footer
    return Panel(
        inside,
        box.ROUNDED,
        title=plain(title, LOUD),
        title_align="left",
        subtitle=plain(footer, GOLD) if footer else None,
        subtitle_align="left",
        border_style=FRAME,
        height=height,
    )


def grid(*widths: int | None, gap: int = 1) -> Table:
    """Columns of these widths. Those with None share what is left."""
    columns = (Column(width=width, ratio=None if width else 1) for width in widths)
    return Table.grid(*columns, padding=(0, gap, 0, 0), expand=True)


def lines_of(part: RenderableType, width: int) -> list[list[Segment]]:
    return RULER.render_lines(part, RULER.options.update(width=width, height=None))
