"""The lists of a room: its seats, its last results, its series and its teams."""

from collections.abc import Container, Sequence
from typing import TypeVar

from rich.console import RenderableType
from rich.text import Text

from tripeaks_client import AsyncConnection
from tripeaks_client.terminal import drawing, words
from tripeaks_client.terminal.games import GAMES
from tripeaks_client.terminal.screens import contests, names
from tripeaks_protocol.events import EventStanding
from tripeaks_protocol.rooms import Race, Result, Seat, TeamResult
from tripeaks_protocol.series import FirstTo, Series, SeriesRow, TeamRow
from tripeaks_protocol.settings import Settings

Row = TypeVar("Row", bound=Seat | Result | SeriesRow | EventStanding)

_CREDIT = "Lag credit: the time spent waiting to see new cards is taken off"
_CREDIT_IN_SHORT = "Lag credit is taken off. M shows how much"


def rows_that_fit(rows: list[Row], you: str | None, most: int) -> list[Row]:
    """The first rows, with yours in place of the last if yours is further down."""
    players = [row.id if isinstance(row, Seat) else row.player for row in rows]
    if most > 0 and you in players[most:]:
        return [*rows[: most - 1], rows[players.index(you)]]
    return rows[:most]


def seats(
    connection: AsyncConnection, muted: Container[str], most: int, height: int | None = None
) -> RenderableType:
    room, you = connection.room, connection.you
    table = drawing.grid(None, 12)
    own_team = next((seat.team for seat in room.players if seat.id == you), None)
    players = sorted(room.players, key=lambda seat: (seat.team != own_team, seat.team or 0))
    begins_afresh = room.series is None or room.series.champion is not None
    if len(players) > most:
        # Those whom the room is waiting for must not be the ones cut off.
        players = sorted(players, key=lambda seat: (seat.ready or seat.sitting_out, seat.bot))
    for seat in rows_that_fit(players, you, most):
        unranked = "" if begins_afresh else contests.why_unranked(room, seat.id)
        roles = {
            "you": seat.id == you,
            "host": seat.id == room.host,
            "bot": seat.bot,
            "muted": seat.id in muted,
            f"{seat.head_start_s} s ahead": seat.head_start_s > 0,
            unranked: bool(unranked),
        }
        name = names.Named(seat.name, names.tags(roles), names.team_mark(seat.team))
        table.add_row(name, _readiness(seat))
    title = f"Players: {len(room.players)} of {room.settings.max_players}"
    title += ", locked" if room.locked else ""
    return drawing.panel(title, table, height, hidden=len(room.players) - table.row_count)


def results(
    seat: AsyncConnection, race: Race, most: int, *, is_narrow: bool = False
) -> RenderableType:
    """In a narrow panel, how each racer ended and their lag credit give way to their name."""
    ranked, settings = race.results or [], race.settings
    racers = {racer.id: racer for racer in race.racers}
    is_solo, winners = len(ranked) == 1, words.winners(race)
    sums = {
        result.player: "{} - {} lag =".format(*words.time_and_credit(result))
        for result in ranked
        if result.credit_ms
    }
    sum_widths = [max(map(len, sums.values()))] if sums and not is_narrow else []
    status_widths = [] if is_narrow else [max(len(words.STATUSES[r.status]) for r in ranked) or 1]
    table = drawing.grid(3, None, *status_widths, 9, *sum_widths, 8)
    for result in rows_that_fit(ranked, seat.you, most):
        table.add_row(
            "" if is_solo else "  -" if result.unranked else f"{result.place:2}.",
            names.racer_name(racers[result.player], seat.room, seat.you),
            *([] if is_narrow else [words.STATUSES[result.status]]),
            f"{GAMES[settings.game].figure(result, settings.scoring):>9}",
            *(sums.get(result.player, "").rjust(width) for width in sum_widths),
            f"{words.deciding_time(result, settings):>8}",
            style=drawing.LOUD if result.player in winners else None,
        )
    title = f"{'Last race' if seat.room.series else 'Results'}: {_headline(race, ranked, seat.you)}"
    footer = _CREDIT_IN_SHORT if is_narrow else _CREDIT
    return drawing.panel(
        title, table, footer=footer if sums else "", hidden=len(ranked) - table.row_count
    )


