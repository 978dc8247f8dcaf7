"""What the web app shows of a race agrees with its result."""

import re

import pytest
from playwright.async_api import expect

from tests.support import challenges
from tests.support.browser import CLIMB, FIRST_WASTE
from tests.support.challenges import finish
from tests.support.decks import DRAW, LADDER_DEAL, LADDER_WIN
from tests.support.table import start
from tests.support.time_travel import fast_forward

pytestmark = pytest.mark.asyncio(loop_scope="session")


async def places_shown(visitor, places):
    rows = visitor.find("list", "Standings").get_by_role("listitem")
    await expect(rows.locator(".name")).to_have_text(list(places))
    await expect(rows.locator(".place")).to_have_text([str(place) for place in places.values()])


async def test_live_places_are_the_final_ones_and_the_time_shown_is_the_one_that_decided(
    visit, race, redis
):
    bob = await visit()
    rival = await race(bob)
    await places_shown(bob, {"Player A": 1, "Bob": 1})
    await bob.play(CLIMB[0])
    await rival.until(lambda s: any(each["n"] for each in s.progress.values()))
    await fast_forward(redis, rival, 10)
    await rival.move(LADDER_WIN[0])
    await fast_forward(redis, rival, 20)
    await bob.press(bob.stock)
    await expect(bob.stock).to_have_accessible_name("Draw (22 left)")
    await places_shown(bob, {"Bob": 1, "Player A": 2})
    await bob.page.reload()
    await places_shown(bob, {"Bob": 1, "Player A": 2})

    await rival.resign()
    await bob.resign()
    await bob.reaches("You win!")
    times = await bob.find("cell", re.compile(r"^\d:\d\d\.\d\d$")).all_inner_texts()
    assert (len(times), times) == (2, sorted(times))
    await expect(bob.find("list", "Podium")).to_contain_text(times[0])


async def test_streak_scoring_from_the_lobby_charges_nothing_for_a_draw(visit, server, table):
    ann = await visit()
    await ann.host(server.url)
    await ann.configure(table, deal=LADDER_DEAL, countdown_s=0)
    await ann.page.get_by_text("All settings").click()
    await ann.find("combobox", "The winner has").select_option("streak")
    await ann.sees("A win earns 5 for each draw left")
    await ann.press("Start now")
    await ann.play(*CLIMB[:2], ann.stock)
    await ann.resign()
    await expect(ann.find("cell", "3 pts")).to_be_visible()


async def test_somebody_who_reads_the_replay_is_waited_for_and_called_to_the_next_race(visit, race):
    bob = await visit()
    rival = await race(bob, series={"kind": "first_to", "wins": 3})
    await rival.do("end_race", race=rival.race, call_off=True)
    await bob.sees("Called off", "sets no record and counts in no series")
    await bob.press(bob.find("link", "Watch the replay"))
    await rival.do("ready")
    await bob.sees("1 ready for the next race")
    await start(rival)
    await expect(bob.button("Resign")).to_be_visible()
    await bob.shows(FIRST_WASTE, 28)


async def test_a_host_removes_somebody_who_has_left_and_lets_them_back(visit, server, table):
    ann, eve = await visit(), await table.person("Eve")
    await ann.host(server.url)
    socket = await eve.join(ann.code)
    await socket.do("say", text="something foul")
    await ann.sees("something foul")
    await socket.do("leave")
    await ann.press("Remove Eve")
    await ann.press("Yes, remove them")
    await expect(ann.page.get_by_text("something foul")).to_have_count(0)
    assert await (await eve.knock(ann.code)).closed() == 4503

    await ann.page.reload()
    await ann.press("Let Eve back in")
    await expect(ann.button("Let Eve back in")).to_have_count(0)
    again = await eve.join(ann.code)
    await ann.press("Manage Eve")
    await ann.press("Free the seat")
    assert await again.closed() == 4500


async def test_history_and_the_replay_give_an_attempt_its_place_in_the_standings(
    visit, server, table
):
    ann, bob = await table.person("Ann"), await visit()
    challenge = await challenges.set_challenge(ann, deal=LADDER_DEAL)
    await finish(await challenges.begin(ann, challenge), LADDER_WIN[0], DRAW)
    await bob.page.goto(f"{server.url}/c/{challenge}")
    await bob.press("Start")
    await bob.resign()
    await bob.press(bob.find("link", "Watch your replay"))
    await bob.reaches("Replay")
    await bob.sees("2nd of 2")
    await bob.page.goto(f"{server.url}/me")
    await bob.sees("Challenge · 2nd of 2")
