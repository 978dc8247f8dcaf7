"""What moves a rating, and what can't."""

from random import Random

from loadtest.rating_figures import recovered_order
from tripeaks_server.domain import pool
from tripeaks_server.domain.pool import Pooled
from tripeaks_server.domain.race import PoolDeal
from tripeaks_server.domain.ratings import PROVISIONAL_RACES, Entrant, Skill, rated

PROVEN = Skill(25, 4, PROVISIONAL_RACES)


def change(own, *rivals):
    return rated(own, rivals).rating - own.skill.rating


def test_a_better_place_never_earns_less_even_with_a_tie():
    field = [Entrant(PROVEN, place) for place in (1, 1, 3, 4)]
    changes = [change(own, *field[:at], *field[at + 1 :]) for at, own in enumerate(field)]
    assert changes[0] == changes[1] > 0 > changes[2] > changes[3]


def test_fresh_guests_and_racers_who_never_moved_earn_nothing_but_can_cost():
    assert change(Entrant(PROVEN, 1), *[Entrant(Skill(), 2)] * 3) == 0
    assert change(Entrant(PROVEN, 1), Entrant(PROVEN, 2, has_moved=False)) == 0
    assert change(Entrant(PROVEN, 2), Entrant(Skill(), 1)) < 0


def test_beating_provisional_ghosts_earns_no_more_than_the_bot_that_they_displaced():
    winner, ghosts = Entrant(PROVEN, 1), [Entrant(Skill(), 2)] * 3
    gain = rated(winner, ghosts, bot_beaten=PROVEN).rating - PROVEN.rating
    assert 0 < gain == change(winner, Entrant(PROVEN, 2))
    assert rated(Entrant(PROVEN, 4), ghosts, bot_beaten=PROVEN).rating < PROVEN.rating


def test_a_run_that_is_too_fast_earns_nothing_and_costs_its_rivals_nothing():
    cheat = Entrant(PROVEN, 1, too_fast=True)
    assert change(cheat, Entrant(PROVEN, 2)) == 0
    assert change(Entrant(PROVEN, 2), cheat) == 0


def test_thirty_races_recover_the_order_of_two_hundred_players():
    assert recovered_order(seed=1, players=200, races=30) >= 0.9


def test_the_pool_prefers_runs_skips_what_was_seen_and_keeps_to_its_bound():
    deals = [Pooled(PoolDeal(str(at), opens_at=at), runs=at % 3) for at in range(pool.MOST_DEALS)]
    few = deals[:3]
    assert pool.choose(few, [{}], "room", Random(1)).id == "2"
    assert pool.choose(few, [{}, {"2": "earlier"}], "room", Random(1)).id == "1"
    assert pool.choose(few, [{"0": "room"}], "room", Random(1)).id == "0"
    assert pool.choose(few[:1], [{"0": "earlier"}], "room", Random(1)) is None
    assert (pool.to_make_room(deals[1:]), pool.to_make_room(deals)) == ([], [deals[0].deal])