def beside_the_results(
    seat: AsyncConnection, race: Race | None, most: int
) -> RenderableType | None:
    """The table that decides the room's contest, if it has one."""
    standing = seat.room.series
    if standing and seat.room.settings.knockout:
        return _knockout(seat, standing, most)
    if (standing and standing.teams) or (race and race.team_results):
        return _teams(seat, race.team_results if race else [])
    return series(seat, standing, most) if standing else None


def series(seat: AsyncConnection, standing: Series, most: int) -> RenderableType:
    settings, rows = seat.room.settings, standing.table
    table = drawing.grid(3, None, 7)
    for row in rows_that_fit(rows, seat.you, most):
        place, merit = _place_and_merit(row, rows, settings)
        table.add_row(
            f"{place:2}.",
            _row_name(seat, row),
            merit,
            style=drawing.LOUD if row.player == standing.champion else None,
        )
    title = f"Series: {words.counted(standing.races, 'race')}"
    return drawing.panel(title, table, hidden=len(rows) - table.row_count)


def _knockout(seat: AsyncConnection, standing: Series, most: int) -> RenderableType:
    rows, table = standing.table, drawing.grid(None, 9)
    for row in rows_that_fit(rows, seat.you, most):
        is_champion = row.player == standing.champion
        fate = "Champion" if is_champion else f"Out in {row.out_in}" if row.out_in else "Still in"
        style = drawing.LOUD if is_champion else drawing.QUIET if row.out_in else None
        table.add_row(_row_name(seat, row), fate, style=style)
    title = f"Knockout: {words.counted(standing.races, 'race')}"
    return drawing.panel(title, table, hidden=len(rows) - table.row_count)


def _teams(seat: AsyncConnection, last: list[TeamResult]) -> RenderableType:
    """Each team's score in the last race. In a series, its total too, which sets the order."""
    standing, settings = seat.room.series, seat.room.settings
    rows = standing.teams if standing else []
    lines = [(row.team, *_place_and_merit(row, rows, settings)) for row in rows]
    scores = {result.team: f"{result.score:3}%" for result in last}
    table = drawing.grid(None, 4, *([8] if rows else []))
    for team, place, merit in lines or [(result.team, result.place, "") for result in last]:
        table.add_row(
            f"{place}. Team {team}",
            scores.get(team, ""),
            *([merit.rjust(8)] if rows else []),
            style=drawing.LOUD if place == 1 else None,
        )
    title = f"Teams: {words.counted(standing.races, 'race')}" if standing and rows else "Teams"
    footer = "%: duels won last race" if rows else "% of duels won"
    return drawing.panel(title, table, footer=footer)


def _row_name(seat: AsyncConnection, row: SeriesRow) -> names.Named:
    is_bot = any(each.bot and each.id == row.player for each in seat.room.players)
    tags = names.tags({"you": row.player == seat.you, "bot": is_bot})
    return names.Named(row.name, tags, names.team_mark(row.team))


def _place_and_merit(
    row: SeriesRow | TeamRow, rows: Sequence[SeriesRow | TeamRow], settings: Settings
) -> tuple[int, str]:
    merit = contests.merit(row, settings)
    place = 1 + sum(contests.merit(other, settings) > merit for other in rows)
    unit = "win" if isinstance(settings.series, FirstTo) else "pt"
    return place, words.counted(merit, unit).rjust(7)


def _headline(race: Race, ranked: list[Result], you: str | None) -> str:
    if race.called_off:
        return "Called off"
    if all(result.unranked for result in ranked):
        return "The knockout is void"
    if len(ranked) == 1:
        return words.STATUSES[ranked[0].status]
    if race.team_results:
        teams = [result.team for result in race.team_results if result.place == 1]
        return f"Team {teams[0]} wins!" if len(teams) == 1 else "The teams tie"
    winners = [racer for racer in race.racers if racer.id in words.winners(race)]
    if len(winners) != 1:
        return "It's a tie"
    [winner] = winners
    if winner.id == you:
        return "You win!"
    return f"{winner.name}'s ghost wins!" if winner.ghost else f"{winner.name} wins!"


def _readiness(seat: Seat) -> Text:
    if not seat.connected:
        return Text("  Away", drawing.BAD)
    if seat.sitting_out:
        return Text("  Watching", drawing.QUIET)
    return Text("✓ Ready", drawing.GOOD) if seat.ready else Text("· Not ready", drawing.QUIET)
