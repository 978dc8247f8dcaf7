"""Results tell of the race as it was run, and their buttons are easy to reach and stay put."""

import asyncio
import re

import pytest
from playwright.async_api import expect

from tests.support import challenges
from tests.support.browser import CLIMB, LAPTOP, PHONE
from tests.support.decks import LADDER_DEAL, LADDER_WIN
from tests.support.table import start

pytestmark = pytest.mark.asyncio(loop_scope="session")


async def seated(visit, table, others, device=LAPTOP, **settings):
    """Bob, in a browser, and the sockets of the others in his room. The first is its host."""
    sockets = await table.room(others, deal=LADDER_DEAL, **settings)
    bob = await visit(device)
    await bob.join(f"{sockets[0].person.gateway.url}/r/{sockets[0].code}")
    return bob, sockets


async def test_a_head_start_is_told_and_no_progress_has_no_time(visit, table):
    bob, [host] = await seated(visit, table, 1)
    await host.do("head_start", player=host.id, seconds=20)
    await start(host)
    await host.move(LADDER_WIN[0])
    await host.do("end_race", race=host.race)
    await bob.sees(re.compile(r"Player A. had a head start of 20\ssec\."))
    await expect(bob.find("row").filter(has_text="Player A")).to_contain_text("20 sec head start")
    await expect(bob.find("row").last.get_by_role("cell")).to_have_text(["2", "28 left", "\u2013"])
    await bob.press(bob.page.locator("a[href^='/replay/']").first)
    await expect(bob.page.locator(".replay .run").first).to_contain_text("20 sec head start")


async def test_the_stakes_of_a_knockout_follow_a_tie(visit, table):
    bob, (a, b, c, d) = await seated(visit, table, 4, knockout=True)
    await start(a, b, c, d)
    await bob.sees("The last 2 of 5 go out, unless all tie")
    await expect(bob.page.locator("[data-line]")).to_have_count(0)
    await a.move(*LADDER_WIN[:2])
    await bob.sees("Tied: the last 4 of 5 go out")
    await expect(bob.page.locator("[data-line] .place")).to_have_text("2")
    await b.move(*LADDER_WIN[:2])
    await bob.play(CLIMB[0])
    await expect(bob.page.locator(".stakes")).to_have_text("The last 2 of 5 go out")


@pytest.mark.parametrize("device", [PHONE, {"viewport": {"width": 1280, "height": 1100}}])
async def test_late_parts_move_no_button_and_a_rematch_is_one_tab_away(visit, table, device):
    bob, [host] = await seated(visit, table, 1, device)
    may_answer = asyncio.Event()

    async def held(route):
        await may_answer.wait()
        await route.continue_()

    await bob.page.route(re.compile("/(replay|analysis)$"), held)
    await start(host)
    await host.move(LADDER_WIN[0])
    await host.do("end_race", race=host.race)
    await bob.sees("Asking the solver")
    buttons = await bob.page.locator("main .button:visible").element_handles()
    before = [await each.bounding_box() for each in buttons]
    may_answer.set()
    await bob.sees("The solver uses cards", "This deal")
    await expect(bob.find("textbox", "Deck")).to_be_attached()
    assert len(buttons) > 4
    assert [await each.bounding_box() for each in buttons] == before

    await host.do("add_bot")
    await host.do("ready", ready=True)
    await bob.sees("1 of 2 ready for a rematch")
    await bob.page.keyboard.press("Tab")
    await bob.page.keyboard.press("Enter")
    await expect(bob.button("Rematch")).to_be_focused()


async def test_a_lone_loser_s_chat_stays_put_as_the_verdict_arrives(visit, table):
    bob, [host] = await seated(visit, table, 1, PHONE)
    await host.do("leave")
    held = asyncio.Queue()
    await bob.page.route(re.compile("/analysis$"), held.put)
    await bob.press(bob.button(re.compile("^Start")))
    await bob.resign()
    await bob.sees("Asking the solver")
    box = bob.find("textbox", "Say something")
    before = await box.bounding_box()
    await (await held.get()).continue_()
    await bob.sees("The solver uses cards")
    assert await box.bounding_box() == before


async def test_the_chart_of_a_crowd_names_its_leaders_and_you(visit, table):
    bob, racers = await seated(visit, table, 10)
    await start(*racers)
    await asyncio.gather(*(racer.move(LADDER_WIN[0]) for racer in racers))
    await racers[0].do("end_race", race=racers[0].race)
    await expect(bob.page.locator(".chart .name")).to_have_count(9)
    await expect(bob.page.locator(".chart .name").last).to_have_text("Bob")


async def test_history_counts_the_rivals_in_a_challenge_whose_creator_has_gone(visit, table):
    ann, bob, cy, di = [await table.person(name) for name in ("Ann", "Bob", "Cy", "Di")]
    challenge = await challenges.set_challenge(ann, deal=LADDER_DEAL)
    for person, cards in (ann, 4), (cy, 3), (di, 2), (bob, 1):
        await challenges.attempt(person, challenge, LADDER_WIN[:cards])
    visitor = await visit()
    await visitor.become(bob, f"{bob.gateway.url}/me")
    await visitor.sees(re.compile("Against .Ann. and 2 others"))
    await ann.call("DELETE", "/v1/players/me")
    await visitor.page.reload()
    await visitor.sees(re.compile("Against .Cy. and 1 other"))


async def test_alternating_colours_are_explained_by_suit(visit, race):
    bob = await visit()
    await race(bob, options={"alternate_colors": True})
    await bob.press("How to play")
    await bob.sees("Hearts and diamonds count as red", "Red is ♥ ♦, and black is ♠ ♣.")


async def test_champions_stay_whatever_is_set_for_the_next_race(visit, table):
    rules = {"teams": 2, "series": {"kind": "first_to", "wins": 1}}
    bob, [host] = await seated(visit, table, 1, **rules)
    await start(host)
    await host.move(LADDER_WIN[0])
    await host.do("end_race", race=host.race)
    await bob.reaches("The Triangles are the champions!")
    await host.do("configure", settings={"teams": 3})
    await host.do("configure", settings={"knockout": True})
    wall = await bob.new_tab(f"{bob.page.url}/screen")
    await bob.page.reload()
    for visitor in (bob, wall):
        await visitor.reaches("The Triangles are the champions!")
        await visitor.reaches("Final standings")
        await expect(visitor.find("region", "Series")).to_contain_text("Circles")

    await host.do("configure", settings={"generated_names": True})
    await expect(bob.find("region", "Series")).to_contain_text(host.seat(host.id)["name"])
    await expect(bob.find("region", "Series")).not_to_contain_text("Bob")
    await start(host)
    assert (host.room["series"], host.room["ended_series"]) == (None, None)
