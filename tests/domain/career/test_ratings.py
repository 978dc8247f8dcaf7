"""What moves a rating, and what can't."""

import json
from functools import partial
from statistics import fmean

import pytest

from loadtest.figures.bot_ratings import measured
from tests.support.rated_races import (
    like,
    newcomers,
    owner_of_guests,
    recovered_order,
    resigning_after,
)
from tripeaks_protocol.rooms import Result
from tripeaks_protocol.standings import merit_of
from tripeaks_server.domain.career.finished import Finished, Finisher
from tripeaks_server.domain.career.ratings import Skill, after_race
from tripeaks_server.domain.quick import gathering
from tripeaks_server.domain.race.race import QuickLineup
from tripeaks_server.games.catalog import GAMES
from tripeaks_server.store.ledger.careers import FINISHED

NEWCOMER = Skill()


def result(left, at_ms, **more):
    fields = {"cards_left": left, "score": -left, "elapsed_ms": at_ms, "reached_ms": at_ms}
    return Result(player="ann", place=1, status="resigned", **fields, **more)


def change(own, *bots_steps, cut_off_ms=300_000, before=NEWCOMER):
    """Ann's, against a casual bot with no place, which has each (cards left, time) in turn."""
    merits = tuple(merit_of(result(*step)) for step in [(28, 0), *bots_steps])
    finished = Finished(
        *("race", 0, gathering.setup_for("tri_peaks").settings, False, None, 4, True),
        finishers={"ann": Finisher(own, merit_of(own), bot=False, undid=False)},
        quick=QuickLineup(unplaced_bots={"casual": merits}),
        cut_off_ms=cut_off_ms,
    )
    return after_race(finished, "ann", before)[1]


def test_a_tie_with_a_bot_that_got_nowhere_earns_nothing():
    assert change(result(28, 0)).after < 1000


def test_a_bot_with_no_place_gets_no_more_time_than_the_racers_had():
    run, bots_steps = result(10, 60_000), [(12, 60_000), (0, 110_000)]
    assert change(run, *bots_steps).after < 1000 < change(run, *bots_steps, cut_off_ms=70_000).after


def test_a_rating_that_stays_says_why():
    assert change(result(0, 900, too_fast=True), (5, 9000)).stayed == "too_fast"
    assert change(result(9, 900, too_fast=True), (5, 9000)).after < 1000
    assert change(result(0, 9000), (5, 9000), before=Skill(70, 2, 50)).stayed == "as_expected"
    assert change(result(0, 9000), (5, 9000)).stayed is None


@pytest.mark.parametrize(("bots", "has_risen"), [({"bot": "casual"}, True), ({}, False)])
def test_a_race_that_format_2_left_uncounted_is_rated_by_the_bots_that_were_in_it(bots, has_risen):
    own, settings = result(0, 9000), gathering.setup_for("tri_peaks").settings
    finisher = {"result": own.model_dump(), "merit": 9000, "bot": False, "undid": False}
    stored = {
        "race": "race",
        "ended_at": 0,
        "settings": settings.model_dump(mode="json"),
        "hinted": False,
        "challenge": None,
        "racers": 4,
        "someone_lost": True,
        "finishers": {"ann": finisher | {"has_moved": True}},
        "quick": {"bots": bots, "yardstick": {"strength": "skilled", "merit": 1}},
        "stand_ins": [result(5, 9000).model_dump() | {"player": "bot"}],
    }
    skill, _ = after_race(FINISHED.read(json.dumps(stored)), "ann", NEWCOMER)
    assert (skill.races, skill.rating > 1000) == (1, has_risen)


def test_thirty_two_guests_who_lose_on_purpose_earn_their_owner_nothing():
    idler, player = partial(resigning_after, 2), like("skilled")
    assert owner_of_guests(1, idler) == owner_of_guests(1, idler, guests=0) < 1000
    assert owner_of_guests(1, player) == owner_of_guests(1, player, guests=0) > 1000


def test_twelve_newcomers_who_race_each_other_come_near_their_strengths():
    assert min(newcomers(seed=1, races=1)["expert"]) > 1000
    for bot, ratings in newcomers(seed=1, races=10).items():
        assert fmean(ratings) == pytest.approx(GAMES["tri_peaks"].bots[bot].rating, abs=100)


def test_thirty_races_recover_the_order_of_two_hundred_players():
    assert recovered_order(seed=1, players=200, races=30) >= 0.9


@pytest.mark.parametrize("game", GAMES)
def test_the_bots_are_as_strong_as_their_ratings_say(game):
    """If this fails after a change to a bot, run `python -m loadtest.figures.bot_ratings`."""
    # So few deals give only a rough measure.
    stated = {strength: bot.rating for strength, bot in GAMES[game].bots.items()}
    assert measured(game, deals=100) == pytest.approx(stated, abs=120)
