"""The lists of a room: its seats, its last results and its series."""

from collections.abc import Container

from rich.console import RenderableType
from rich.text import Text

from tripeaks_client import AsyncConnection
from tripeaks_client.terminal import look, words
from tripeaks_client.terminal.games import GAMES
from tripeaks_protocol.rooms import Race, Result, Seat
from tripeaks_protocol.series import FirstTo, PointsOver, Series, SeriesRow
from tripeaks_protocol.settings import Settings

_WINNER = f"bold {look.GOLD}"
_CREDIT = "Lag credit: the time spent waiting to see new cards is taken off"
_CREDIT_IN_SHORT = "Lag credit is taken off. M shows how much"


def seats(
    connection: AsyncConnection, muted: Container[str], most: int, height: int | None = None
) -> RenderableType:
    room, you = connection.room, connection.you
    table = look.grid(None, 12)
    players = room.players
    if len(players) > most:
        # Those whom the room is waiting for must not be the ones cut off.
        players = sorted(players, key=lambda seat: (seat.ready or seat.sitting_out, seat.bot))
    shown = look.rows_that_fit([seat.id for seat in players], you, most)
    for seat in (players[index] for index in shown):
        roles = {
            "you": seat.id == you,
            "host": seat.id == room.host,
            "bot": seat.bot,
            "muted": seat.id in muted,
            f"{seat.head_start_s} s ahead": seat.head_start_s,
        }
        tags = ", ".join(role for role, applies in roles.items() if applies)
        table.add_row(look.named(seat.name, tags), _readiness(seat))
    title = f"Players: {len(room.players)} of {room.settings.max_players}"
    title += ", locked" if room.locked else ""
    return look.panel(title, table, height, hidden=len(room.players) - len(shown))


def results(
    seat: AsyncConnection, race: Race, most: int, *, is_narrow: bool = False
) -> RenderableType:
    """In a narrow panel, how each racer ended and their lag credit give way to their name."""
    ranked, settings = race.results or [], race.settings
    racers = {racer.id: racer for racer in race.racers}
    seated = {player.id for player in seat.room.players}
    is_solo, winners = len(ranked) == 1, words.winners(race)
    is_credited = any(result.credit_ms for result in ranked)
    sums = {each.player: "{} - {} lag =".format(*words.time_and_credit(each)) for each in ranked}
    sum_widths = [max(map(len, sums.values()))] if is_credited and not is_narrow else []
    table = look.grid(3, None, *([] if is_narrow else [11]), 9, *sum_widths, 8)
    shown = look.rows_that_fit([result.player for result in ranked], seat.you, most)
    for result in (ranked[index] for index in shown):
        table.add_row(
            "" if is_solo else f"{result.place:2}.",
            look.racer_name(racers[result.player], seat.you, has_left=result.player not in seated),
            *([] if is_narrow else [words.STATUSES[result.status]]),
            f"{GAMES[settings.game].figure(result, settings.scoring):>9}",
            *(sums[result.player].rjust(width) for width in sum_widths),
            f"{words.deciding_time(result, settings):>8}",
            style=_WINNER if result.player in winners else None,
        )
    title = f"{'Last race' if seat.room.series else 'Results'}: {_headline(race, ranked, seat.you)}"
    footer = _CREDIT_IN_SHORT if is_narrow else _CREDIT
    return look.panel(
        title, table, footer=footer if is_credited else "", hidden=len(ranked) - len(shown)
    )


def series(seat: AsyncConnection, standing: Series, most: int) -> RenderableType:
    settings, rows = seat.room.settings, standing.table
    table = look.grid(3, None, 7)
    shown = look.rows_that_fit([row.player for row in rows], seat.you, most)
    for row in (rows[index] for index in shown):
        merit = _merit(row, settings)
        table.add_row(
            f"{1 + sum(_merit(other, settings) > merit for other in rows):2}.",
            look.named(row.name, "you" if row.player == seat.you else ""),
            words.counted(merit, "win" if isinstance(settings.series, FirstTo) else "pt").rjust(7),
            style=_WINNER if row.player == standing.champion else None,
        )
    title = f"Series: {words.counted(standing.races, 'race')}"
    return look.panel(title, table, hidden=len(rows) - len(shown))


def series_verdict(standing: Series, settings: Settings) -> str:
    """Empty while the series has yet to run its length."""
    for row in standing.table:
        if row.player == standing.champion:
            return f"{row.name} is the champion! The next race begins a new series."
    merits = [_merit(row, settings) for row in standing.table]
    best = max(merits, default=0)
    match settings.series:
        case FirstTo(wins=wins) if best >= wins:
            pass
        case PointsOver(races=races) if merits and standing.races >= races:
            pass
        case _:
            return ""
    return (
        f"Play-off: {merits.count(best)} share the lead. Everyone races on until one leads alone."
    )


def _merit(row: SeriesRow, settings: Settings) -> int:
    return row.wins if isinstance(settings.series, FirstTo) else row.points


def _headline(race: Race, ranked: list[Result], you: str | None) -> str:
    winners = [result.player for result in ranked if result.place == 1]
    if race.called_off:
        return "Called off"
    if len(ranked) == 1:
        return words.STATUSES[ranked[0].status]
    if len(winners) != 1:
        return "It's a tie"
    name = next(racer.name for racer in race.racers if racer.id == winners[0])
    return "You win!" if winners[0] == you else f"{name} wins!"


def _readiness(seat: Seat) -> Text:
    if not seat.connected:
        return Text("  Away", look.BAD)
    if seat.sitting_out:
        return Text("  Watching", look.QUIET)
    return Text("✓ Ready", look.GOOD) if seat.ready else Text("· Not ready", look.QUIET)
