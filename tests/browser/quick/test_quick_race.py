"""Quick races and ratings, from one press on Home."""

import re

import pytest
from playwright.async_api import expect

from tests.browser.audit import Audit
from tests.support.browser import LAPTOP, PHONE
from tests.support.quick import GATHERING_S, HUMAN_PACE_S, PATIENT, ask, rig_the_draw, winning_line
from tests.support.servers import Gateway, Redis
from tests.support.time_travel import fast_forward, skip_ahead
from tripeaks_server.store import keys

pytestmark = pytest.mark.asyncio(loop_scope="session")

MAIN_RULE = "Tap a card one higher or lower"
HELD_S = 300
"""Going this far back in time keeps a room gathering for as long as a slow browser needs."""


@pytest.fixture(scope="module")
def redis(tmp_path_factory):
    """Of their own, so that the pool holds no other test's runs."""
    with Redis(tmp_path_factory.mktemp("redis")) as redis:
        yield redis


@pytest.fixture(scope="module")
def server(redis):
    with Gateway("--redis-url", redis.url, *PATIENT) as gateway:
        yield gateway


@pytest.fixture(autouse=True)
def _empty_pool(redis):
    for pattern in ("pool:*", "gathering:*"):
        for key in redis.client.keys(keys.ledger(pattern)):
            redis.client.delete(key)


async def as_in_the_browser(visitor, table):
    person = table.stranger()
    person.token = await visitor.stored("token")
    return person


async def start_race(visitor, table, redis):
    """Skips the waits. Returns a socket that watches the race."""
    await visitor.reaches("Finding racers")
    watcher = await table.stranger().watch(visitor.code)
    await fast_forward(redis, watcher, GATHERING_S + HELD_S)
    countdown_s = watcher.room["settings"]["countdown_s"]
    await fast_forward(redis, watcher, countdown_s + HUMAN_PACE_S)
    return watcher


async def rating_shown(visitor, table):
    """Checks the results' rating against the server's, and returns how far it moved."""
    person = await as_in_the_browser(visitor, table)
    [change] = (await person.get("/v1/players/me/ratings/tri_peaks"))["changes"]
    moved = change["after"] - 1000
    await visitor.sees(f"{change['after']} {moved:+}".replace("-", "\N{MINUS SIGN}"))
    await visitor.sees("Provisional: 1 of 10 races")
    return moved


