"""The benchmark's arithmetic, and its check of whose code runs. Nothing here is timed."""

import math

import pytest
from click import ClickException

from loadtest.benchmark.scenarios.capacity import Staircase
from loadtest.benchmark.sources import Source, server_environment
from loadtest.benchmark.tables import in_turn, paired_ratios, percentile, record, table


def test_servers_take_turns_there_and_back():
    assert "".join(in_turn("AB", 4)) == "ABBAABBA"
    assert "".join(in_turn("ABC", 2)) == "ABCCBA"


def test_a_ratio_is_the_median_of_pairs_and_not_a_ratio_of_medians():
    samples = {}
    for ours, theirs in [(50, 100), (90, 100), (150, 300)]:
        record(samples, "ours", {"CPU": ours})
        record(samples, "old", {"CPU": theirs})
    assert table("load", samples).splitlines() == [
        "| load | ours | old | ours / old |",
        "|---|---|---|---|",
        "| CPU | 90 (50-150) | 100 (100-300) | 0.50 (0.50-0.90) |",
    ]


def test_samples_with_no_partner_or_no_ratio_are_left_out():
    assert paired_ratios([1, 2, 3, math.inf, 5], [2, 0, math.inf, 1]) == [0.5]


def test_a_table_shows_what_never_happened_and_what_one_server_lacks():
    samples = {"back, s": {"ours": [2.5], "old": [math.inf]}, "p99": {"ours": [1200]}}
    assert table("drop", samples).splitlines()[2:] == [
        "| back, s | 2.5 | never |  |",
        "| p99 | 1,200 |  |  |",
    ]


def test_a_percentile_is_one_of_the_values():
    assert percentile(range(200, 0, -1), 99) == 198
    assert percentile([7], 50) == 7


def test_a_staircase_finds_the_limit_and_recovers_from_a_slow_moment():
    stairs = Staircase()
    limits = [3100, 0, *[3100] * 8]
    held = [stairs.step(stairs.players <= limit) for limit in limits]
    assert held == [2000, 2000, 2000, 2250, 2500, 2750, 3000, 3000, 3000, 3000]
    assert stairs.is_at_the_limit


@pytest.mark.parametrize(("has_passed", "players"), [(True, 10_000), (False, 250)])
def test_a_staircase_is_bounded(has_passed, players):
    stairs = Staircase()
    for _ in range(100):
        stairs.step(has_passed)
    assert (stairs.players, stairs.is_at_the_limit) == (players, True)


def test_a_folder_without_a_server_is_not_measured_as_the_installed_one(tmp_path):
    with pytest.raises(ClickException, match="should come from"):
        Source(tmp_path)


def test_servers_get_default_settings_and_may_write_bytecode(monkeypatch):
    names = {"TRIPEAKS_NO_RATE_LIMITS", "PYTHONDONTWRITEBYTECODE"}
    for name in names:
        monkeypatch.setenv(name, "1")
    assert not any(map(server_environment().get, names))
