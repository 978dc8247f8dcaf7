"""The parts of the load test that need no locust."""

from collections import Counter
from types import SimpleNamespace

import pytest

from tripeaks_client import Refused, Retrying
from tripeaks_loadtest.observer import Observer
from tripeaks_loadtest.parties import Parties, games_with
from tripeaks_loadtest.rows import Report
from tripeaks_loadtest.witnessed import Witnessed, disagreement, misplacement
from tripeaks_protocol.messages import ProgressUpdate
from tripeaks_protocol.rooms import Progress, Result
from tripeaks_protocol.tri_peaks import Draw, Play

RESULT = Result(player="ann", place=1, status="timed_out", cards_left=27, score=1, elapsed_ms=9)


def replay_of(*moves):
    run = SimpleNamespace(player="ann", moves=[SimpleNamespace(move=move) for move in moves])
    return SimpleNamespace(runs=[run], results=[RESULT])


def progress(n):
    return Progress(player="ann", n=n, status="playing", cards_left=28, score=0)


@pytest.fixture
def user():
    samples = []
    report = Report(lambda **s: samples.append((s["request_type"], s["name"], s["exception"])))
    place = Parties(2, 0, {"tri_peaks": 1}).take_place()
    return SimpleNamespace(
        samples=samples, report=report, party=place.party, hear=Observer(place, report)
    )


def test_a_skipped_step_is_delivered_by_a_later_one_and_counted_once(user):
    user.party.witnessed("race").sent_at["ann"] = {1: 1.0, 2: 1.0, 3: 1.0, 4: 1.0}
    for n in (3, 2, 3):
        user.hear(ProgressUpdate(race="race", players=[progress(n)]))
    assert user.samples == [("socket", "move-to-rival", None)] * 3


def test_retries_and_refusals_name_the_limit_and_only_refusals_fail(user):
    user.hear(Retrying("move", "rate_limited", "60 a second", 0.1))
    user.report.error(Refused("rate_limited", "6 lines in 10 s"))
    assert user.samples == [
        ("retry", "move: rate_limited: 60 a second", None),
        ("refusal", "rate_limited: 6 lines in 10 s", "6 lines in 10 s"),
    ]


@pytest.mark.parametrize(
    ("kept", "fault"),
    [([Draw()], None), ([], "lost"), ([Play(slot=20)], "lost"), ([Draw(), Draw()], "extra")],
)
def test_the_replay_must_hold_each_acked_move_once(kept, fault):
    tally = Witnessed()
    tally.sent_at["ann"][1] = 1.0
    tally.acked["ann"].append((1, Draw()))
    found = tally.lost_move(replay_of(*kept))
    assert (found and found.split()[0]) == fault


def test_a_viewer_must_hear_of_the_last_move():
    replay = replay_of(Draw(), Draw())
    heard = [Witnessed().has_heard_all({"ann": progress(n)}, replay) for n in (1, 2)]
    assert heard == [False, True]


def test_among_strangers_only_this_processs_racers_are_held_to_what_they_sent():
    tally, replay = Witnessed(has_strangers=True), replay_of(Draw(), Draw())
    assert (tally.lost_move(replay), tally.has_heard_all({}, replay)) == (None, True)
    tally.sent_at["ann"][1] = 1.0
    assert "extra move" in tally.lost_move(replay)


def test_an_attempt_is_checked_by_its_count_of_moves_and_its_standing():
    tally = Witnessed()
    tally.sent_at["ann"][1] = 1.0
    tally.acked["ann"].append((1, Draw()))
    assert [bool(tally.miscount([progress(n)])) for n in (0, 1, 2)] == [True, False, True]
    listed, unlisted = (SimpleNamespace(standing=RESULT, ranked=each) for each in (True, False))
    assert misplacement(listed, RESULT) is None
    assert "not in the standings" in misplacement(unlisted, RESULT)
    assert "their board" in misplacement(listed, SimpleNamespace(cards_left=26, score=1))


def test_a_result_must_match_the_racers_own_board():
    right, wrong = (SimpleNamespace(cards_left=left, score=1) for left in (27, 26))
    assert disagreement(replay_of(), [RESULT], "ann", right) is None
    assert "their board" in disagreement(replay_of(), [RESULT], "ann", wrong)


def test_a_quarter_of_the_rooms_play_scorpion_starting_with_the_second():
    parties = Parties(1, 0, {"triple_scorpion": 0.25, "tri_peaks": 0.75})
    games = [parties.take_place().party.game for _ in range(8)]
    assert [room for room, game in enumerate(games) if game == "triple_scorpion"] == [1, 5]


@pytest.mark.parametrize(
    ("settings", "games"),
    [
        ({"scoring": "streak"}, {"tri_peaks"}),
        ({"options": {"piles": 13}}, {"triple_scorpion"}),
        ({"undo": True}, {"tri_peaks", "triple_scorpion"}),
        ({"misspelt": True}, {"tri_peaks", "triple_scorpion"}),
    ],
)
def test_settings_leave_out_the_games_that_cannot_have_them(settings, games):
    assert set(games_with(settings, {"tri_peaks": 3, "triple_scorpion": 1})) == games


def test_rooms_share_out_any_games_by_weight():
    parties = Parties(1, 0, {"tri_peaks": 3, "triple_scorpion": 2, "golf": 1})
    games = Counter(parties.take_place().party.game for _ in range(6))
    assert games == {"tri_peaks": 3, "triple_scorpion": 2, "golf": 1}
