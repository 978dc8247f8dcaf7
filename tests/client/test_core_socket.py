"""Heartbeats, reconnects, close codes and the clock."""

import pytest

from tests.client.bench import TIMING, Bench
from tripeaks_client import Closed, Connected, Ended, Reconnecting, Refused, Unreachable
from tripeaks_protocol.commands import Ready
from tripeaks_protocol.errors import CloseCode, ErrorCode


def idle_until_something_is_sent(bench):
    while not (sent := bench.sent()):
        bench.idle()
    return sent


def seconds_until_given_up(bench):
    began = bench.time
    while bench.core.wants_socket:
        bench.idle()
        bench.sent()
    return bench.time - began


def test_a_quiet_socket_is_pinged_and_a_silent_one_given_up():
    bench = Bench()
    began = bench.time
    bench.join()
    (ping,) = idle_until_something_is_sent(bench)
    assert (ping["type"], bench.time - began) == ("ping", TIMING.heartbeat_s)
    bench.ack(ping, now=0)
    assert seconds_until_given_up(bench) == TIMING.heartbeat_s + TIMING.answer_timeout_s


def test_a_socket_that_never_answers_the_join_is_given_up():
    bench = Bench()
    bench.open()
    assert seconds_until_given_up(bench) == TIMING.answer_timeout_s


def test_a_socket_that_never_answers_a_command_is_given_up():
    bench = Bench()
    bench.join()
    bench.draw()
    bench.sent()
    assert seconds_until_given_up(bench) == TIMING.answer_timeout_s


def time_out(bench):
    waited = seconds_until_given_up(bench)
    bench.time += bench.core.lost("silent")
    return round(waited)


def test_patience_grows_with_each_unanswered_join_and_runs_out_in_the_end():
    bench = Bench()
    waits = []
    while not bench.core.error:
        bench.open()
        waits.append(time_out(bench))
    assert waits[:5] == [10, 20, 40, 40, 40]
    assert isinstance(bench.core.error, Unreachable)


def test_patience_stays_long_until_a_command_is_answered_in_the_usual_time():
    bench = Bench()
    bench.open()
    time_out(bench)
    for answer_s, next_wait_s in [(15, 20), (1, 10)]:
        bench.join()
        bench.draw()
        move = bench.sent()[0]
        bench.time += answer_s
        assert bench.core.wants_socket
        bench.ack(move)
        idle_until_something_is_sent(bench)
        assert time_out(bench) == next_wait_s


def test_a_socket_that_is_cut_does_not_lengthen_the_next_wait():
    bench = Bench()
    bench.open()
    bench.core.lost("cut")
    bench.open()
    assert time_out(bench) == TIMING.answer_timeout_s


def test_a_heartbeat_holds_up_no_move_and_its_refusal_shows_life():
    bench = Bench()
    bench.join()
    (ping,) = idle_until_something_is_sent(bench)
    future = bench.draw()
    (move,) = bench.sent()
    bench.refuse(ping, "rate_limited")
    bench.ack(move)
    assert future.result(0).board.n == 1
    assert seconds_until_given_up(bench) > TIMING.heartbeat_s


def test_the_servers_time_comes_from_the_quickest_round_trip():
    bench = Bench()
    bench.open()
    bench.time += 2
    bench.snapshot(now=50_000)
    assert bench.core.server_time() == 51_000
    for round_trip, server_ms, expected in [(0.5, 70_000, 70_250), (4, 0, 89_250)]:
        (ping,) = idle_until_something_is_sent(bench)
        bench.time += round_trip
        bench.ack(ping, now=server_ms)
        assert bench.core.server_time() == expected


@pytest.mark.parametrize("close_code", [None, 1001, 1012, 4000, 4499])
def test_other_close_codes_lead_to_a_reconnect(close_code):
    bench = Bench()
    bench.join()
    pause = bench.core.lost("gone", close_code)
    assert 0 < pause <= TIMING.first_pause_s
    assert not bench.core.connected
    bench.join()
    assert bench.heard(Reconnecting) == [Reconnecting("gone", close_code, pause)]
    assert bench.heard(Connected) == [Connected(resumed=False), Connected(resumed=True)]


@pytest.mark.parametrize("close_code", [CloseCode.REMOVED, 4999])
def test_a_terminal_close_code_fails_everything_that_waits(close_code):
    bench = Bench()
    bench.join()
    waiting = [bench.draw(), bench.core.watch(lambda: False)]
    bench.core.lost("go away", close_code)
    error = bench.core.error
    assert (type(error), error.close_code) == (Closed, close_code)
    assert [future.exception(0) for future in waiting] == [error, error]
    assert bench.events[-1] == Ended(error)


def test_a_refused_join_ends_with_the_servers_reason():
    bench = Bench()
    bench.refuse(*bench.open(), "room_full")
    bench.core.lost("full", CloseCode.ROOM_FULL)
    assert (type(bench.core.error), bench.core.error.code) == (Refused, "room_full")


@pytest.mark.parametrize("code", [ErrorCode.RATE_LIMITED, ErrorCode.UNAVAILABLE])
def test_a_join_that_is_refused_for_now_is_tried_again(code):
    bench = Bench()
    bench.refuse(*bench.open(), code)
    bench.core.lost("closed", CloseCode.after_failed_join(code))
    bench.join()
    assert bench.core.connected
    assert bench.heard(Reconnecting)[0].reason == f"it is {code}"


def test_reconnecting_gives_up_in_the_end_even_if_only_the_joins_work():
    bench = Bench()
    bench.join()
    began = bench.time
    future = bench.core.submit(Ready())
    while not future.done():
        bench.sent()
        bench.reconnect()
    assert isinstance(future.exception(0), Unreachable)
    assert bench.time - began > TIMING.retry_for_s - TIMING.longest_pause_s


def test_each_outage_gets_the_whole_of_the_patience():
    bench = Bench()
    bench.join()
    for _ in range(3):
        bench.reconnect()
        bench.time += TIMING.retry_for_s
    assert bench.core.connected
