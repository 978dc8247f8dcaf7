"""Keeping a series' table."""

from tripeaks_protocol.series import FirstTo, NoSeries, Series, SeriesRow
from tripeaks_server.domain.race import Race

# A room that people pass through all day must not grow for ever.
_MOST_ROWS = 128


def after_race(series: Series | None, race: Race) -> Series | None:
    rules, results = race.settings.series, race.results or ()
    if isinstance(rules, NoSeries):
        return None
    rows = {row.player: row for row in series.table} if series else {}
    names = {racer.id: racer.name for racer in race.racers}
    for result in results:
        before = rows.get(result.player)
        rows[result.player] = SeriesRow(
            player=result.player,
            name=names[result.player],
            wins=(before.wins if before else 0) + (result.place == 1),
            points=(before.points if before else 0) + len(results) + 1 - result.place,
        )

    def standing(row: SeriesRow) -> int:
        return row.wins if isinstance(rules, FirstTo) else row.points

    races = (series.races if series else 0) + 1
    table = sorted(rows.values(), key=lambda row: (-standing(row), -row.points, -row.wins))
    leader, *others = table
    is_due = leader.wins >= rules.wins if isinstance(rules, FirstTo) else races >= rules.races
    is_clear = all(standing(other) < standing(leader) for other in others)
    champion = leader.player if is_due and is_clear else None
    return Series(races=races, table=table[:_MOST_ROWS], champion=champion)
