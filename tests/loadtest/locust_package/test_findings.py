"""What a capacity run concludes, and what is made of the server's metrics."""

import re
from dataclasses import replace

import pytest

from tripeaks_loadtest.readings import Reading, busiest_cpu, levels, summary
from tripeaks_loadtest.report import with_findings
from tripeaks_loadtest.rows import JOIN, MOVE_TO_ACK, Row
from tripeaks_loadtest.steps import Finding, Step

HELD = Step(2400, 9000, {MOVE_TO_ACK: 20}, 0, locust_cpu=0.5, locust_lag_ms=2, server_cpu=0.9)
SLOW = replace(HELD, players=2600, p99_ms={MOVE_TO_ACK: 130})
BUSY = Row("POST /v1/rooms: unavailable: the server is too busy", "retry")
ABOUT, AT_LEAST = "holds about 2,400 players: ", "holds at least 2,400 players: "


def finding_of(*steps):
    finding = Finding({MOVE_TO_ACK: 100}, max_fail_ratio=0, least_moves=500)
    for step in steps:
        finding.add(step)
    return finding


@pytest.mark.parametrize(
    ("change", "sentence"),
    [
        ({}, ABOUT + "move-to-ack p99 passed 100 ms at 2,600$"),
        ({"p99_ms": {MOVE_TO_ACK: 900}, "locust_lag_ms": 70}, ABOUT + "move-to-ack p99 passed"),
        ({"server_cpu": None}, ABOUT + ".*the server's CPU was not read"),
        ({"p99_ms": {BUSY: 0}, "moves": 9}, ABOUT + "players were turned away .POST"),
        ({"fail_ratio": 0.015}, ABOUT + "1.5% of the requests failed at 2,600"),
        ({"p99_ms": {JOIN: 20}, "moves": 0}, ABOUT + "no move was acked at 2,600"),
        ({"locust_lag_ms": 70}, AT_LEAST + "locust itself ran up to 70 ms late"),
        ({"locust_cpu": 0.97}, AT_LEAST + "locust's own CPU ran out .97% of a core"),
        ({"moves": 129}, AT_LEAST + "a p99 needs 500 moves, and there were 129"),
        ({"moves": 129, "p99_ms": HELD.p99_ms}, AT_LEAST + "a p99 needs 500 moves"),
        ({"server_cpu": 0.02}, AT_LEAST + ".*idle .at most 2% of a core.*a noisy machine"),
        ({"server_cpu": 0.02, "fail_ratio": 0.25}, AT_LEAST + ".*idle.*the report's failures"),
        ({"p99_ms": {MOVE_TO_ACK: 100, JOIN: 900}}, "holds at least 2,600 players"),
    ],
)
def test_the_sentence_names_what_gave_way(change, sentence):
    step = replace(SLOW, **change)
    assert re.match(sentence, str(finding_of(HELD, step, step)))


def test_a_step_that_breaks_once_is_not_believed():
    assert str(finding_of(HELD, SLOW)).startswith(AT_LEAST)
    finding = finding_of(HELD, SLOW, replace(HELD, players=2600), replace(SLOW, players=2800))
    assert (finding.held, finding.limit) == (2600, None)


def test_the_chart_has_each_steps_last_p99_and_the_threshold():
    finding = finding_of(HELD, SLOW, replace(SLOW, p99_ms={MOVE_TO_ACK: 5200}))
    page = with_findings('<body><div id="root">', str(finding), [], finding)
    [line] = re.findall(r'<polyline points="(.*?)"', page)
    held, broken = (float(point.split(",")[1]) for point in line.split())
    assert broken < float(re.search(r'y2="([\d.]+)" style', page)[1]) < held
    assert page.count("<circle") == 3
    assert "5,200 ↑" in page


def reading(at, players, cpu_s, moves):
    """Of two gateways on one Redis, each with this CPU and these moves."""
    page = f"""
process_cpu_seconds_total{{worker="0"}} {cpu_s}
process_resident_memory_bytes{{worker="0"}} {players * 1e6}
tripeaks_move_ack_seconds_count {moves}
tripeaks_redis_cpu_seconds_total{{worker="0"}} {cpu_s / 2}
tripeaks_redis_memory_bytes{{worker="0"}} 3e6
"""
    return Reading.of(at, players, [page, page])


def test_gateways_add_up_their_redis_counts_once_and_arrivals_are_left_out():
    series = [(0, 0, 0, 0), (2, 50, 5, 0), (4, 50, 5.2, 200), (6, 100, 9, 300), (8, 100, 9.4, 800)]
    readings = [reading(*each) for each in series]
    assert [(each.players, round(each.cpu, 3)) for each in levels(readings)] == [
        (50, 0.2),
        (100, 0.4),
    ]
    assert summary(readings) == (
        "Server at 100 players: gateways 40% of a core and 200 MB, Redis 10% and 3.0 MB, "
        "1.00 ms of CPU a move"
    )


def test_a_server_is_not_called_idle_for_want_of_readings():
    first, last = reading(0, 9, 1, 0), reading(10, 9, 2, 0)
    assert busiest_cpu([first, last]) == pytest.approx(0.2)
    assert busiest_cpu([first, replace(last, redis_cpu_s=9.5)]) == pytest.approx(0.9)
    assert busiest_cpu([first, replace(last, redis_cpu_s=0)]) is None
    assert busiest_cpu([last]) is None


def test_a_page_that_is_not_metrics_is_named_and_a_verdict_stays_text():
    with pytest.raises(ValueError, match="--metrics-port"):
        Reading.of(0, 0, ["<!doctype html>"])
    page = with_findings('<script>"<body>"</script><body>\n<div id="root">', r"<b>\1", [], None)
    assert page.startswith('<script>"<body>"</script><body><section')
    assert r"&lt;b&gt;\1" in page
