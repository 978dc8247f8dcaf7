"""Winnable deals as they are served, and the analysis of finished races."""

import asyncio
import json

import pytest

from tests.support.decks import DRAW, LADDER_DEAL, LADDER_WIN, UNDO
from tests.support.dumps import stored_race_doc
from tests.support.servers import STOCKING, wait_for
from tests.support.table import Table, start
from tripeaks_protocol.replays import Replay
from tripeaks_protocol.settings import Settings
from tripeaks_server.domain.race import audit
from tripeaks_server.domain.race.board import Board
from tripeaks_server.games.notation import read_move

# Enough to be dealt both built deals and found ones. `tests/games` tries many more.
VARIANTS = [
    *(("triple_scorpion", {"piles": piles}, 2) for piles in (13, 14)),
    *(
        ("tri_peaks", {"extra_row": extra_row, "alternate_colors": alternate}, 30)
        for extra_row in (False, True)
        for alternate in (False, True)
    ),
]
# An easy Triple Scorpion deal is served in the same way, but takes ten times as long to find.
DEALS = {"tri_peaks": None, "triple_scorpion": {"kind": "winnable", "difficulty": "hard"}}


def stored_deal(redis, race):
    return stored_race_doc(redis.client, race)["deal"]


@pytest.fixture
async def cold_table(launch, own_redis):
    """A new server, whose search for deals ends with the test."""
    flags = ("--redis-url", own_redis.url, "--no-rate-limits")
    async with Table(launch(*flags, env=STOCKING)) as table:
        yield table


async def test_every_served_deal_is_won_by_its_stored_line_and_none_repeats(cold_table, own_redis):
    decks = set()
    for game, options, count in VARIANTS:
        settings = {"game": game, "options": options, "deal": DEALS[game], "countdown_s": 60}
        [ann] = await cold_table.room(1, **settings)
        assert ann.room["settings"]["deal"]["kind"] == "winnable"
        for _ in range(count):
            await ann.do("start")
            deal = stored_deal(own_redis, ann.race)
            await ann.do("end_race", race=ann.race)
            board = Board.dealt(Settings(game=game, options=options), tuple(deal["deck"]))
            for move in deal["line"]:
                board = board.after(read_move(move))
            assert board.status == "won"
            decks.add(tuple(deal["deck"]))
            ann.answers.clear()
    assert len(decks) == sum(count for _, _, count in VARIANTS)


async def test_deals_come_from_a_stock_that_is_refilled(cold_table, own_redis):
    [ann] = await cold_table.room(1, deal={"kind": "winnable", "difficulty": "hard"})

    def shelf():
        return [
            deal
            for key in own_redis.client.keys("*stock*:hard")
            for deal in own_redis.client.lrange(key, 0, -1)
        ]

    await asyncio.to_thread(wait_for, lambda: len(shelf()) >= 2, "a stock", 90)
    first, *_ = stocked = shelf()
    await start(ann)
    assert stored_deal(own_redis, ann.race) == json.loads(first)
    assert first not in shelf()
    await asyncio.to_thread(wait_for, lambda: set(shelf()) - set(stocked), "a refill", 90)


async def test_a_triple_scorpion_race_is_won_through_two_gateways(cold_table, own_redis, launch):
    other = launch("--redis-url", own_redis.url, "--no-rate-limits")
    ann, bob = await cold_table.race(game="triple_scorpion", deal=DEALS["triple_scorpion"])
    assert (len(ann.board["piles"]), ann.room["settings"]["time_limit_s"]) == (14, 1800)
    bob = await bob.person.join(bob.code, via=other)
    line = [read_move(move).model_dump() for move in stored_deal(own_redis, ann.race)["line"]]
    await asyncio.gather(ann.move(*line), bob.move(*line))
    assert await ann.results() == await bob.results()
    replay = await ann.replay()
    assert [(r["status"], r["score"]) for r in replay["results"]] == [("won", 0)] * 2
    assert audit.faults(Replay.model_validate(replay)) == []
    analysis = await bob.person.get(f"/v1/races/{ann.race}/analysis")
    assert (analysis["winnable"], analysis["par"], analysis["runs"]) == (True, None, [])


async def test_the_analysis_names_the_move_that_lost_each_run(table):
    # This seed's deal can be won, but not after all the stock has been drawn.
    ann, bob, cy = await table.race(3, deal={"kind": "seed", "seed": "won 6"}, undo=True)
    path = f"/v1/races/{ann.race}/analysis"
    await ann.move(*[DRAW] * 23)
    await bob.move(DRAW, UNDO, *[DRAW] * 23)
    assert (await ann.person.get(path, expect=409))["code"] == "race_not_over"
    await ann.do("end_race", race=ann.race)

    analysis = await table.stranger().get(path)
    slip, after_undo, untouched = analysis["runs"]
    assert "could not see" in analysis["note"]
    assert (analysis["winnable"], analysis["most_cards"]) == (True, 28)
    assert (slip["better_move"]["kind"], untouched["lost_at"]) == ("play", None)
    assert slip["better_card"] == (await ann.replay())["deck"][slip["better_move"]["slot"]]
    assert after_undo["lost_at"] == slip["lost_at"] + 2

    await start(ann, bob, cy)
    assert (await ann.move(*analysis["line"]))["status"] == "won"
    assert ann.board["n"] == analysis["par"]
    await bob.move(*[DRAW] * (slip["lost_at"] - 1), slip["better_move"])
    await ann.do("end_race", race=ann.race)
    again = await ann.person.get(f"/v1/races/{ann.race}/analysis")
    assert [run["lost_at"] for run in again["runs"]] == [None] * 3


async def test_par_is_the_fewest_moves(table):
    [ann] = await table.race(1, deal=LADDER_DEAL)
    await ann.move(*LADDER_WIN)
    assert (await ann.person.get(f"/v1/races/{ann.race}/analysis"))["par"] == 28


async def test_a_game_refuses_a_scoring_that_it_lacks(table):
    ann, wrong = await table.person(), {"game": "triple_scorpion", "scoring": "streak"}
    assert "Triple Scorpion has" in (await ann.call("POST", "/v1/rooms", wrong, 422))["detail"]


async def test_triple_scorpion_is_easy_unless_another_difficulty_is_asked_for(table):
    [ann] = await table.room(1, game="triple_scorpion", deal=None)
    assert ann.room["settings"]["deal"]["kind"] == "winnable"
    for asked in (None, "medium", "hard", "any"):
        deal = {"kind": "winnable", "difficulty": asked}
        [ann] = await table.race(1, game="triple_scorpion", deal=deal)
        assert ann.room["settings"]["deal"]["difficulty"] == (asked or "easy")


async def test_a_deal_raced_again_under_other_options_is_not_given_its_old_line(table):
    [ann] = await table.race(1, deal={"kind": "winnable"})
    await ann.resign()
    await ann.results()
    await ann.do("configure", settings={"options": {"alternate_colors": True, "extra_row": True}})
    first = ann.race
    await ann.do("start", same_deal=True)
    await ann.until(lambda s: s.board["race"] != first)
    await ann.resign()
    await ann.results()
    analysis = await ann.person.get(f"/v1/races/{ann.race}/analysis")
    # Hardly any deal can be won with both options, and then the line is the solver's own.
    assert analysis["winnable"] == (analysis["line"] is not None) == (analysis["par"] is not None)
