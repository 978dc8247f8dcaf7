"""Watching the others' boards once your own run is over."""

import pytest
from playwright.async_api import expect

from tests.browser.audit import Audit
from tests.support.browser import CLIMB, FIRST_WASTE, PHONE
from tests.support.decks import LADDER_DEAL, LADDER_WIN
from tests.support.table import start

pytestmark = pytest.mark.asyncio(loop_scope="session")


async def watches(visitor, name, waste):
    board = visitor.page.locator(".live-boards")
    await expect(board.locator(".name")).to_have_text([name])
    await expect(board.get_by_role("img", name=f"Waste: {waste}")).to_be_visible()


async def test_a_finisher_follows_the_leader_and_then_whom_they_choose(visit, server, table):
    a, b, c = await table.room(3, deal=LADDER_DEAL)
    bob = await visit(PHONE)
    await bob.join(f"{server.url}/r/{a.code}")
    await start(a, b, c)
    await b.move(*LADDER_WIN[:3])
    await c.move(*LADDER_WIN[:2])
    await bob.play(CLIMB[0])
    await expect(bob.find("radio")).to_have_count(0)
    await bob.resign()
    await watches(bob, "Player B", CLIMB[2])
    await b.move(LADDER_WIN[3])
    await watches(bob, "Player B", CLIMB[3])
    with Audit(bob) as audit:
        await audit.screen("You resigned")
    await b.resign()
    await watches(bob, "Player C", CLIMB[1])

    await bob.press(bob.find("radio", "Watch \u2068Player A\u2069"))
    await watches(bob, "Player A", FIRST_WASTE)
    # The keyboard keeps its place while the rows change theirs.
    await a.move(*LADDER_WIN[:5])
    await expect(bob.find("radio").first).to_have_accessible_name("Watch \u2068Player A\u2069")
    await bob.page.keyboard.press("ArrowDown")
    await watches(bob, "Player B", CLIMB[3])
    await bob.press(bob.find("radio", "Your board"))
    await watches(bob, "Bob", CLIMB[0])

    await bob.page.reload()
    await watches(bob, "Player A", CLIMB[4])


@pytest.mark.parametrize("game", ["golf", "triple_scorpion"])
async def test_the_other_games_are_watched_live(visit, server, table, game):
    [rival] = await table.room(1, game=game, deal={"kind": "seed", "seed": "1"})
    bob = await visit()
    await bob.join(f"{server.url}/r/{rival.code}")
    await start(rival)
    await bob.resign()
    faces = bob.page.locator(".live-boards .card:has(.face)")
    await expect(faces.first).to_be_visible()
    await rival.move(rival.board["legal"][0])
    await expect(bob.page.locator(".live-boards")).to_contain_text("Move 1")
