"""What the core makes of the server's messages."""

import pytest

from tests.client.bench import Bench, board, progress, room
from tripeaks_client import BadResponse


@pytest.fixture
def bench():
    bench = Bench()
    bench.join()
    return bench


def test_an_older_room_is_ignored(bench):
    bench.hear("room", room=room(version=5))
    bench.hear("room", room=room(version=4))
    assert bench.core.state.room.version == 5


def test_a_board_never_goes_back_except_in_a_snapshot(bench):
    bench.hear("board", board=board(3, status="resigned"))
    bench.hear("board", board=board(3))
    bench.hear("board", board=board(2))
    assert (bench.core.state.board.n, bench.core.state.board.status) == (3, "resigned")
    bench.snapshot(n=1)
    assert bench.core.state.board.n == 1


def test_progress_holds_the_rivals_and_your_own_board(bench):
    bench.hear("progress", race="r1", players=[progress("bo", 7)])
    bench.hear("board", board=board(2))
    assert {id: each.cards_left for id, each in bench.core.state.progress.items()} == {
        "ann": 26,
        "bo": 21,
    }


def test_a_rematch_shows_nothing_of_the_last_race(bench):
    bench.draw()
    (move,) = bench.sent()
    bench.hear("room", room=room(version=2, race="r2"))
    bench.ack(move)
    bench.hear("progress", race="r1", players=[progress("bo", 7)])
    assert (bench.core.state.board, bench.core.state.progress) == (None, {})


def test_a_board_that_comes_before_its_race_is_kept_for_it(bench):
    bench.hear("board", board=board(race="r2"))
    assert bench.core.state.board.race == "r1"
    bench.hear("room", room=room(version=2, race="r2"))
    assert bench.core.state.board.race == "r2"


def test_unknown_messages_and_fields_are_ignored(bench):
    bench.hear("fireworks", colour="red")
    bench.hear("board", board=board(1) | {"mood": "good"}, weather="fine")
    assert bench.core.error is None
    assert bench.core.state.board.n == 1


@pytest.mark.parametrize(
    ("frame", "cause"),
    [("<html>", "JSON"), ('{"type": "room"}', "room"), ('{"type":"board","board":{}}', "game")],
)
def test_a_broken_message_ends_the_connection_and_names_the_cause(bench, frame, cause):
    bench.core.received(frame)
    assert isinstance(bench.core.error, BadResponse)
    assert cause in str(bench.core.error)


def test_a_watch_catches_a_state_that_lasts_for_one_message(bench):
    future = bench.core.watch(lambda: bench.core.state.room.version == 2 and "seen")
    bench.hear("room", room=room(version=2))
    bench.hear("room", room=room(version=3))
    assert future.result(0) == "seen"


def test_a_failing_condition_fails_only_its_own_wait(bench):
    future = bench.core.watch(lambda: bench.core.state.progress["nobody"])
    assert isinstance(future.exception(0), KeyError)
    assert bench.core.connected


def test_a_failing_listener_is_logged_and_costs_nothing(caplog):
    bench = Bench(listener=lambda event: 1 / 0)
    bench.join()
    future = bench.draw()
    bench.ack(*bench.sent())
    assert future.result(0).board.n == 1
    assert "the listener failed on Ack" in caplog.text
