"""Scoring an event as duplicate bridge does: each run is compared with the whole field's."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from tripeaks_server.domain.career.finished import Finished


class Run(NamedTuple):
    """What an event keeps of one racer's round."""

    merit: int
    cleared_ms: int | None
    """The time less lag credit, if the board was cleared."""
    race: str


class Total(NamedTuple):
    points: tuple[int | None, ...] = ()
    """By round; None for a round that was missed."""
    cleared: int = 0
    time_ms: int = 0
    place: int | None = None
    previous_place: int | None = None

    @property
    def total_points(self) -> int:
        return sum(filter(None, self.points))


def runs_in(heat: Finished) -> dict[str, Run]:
    """Somebody who never saw their board has missed the round, and is not in its field."""
    return {
        player: Run(
            each.merit,
            each.result.elapsed_ms - each.result.credit_ms if each.result.status == "won" else None,
            heat.race,
        )
        for player, each in heat.finishers.items()
        if not each.cut_short
    }


def after_round(
    totals: Mapping[str, Total], field: Mapping[str, Run], earlier_rounds: int
) -> Iterator[tuple[str, Total]]:
    """Each racer's total with one more round added, best first."""
    merits = sorted(run.merit for run in field.values())
    newcomer = Total((None,) * earlier_rounds)
    added = []
    for player in totals.keys() | field.keys():
        before, run = totals.get(player, newcomer), field.get(player)
        points, cleared, time_ms = None, before.cleared, before.time_ms
        if run:
            ahead, not_behind = bisect_left(merits, run.merit), bisect_right(merits, run.merit)
            points = 2 * (len(merits) - not_behind) + (not_behind - ahead - 1)
            if run.cleared_ms is not None:
                cleared, time_ms = cleared + 1, time_ms + run.cleared_ms
        order = -before.total_points - (points or 0), -cleared, time_ms
        added.append((order, player, (*before.points, points), before.place))
    place, last = 0, None
    for index, (order, player, by_round, previous_place) in enumerate(sorted(added), 1):
        place, last = place if order == last else index, order
        yield player, Total(by_round, -order[1], order[2], place, previous_place)
