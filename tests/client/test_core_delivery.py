"""Every command counts once, and in order."""

import random

import pytest

from tests.client.bench import TIMING, Bench, board
from tripeaks_client import Answered, Closed, Refused, Retrying
from tripeaks_client.outbox import MOST_IN_FLIGHT
from tripeaks_protocol.commands import Leave, Ready, Resign, Start
from tripeaks_protocol.errors import CloseCode


@pytest.fixture
def bench():
    bench = Bench()
    bench.join()
    return bench


def test_commands_wait_for_the_snapshot():
    bench = Bench()
    bench.core.submit(Ready())
    assert bench.open() == [{"type": "join", "token": "secret", "role": "player"}]
    bench.snapshot()
    assert [command["type"] for command in bench.sent()] == ["ready"]


def test_each_command_gets_its_own_id_and_key_unless_it_brings_a_key(bench):
    sent = []
    for command in (Start(), Start(), Start(key="mine")):
        bench.core.submit(command)
        sent += bench.sent()
        bench.ack(sent[-1])
    assert len({command["id"] for command in sent}) == 3
    assert sent[0]["key"] != sent[1]["key"]
    assert sent[2]["key"] == "mine"


def test_moves_are_pipelined_up_to_a_bound(bench):
    for _ in range(MOST_IN_FLIGHT + 2):
        bench.draw()
    sent = bench.sent()
    assert [move["n"] for move in sent] == list(range(1, MOST_IN_FLIGHT + 1))
    bench.ack(sent[0])
    assert [move["n"] for move in bench.sent()] == [MOST_IN_FLIGHT + 1]


def test_a_reconnect_resends_exactly_what_was_not_answered(bench):
    futures = [bench.draw() for _ in range(3)]
    first, *rest = bench.sent()
    bench.ack(first)
    bench.reconnect(n=2)
    assert bench.sent() == rest
    assert [future.done() for future in futures] == [True, False, False]


def test_a_resent_command_keeps_its_key(bench):
    bench.core.submit(Start())
    sent = bench.sent()
    bench.reconnect()
    assert bench.sent() == sent


@pytest.mark.parametrize("code", ["unavailable", "rate_limited"])
def test_moves_behind_a_retried_one_go_again_after_it(bench, code):
    futures = [bench.draw() for _ in range(3)]
    sent = bench.sent()
    bench.refuse(sent[0], code)
    bench.refuse(sent[1], "out_of_order")
    bench.refuse(sent[2], code)
    futures.append(bench.draw())
    assert bench.sent() == []
    bench.idle()
    again = bench.sent()
    assert again[:3] == sent
    for move in again:
        bench.ack(move)
    assert [future.result(0).board.n for future in futures] == [1, 2, 3, 4]
    assert [(event.what, event.code) for event in bench.heard(Retrying)] == [("move", code)]


def test_a_retry_waits_for_the_answers_still_owed(bench):
    bench.draw()
    bench.draw()
    sent = bench.sent()
    bench.refuse(sent[0], "unavailable")
    bench.time += 1
    assert bench.sent() == []
    assert bench.core.idle_s() > 0
    bench.refuse(sent[1], "out_of_order")
    assert bench.sent() == sent


def test_a_resignation_never_overtakes_a_retried_move(bench):
    bench.draw()
    bench.core.submit(Resign(race="r1"))
    (move,) = bench.sent()
    bench.refuse(move, "rate_limited")
    bench.idle()
    assert bench.sent() == [move]
    bench.ack(move)
    assert [command["type"] for command in bench.sent()] == ["resign"]


def test_a_refused_moves_replacement_takes_its_number_and_waits_for_its_followers(bench):
    illegal, follower = bench.draw(), bench.draw()
    sent = bench.sent()
    bench.refuse(sent[0], "illegal_move")
    bench.draw()
    assert bench.sent() == []
    bench.refuse(sent[1], "out_of_order")
    assert [move["n"] for move in bench.sent()] == [1]
    assert illegal.exception(0).code == "illegal_move"
    assert follower.exception(0).code == "out_of_order"


def test_retries_back_off_and_then_give_up_with_the_servers_reason(bench):
    began = bench.time
    future = bench.core.submit(Ready())
    while not future.done():
        bench.refuse(*bench.sent(), "unavailable")
        if not future.done():
            bench.idle()
    pauses = [event.pause_s for event in bench.heard(Retrying)]
    assert pauses[0] <= TIMING.first_pause_s < pauses[-1] <= TIMING.longest_pause_s
    assert len(set(pauses)) == len(pauses)
    assert 0 < TIMING.retry_for_s - (bench.time - began) <= TIMING.longest_pause_s
    assert str(future.exception(0)) == "it is unavailable (unavailable)"
    assert bench.core.connected


def test_the_time_to_an_answer_includes_its_retries(bench):
    bench.draw()
    bench.refuse(*bench.sent(), "unavailable")
    bench.time += 2
    bench.ack(*bench.sent())
    assert [event.elapsed_s for event in bench.heard(Answered)] == [2]


def test_an_error_with_no_id_answers_the_oldest_command(bench):
    future = bench.core.submit(Ready())
    bench.sent()
    bench.refuse({}, "invalid_message")
    assert future.exception(0).code == "invalid_message"


def test_a_command_too_large_for_the_socket_is_refused_and_not_resent(bench):
    future = bench.core.submit(Ready())
    bench.sent()
    bench.core.lost("too big", 1009)
    bench.join()
    assert bench.sent() == []
    assert future.exception(0).code == "too_large"


def test_a_resent_leave_has_a_fresh_key_and_its_ack_ends_the_connection(bench):
    future = bench.core.submit(Leave())
    (first,) = bench.sent()
    bench.reconnect()
    (second,) = bench.sent()
    assert second["key"] != first["key"]
    bench.ack(second)
    assert future.result(0).id == second["id"]
    assert not bench.core.wants_socket
    with pytest.raises(Closed, match="you left"):
        bench.core.submit(Ready())


def test_a_leave_has_worked_if_the_seat_cannot_be_taken_again(bench):
    future = bench.core.submit(Leave())
    bench.sent()
    bench.core.lost("cut")
    bench.refuse(*bench.open(), "room_locked")
    bench.core.lost("locked", CloseCode.ROOM_LOCKED)
    assert future.exception(0) is None
    assert isinstance(bench.core.error, Closed)


@pytest.mark.parametrize("seed", range(25))
def test_a_run_survives_any_mix_of_faults(bench, seed):
    chance = random.Random(seed)
    futures = [bench.draw() for _ in range(40)] + [bench.core.submit(Resign(race="r1"))]
    n, resigned_at, wire = 0, None, []
    while bench.core.outbox:
        wire += bench.sent()
        if not wire:
            bench.idle()
            continue
        command = wire.pop(0)
        fault = chance.choice([None] * 12 + ["rate_limited", "unavailable", "drop"])
        committed = fault is None or (fault != "rate_limited" and chance.random() < 0.5)
        if committed and command["type"] == "resign":
            resigned_at = resigned_at or n
        elif committed and command["n"] == n + 1:
            n += 1
        if fault == "drop":
            wire = []
            bench.reconnect(n)
        elif fault or command.get("n", 0) > n:
            bench.refuse(command, fault or "out_of_order")
        else:
            bench.ack(command, board=board(n))
    assert not [future for future in futures if isinstance(future.exception(0), Refused)]
    assert n == resigned_at == bench.core.state.board.n == 40
