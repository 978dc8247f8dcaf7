"""Golf in each way of playing. No page outside `games/` has code of its own for it."""

import re

import pytest
from playwright.async_api import expect

from tests.browser.audit import Audit
from tests.support.browser import PHONE
from tests.support.quick import GATHERING_S, PATIENT, winning_line
from tests.support.servers import Gateway
from tests.support.time_travel import fast_forward

pytestmark = pytest.mark.asyncio(loop_scope="session")

CARDS, COLUMNS, DRAWS = 35, 7, 16
HUMAN_PACE_S = 15
"""A run that starts this late is not too fast, however quickly its moves come."""


@pytest.fixture(scope="module")
def server(redis):
    with Gateway("--redis-url", redis.url, *PATIENT) as gateway:
        yield gateway


async def choose_golf(visitor, server, way):
    await visitor.page.goto(server.url)
    await visitor.press("Golf")
    await visitor.press(way)


async def test_a_loss_in_a_room_is_explained_replayed_and_raced_again(visit, server, table):
    ann = await visit(PHONE)
    await choose_golf(ann, server, "Race a friend")
    await ann.reaches("Lobby")
    await ann.configure(table, deal={"kind": "seed", "seed": "golf 1"}, countdown_s=0)
    await ann.page.get_by_text("All settings").click()
    await ann.press(ann.find("switch", "King and Ace are neighbours"))
    await ann.sees("Golf. King and Ace are neighbours.")
    await ann.press("Start now")
    assert len(await ann.read_board()) == COLUMNS
    with Audit(ann) as audit:
        await audit.screen("Golf")
    race = (await table.stranger().get(f"/v1/rooms/{ann.code}"))["race"]["id"]
    await ann.play_unseen(table, race, [{"kind": "draw"}] * (DRAWS - 1))
    await expect(ann.stock).to_have_accessible_name("Draw (1 left)")
    await ann.resign()

    await ann.sees(re.compile(r"Move \d+ lost it: the .\w+[♣♦♥♠]. kept"), "You drew", "is 48 moves")
    await expect(ann.find("textbox", "Link to this seed")).to_have_value(
        f"{server.url}/seed/golf?seed=golf%201&wrap=1"
    )
    await ann.press(ann.find("link", "Play the best line"))
    await expect(ann.page.locator(".run", has_text="The solver")).to_contain_text("Move 2")
    await ann.press("Race this deal")
    await ann.sees("Golf. King and Ace are neighbours.", "The host chose this deal")


async def test_a_quick_race_is_won_rated_and_recorded(visit, server, table, redis):
    ann = await visit()
    await choose_golf(ann, server, "Quick race")
    await ann.sees("Tap a column's last card")
    watcher = await table.stranger().watch(ann.code)
    await fast_forward(redis, watcher, GATHERING_S)
    await fast_forward(redis, watcher, HUMAN_PACE_S)
    await ann.read_board()
    await ann.play_unseen(table, watcher.race, winning_line(redis, watcher.race))
    await ann.sees("You win!", "Provisional: 1 of 10 races")
    await ann.press(ann.find("link", "Leaderboard"))
    await expect(ann.button("Golf")).to_have_attribute("aria-pressed", "true")
    await ann.page.goto(f"{server.url}/me")
    await expect(ann.find("region", "History")).to_contain_text("Golf · Quick race · 1st of 4")


async def test_a_challenge_is_set_and_the_daily_is_shared(visit, server):
    ann = await visit(PHONE)
    await choose_golf(ann, server, "Challenge a friend")
    await ann.read_board()
    await ann.press(ann.stock)
    await expect(ann.stock).to_have_accessible_name(f"Draw ({DRAWS - 1} left)")
    await ann.resign()
    await ann.reaches("Your Golf challenge")
    await ann.sees(f"{CARDS} left", "Your run")

    await choose_golf(ann, server, "Daily deal")
    await ann.press("Start")
    await ann.read_board()
    await ann.resign()
    await expect(ann.find("textbox", "Your result")).to_have_value(
        re.compile(rf"^Golf daily, [\d-]+\n⬜{{10}}\nResigned · {CARDS} left\n.*\n.*/daily/golf$")
    )