async def test_a_lone_visitor_races_bots_and_a_later_one_races_her_ghost(
    visit, server, table, redis
):
    ann, bob = await visit(), await visit(PHONE)
    await ann.page.goto(server.url)
    await ann.find("textbox", "Your name").fill("Ann")
    await ann.press("Quick race")
    await ann.sees(MAIN_RULE, "Starting in")
    first = await start_race(ann, table, redis)
    await expect(
        ann.find("listitem").filter(has=ann.page.get_by_text(re.compile("^Bot")))
    ).to_have_count(3)
    first_deal = await ann.read_board()
    other_device = await (await as_in_the_browser(ann, table)).join(ann.code)
    await other_device.move(*winning_line(redis, first.race))
    await ann.reaches("You win!")
    won = await rating_shown(ann, table)
    assert won > 0
    await ann.sees("Your run is kept", "The replay opens", "you beat: Casual Bot (1000), Skilled")
    rig_the_draw(redis)

    await bob.page.goto(server.url)
    await bob.press("Quick race")
    second = await start_race(bob, table, redis)
    assert await bob.read_board() == first_deal
    await expect(bob.page.locator(".standings .ghost")).to_contain_text(["Ann"])
    await bob.sees(MAIN_RULE)
    # Drawing the whole stock loses any deal.
    for n in range(1, 24):
        await bob.page.keyboard.press("d")
        await expect(bob.announcements).to_contain_text(
            re.compile(rf" {23 - n} draws? left|No moves")
        )
    if "No moves" not in await bob.announcements.inner_text():
        await bob.resign()
    with Audit(bob) as audit:
        await expect(bob.find("figure", re.compile("^The board before move"))).to_be_visible()
        await bob.sees("You came 4th of 4", re.compile(r"Move \d+ lost it"), "You drew")
        assert await rating_shown(bob, table) < 0
        await expect(bob.find("list", "Podium").get_by_role("listitem").first).to_contain_text(
            "AnnGhost"
        )
        await expect(bob.find("textbox")).to_have_count(0)
        await audit.screen(re.compile("Ann.*'s ghost wins!"))
        await bob.press("Race again")
        await bob.reaches("Finding racers")
        await fast_forward(redis, await table.stranger().watch(bob.code), -HELD_S)
        await bob.sees(re.compile(r"Your rating is \d+ \(.\d+ in your last finished race"))
        await audit.screen("Finding racers")
    await bob.press("Cancel")
    await bob.reaches("Same cards.")

    # News that was never on the screen is still news after a reload.
    await ann.page.set_viewport_size({"width": 390, "height": 400})
    await ann.press(ann.find("link", "Home"))
    news = ann.page.get_by_text("Your ghost came 1st of 4")
    await expect(news).to_be_visible()
    await expect(news).not_to_be_in_viewport()
    await ann.page.reload()
    await expect(news).to_be_visible()
    await ann.page.set_viewport_size(LAPTOP["viewport"])
    await news.scroll_into_view_if_needed()
    await ann.page.wait_for_function("() => !/outingsTold[^,]* 0/.test(localStorage.tripeaks)")
    await ann.press(ann.find("link", "See how it did"))
    with Audit(ann) as audit:
        curve = f"Rating over 1 race: from 1000 to {1000 + won},"
        await expect(ann.find("img", re.compile(curve))).to_be_visible()
        await ann.sees("It beat the player who met it", "Quick race · 1st of 4", "Replay opens")
        await audit.screen("Your page")
        await ann.press(ann.find("link", "Tri Peaks leaderboard"))
        await ann.sees("Nobody is listed yet", str(1000 + won))
        await audit.screen("Ratings")

    ann.excuse("status of 403")
    await ann.page.goto(f"{server.url}/replay/{first.race}")
    await ann.sees("Until then, others may be dealt these cards.")
    # The deal opens, as it does when its time in the pool is up.
    skip_ahead(redis, second.code, second.race, 30 * 24 * 3600)
    await ann.page.goto(f"{server.url}/replay/{second.race}")
    await ann.sees("Ghost · Move 0", "Bot · Move 0", re.compile(r"^Raced .*\d{4}"))


async def test_a_page_that_was_closed_before_the_deal_costs_nothing_and_says_so(
    visit, server, table, redis
):
    dee = await visit(PHONE)
    await dee.page.goto(server.url)
    await dee.press("Quick race")
    await dee.reaches("Finding racers")
    watcher, address = await table.stranger().watch(dee.code), dee.page.url
    await dee.page.goto("about:blank")
    await watcher.until(lambda socket: not socket.room["players"][0]["connected"])
    for seconds in (GATHERING_S, 3, 300):
        await fast_forward(redis, watcher, seconds)
    await watcher.results()
    await dee.page.goto(address)
    await dee.sees("1000 ±0", "You were away when the cards were dealt")

    await dee.press("Race again")
    await start_race(dee, table, redis)
    await dee.read_board()
    await dee.resign()
    await dee.sees("The race before: ±0")


async def test_strangers_go_back_watch_and_are_not_kept_waiting(visit, server, table, redis):
    rival = await table.person("Rival")
    rival = await rival.join((await ask(rival))["code"])
    await fast_forward(redis, rival, -HELD_S)
    cat = await visit()
    await cat.page.goto(f"{server.url}/r/{rival.code}")
    await cat.sees("You are watching")
    await cat.press("Quick race")
    await expect(cat.button("Cancel")).to_be_visible()
    await rival.until(lambda socket: len(socket.room["players"]) == 2)
    await cat.press(cat.find("link", "Tri Peaks Challenge"))
    await rival.until(lambda socket: len(socket.room["players"]) == 1)

    await cat.press("Quick race")
    await start_race(cat, table, redis)
    await cat.read_board()
    await rival.until(lambda socket: socket.board)
    await rival.resign()
    await fast_forward(redis, rival, 60)
    await cat.sees("had not moved for 60 sec", "if it gets at least halfway")

    cat.excuse("status of 404")
    await cat.page.goto(f"{server.url}/r/BCDFGH?quick=triple_scorpion")
    await cat.reaches("That quick race is over")
    await cat.press("Quick race")
    await cat.sees("Triple Scorpion · Starting in")
