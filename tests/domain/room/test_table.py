"""What a race counts for in a room's table, and who comes first."""

from random import Random

from tripeaks_protocol.rooms import FinishedRace, NamedResult
from tripeaks_server.domain.room.settings import Setup
from tripeaks_server.domain.room.table import Tally


def result(player, place, status="resigned", elapsed_ms=0, **more):
    return NamedResult.model_construct(
        player=player, name="", place=place, status=status, elapsed_ms=elapsed_ms, **more
    )


def in_order(players):
    return [result(player, place) for place, player in enumerate(players, 1)]


def table(races, since=0, called_off=()):
    """The rows by player, in order. Race k starts at the instant k."""
    tally, snapshots, settings = Tally(), [], Setup().settings
    for k, results in enumerate(races):
        race = FinishedRace.model_construct(
            number=k + 1,
            starts_at=k,
            settings=settings,
            results=results,
            called_off=k in called_off,
        )
        snapshots.append(tally.before(race))
        tally = tally.after(race)
    rows = tally.rows(since, snapshots[since], dict.fromkeys(tally.members, ""))
    return {row.player: row for row in rows}


def test_neither_one_lucky_race_nor_attendance_decides():
    rows = table(map(in_order, ["LR", *["GR"] * 7, *["RG"] * 3, *["RX", "XR"] * 20]))
    assert [(p, row.share) for p, row in rows.items()] == [
        ("G", 70),
        ("L", 100),
        ("X", 50),
        ("R", 45),
    ]


def test_a_big_evening_weighs_no_more_than_a_small_one():
    rows = table(map(in_order, ["AstuvwxyzB", "BA"]))
    assert (rows["A"].share, rows["A"].place) == (rows["B"].share, rows["B"].place) == (50, 5)


def test_what_does_not_count():
    races = [
        in_order("AB"),
        [result("A", 1, "won", 40_000), result("B", 2, "won", 30_000, unranked=True)],
        [result("C", 1), result("D", 1)],
        [result("E", 1, "won", 900, too_fast=True), result("D", 2)],
    ]
    rows = table(races, called_off=[0])
    assert [(p, r.races, r.wins, r.share, r.best_time_ms) for p, r in rows.items()] == [
        ("E", 1, 1, 100, None),
        ("C", 1, 0, 50, None),
        ("D", 2, 0, 25, None),
        ("A", 1, 0, None, 40_000),
    ]


def test_the_best_time_is_that_of_the_span():
    times = Random(1).choices(range(20_000, 90_000), k=40)
    races = [[result("A", 1, "won", ms)] for ms in times]
    for since in range(len(times)):
        assert table(races, since)["A"].best_time_ms == min(times[since:])
