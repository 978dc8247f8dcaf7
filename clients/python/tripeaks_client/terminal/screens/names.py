"""Players' names as the tables show them, with tags such as (you, host)."""

from dataclasses import dataclass

from rich.console import Console, ConsoleOptions, RenderResult
from rich.text import Text

from tripeaks_client.terminal.drawing import ALARM, QUIET, plain
from tripeaks_client.terminal.screens.contests import why_unranked
from tripeaks_protocol.rooms import Racer, Room


@dataclass(frozen=True, slots=True)
class Named:
    """A name with its tags, on one line. Where space is short, it is the name that gives way."""

    name: str
    tags: str = ""
    lead: str = ""
    style: str = ""

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        name, tags = plain(self.name), Text(f" ({self.tags})" if self.tags else "", QUIET)
        space = options.max_width - len(self.lead) - tags.cell_len
        name.truncate(max(1, space), overflow="ellipsis")
        yield Text.assemble(self.lead, name, tags, style=self.style, no_wrap=True, overflow="crop")


def racer_name(
    racer: Racer, room: Room, you: str | None, *, lead: str = "", is_in_danger: bool = False
) -> Named:
    # A ghost never has a seat, and nor does a quick race's bot.
    had_a_seat = not (racer.ghost or (racer.bot and room.quick))
    how_gone = "removed" if racer.id in room.removed else "left"
    roles = {
        "you": racer.id == you,
        "ghost": racer.ghost,
        "bot": racer.bot and not racer.ghost,
        why_unranked(room, racer.id) or "out": racer.unranked,
        f"{racer.head_start_s} s ahead": racer.head_start_s > 0,
        how_gone: had_a_seat and all(seat.id != racer.id for seat in room.players),
    }
    style = ALARM if is_in_danger else ""
    return Named(racer.name, tags(roles), lead + team_mark(racer.team), style)


def team_mark(team: int | None) -> str:
    return f"T{team} " if team else ""


def tags(roles: dict[str, bool]) -> str:
    return ", ".join(role for role, applies in roles.items() if applies)
