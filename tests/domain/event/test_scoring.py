from hypothesis import given, settings
from hypothesis import strategies as st

from tripeaks_server.domain.event.scoring import Run, after_round


def standings(*rounds):
    totals = {}
    for earlier, field in enumerate(rounds):
        runs = {player: Run(merit, ms, "race") for player, (merit, ms) in field.items()}
        totals = dict(after_round(totals, runs, earlier))
    return totals


def test_ties_in_the_total_go_by_boards_cleared_and_then_by_time():
    first = {"a": (1, 50), "b": (2, 60), "c": (3, None), "d": (4, None)}
    second = {"c": (1, 30), "d": (2, 70), "b": (4, None), "a": (4, None)}
    third = {"d": (1, None), "b": (2, None), "c": (3, None), "a": (3, None)}
    totals = standings(first, second, third)
    assert [(p, t.total_points, t.cleared, t.time_ms, t.place) for p, t in totals.items()] == [
        ("d", 10, 1, 70, 1),
        ("c", 9, 1, 30, 2),
        ("b", 9, 1, 60, 3),
        ("a", 8, 1, 50, 4),
    ]
    assert [total.previous_place for total in totals.values()] == [4, 1, 3, 2]
    by_boards = standings({"a": (1, None), "b": (2, None)}, {"b": (1, 90), "a": (2, None)})
    assert [(p, t.total_points, t.place) for p, t in by_boards.items()] == [
        ("b", 2, 1),
        ("a", 2, 2),
    ]


def test_equals_share_a_place_and_a_latecomer_has_missed_the_earlier_rounds():
    totals = standings({"a": (1, None), "b": (1, None)}, {"c": (1, None)})
    assert {p: (t.points, t.place, t.previous_place) for p, t in totals.items()} == {
        "a": ((1, None), 1, 1),
        "b": ((1, None), 1, 1),
        "c": ((None, 0), 3, None),
    }


FIELDS = st.dictionaries(st.sampled_from("abcdefgh"), st.tuples(st.integers(0, 3), st.none()))


@settings(derandomize=True, max_examples=50)
@given(st.lists(FIELDS, min_size=1, max_size=4))
def test_points_are_two_for_each_racer_beaten_and_one_for_each_tie(rounds):
    for player, total in standings(*rounds).items():
        assert list(total.points) == [
            sum(2 * (field[player] < m) + (field[player] == m) for m in field.values()) - 1
            if player in field
            else None
            for field in rounds
        ]
