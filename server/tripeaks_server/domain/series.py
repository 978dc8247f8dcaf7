"""Keeping a series' table. Removed players keep their rows, unseen, in case they are let back."""

from collections.abc import Collection

from tripeaks_protocol.series import FirstTo, NoSeries, PointsOver, Series, SeriesRow
from tripeaks_server.domain.names import DELETED_NAME
from tripeaks_server.domain.race import DealtRace

# A room that people pass through all day must not grow for ever.
_MOST_ROWS = 128

Rules = NoSeries | FirstTo | PointsOver


def after_race(series: Series | None, race: DealtRace, removed: Collection[str]) -> Series | None:
    rules = race.settings.series
    if isinstance(rules, NoSeries):
        return None
    if race.called_off:
        return series
    results = [result for result in race.results or () if result.player not in removed]
    rows = {row.player: row for row in series.table} if series else {}
    names = {racer.id: racer.name for racer in race.racers}
    for result in results:
        before = rows.get(result.player)
        ahead = sum(other.place < result.place for other in results)
        rows[result.player] = SeriesRow(
            player=result.player,
            name=names[result.player],
            wins=(before.wins if before else 0) + (ahead == 0),
            points=(before.points if before else 0) + len(results) - ahead,
        )
    table = sorted(rows.values(), key=lambda row: (-_standing(row, rules), -row.points, -row.wins))
    races = (series.races if series else 0) + 1
    return decided(Series(races=races, table=table[:_MOST_ROWS], champion=None), rules, removed)


def decided(series: Series, rules: Rules, removed: Collection[str]) -> Series:
    """The series with its champion, if it has one among those who have not been removed."""
    table, champion = without(series, removed).table, None
    if table and not isinstance(rules, NoSeries):
        leader, *others = table
        is_due = (
            leader.wins >= rules.wins if isinstance(rules, FirstTo) else series.races >= rules.races
        )
        if is_due and all(_standing(other, rules) < _standing(leader, rules) for other in others):
            champion = leader.player
    return series.model_copy(update={"champion": champion})


def without(series: Series, removed: Collection[str]) -> Series:
    table = [row for row in series.table if row.player not in removed]
    return series.model_copy(update={"table": table})


def anonymised(series: Series, player: str) -> Series:
    nameless = {"name": DELETED_NAME}
    table = [r.model_copy(update=nameless) if r.player == player else r for r in series.table]
    return series.model_copy(update={"table": table})


def _standing(row: SeriesRow, rules: Rules) -> int:
    return row.wins if isinstance(rules, FirstTo) else row.points
