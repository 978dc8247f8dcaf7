"""What makes a room a club: its place in its players' lists, and its table."""

from pydantic import Field

from tripeaks_protocol.base import Instant, Model
from tripeaks_protocol.games import GameName
from tripeaks_protocol.paging import Paged, PageQuery
from tripeaks_protocol.players import Player
from tripeaks_protocol.rooms import Phase


class MyRoom(Model):
    """A room that you have made or sat in."""

    code: str
    title: str
    game: GameName
    phase: Phase
    present: list[Player]
    """Who is connected, under the names that the room shows."""
    is_creator: bool
    used_at: Instant
    """When anybody was last there."""


class MyRooms(Paged):
    """Latest used first."""

    rooms: list[MyRoom]


class TableQuery(PageQuery):
    """Which races to count, and which rows to send."""

    since: int = Field(default=0, ge=0, le=2**53 - 1)
    """Counts the races that started at this instant or later. By default, it counts them all."""


class TableRow(Model):
    """One racer's results in a room."""

    player: str
    name: str
    bot: bool
    place: int
    races: int
    wins: int
    best_time_ms: int | None
    """Null if they cleared no board."""
    share: int | None
    """The share of rivals beaten in their average race, in percent. Null if they had no rival."""


class Table(Paged):
    """Best first: by share, as if everybody had four more races at 50%, and then by wins."""

    rows: list[TableRow]
