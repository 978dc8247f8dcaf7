"""Racing at different times, and more than once: challenge links, the daily deal and series."""

import re

import pytest
from playwright.async_api import expect

from tests.browser.audit import Audit
from tests.support.browser import CLIMB, FIRST_WASTE, PHONE
from tests.support.decks import LADDER_DEAL, LADDER_WIN
from tests.support.proxy import Proxy
from tests.support.table import start
from tests.support.time_travel import fast_forward

pytestmark = pytest.mark.asyncio(loop_scope="session")


def lines_of(visitor, panel):
    return visitor.find("region", panel).locator("tbody").get_by_role("row")


@pytest.fixture
def line(server):
    """Ask for it before `visit`, so that it outlasts the pages that use it."""
    with Proxy(server.url) as proxy:
        yield proxy


def stopwatch(ms):
    return f"{ms // 60_000}:{ms // 1000 % 60:02}.{ms // 10 % 100:02}"


async def set_challenge(person, **settings):
    asked = {"deal": LADDER_DEAL, "countdown_s": 0} | settings
    return (await person.call("POST", "/v1/challenges", asked, expect=201))["id"]


async def attempt(person, challenge, moves):
    room = await person.call("POST", f"/v1/challenges/{challenge}/attempts", expect=201)
    socket = await person.join(room["code"])
    await start(socket)
    if (await socket.move(*moves))["status"] == "playing":
        await socket.resign()
    await socket.results()
    return socket


async def test_a_friend_races_the_ghost_of_a_player_who_has_gone(visit, server):
    ann, bob = await visit(), await visit(PHONE)
    await ann.page.goto(server.url)
    await ann.find("textbox", "Your name").fill("Ann")
    await ann.press("Challenge a friend")
    deal = await ann.read_board()
    await expect(ann.button(re.compile("^Hint"))).to_have_count(0)
    await ann.resign()
    await ann.reaches("Your Tri Peaks challenge")
    link = await ann.find("textbox", "Challenge link").input_value()
    await ann.page.close()

    with Audit(bob) as audit:
        await bob.page.goto(link)
        await bob.sees("You get one attempt", "Replays open to those who clear the board")
        await audit.screen(re.compile("Ann.* challenges you"))
        await bob.find("textbox", "Your name").fill("Bob")
        await bob.press("Start")
        assert await bob.read_board() == deal
        await expect(bob.row("Ann")).to_contain_text("Ghost · Resigned")

        await bob.page.goto(link)
        await bob.press(bob.find("link", "Resume"))
        assert await bob.read_board() == deal
        await bob.resign()
        await bob.sees("1st of 2", "That was your one attempt")
        for name in ("Ann", "Bob"):
            await expect(lines_of(bob, "Standings").filter(has_text=name)).to_contain_text(
                "28 left"
            )
        await audit.screen("Tri Peaks challenge")

    await expect(bob.button("Start")).to_have_count(0)


async def test_a_loser_sees_their_own_slip_and_no_replay(visit, server, table):
    challenge = await set_challenge(
        await table.person("Ann"), deal={"kind": "seed", "seed": "won 6"}
    )
    bob = await visit(PHONE)
    await bob.page.goto(f"{server.url}/c/{challenge}")
    await bob.find("textbox", "Your name").fill("Bob")
    await bob.press("Start")
    await bob.read_board()
    for left in reversed(range(23)):
        await bob.page.keyboard.press("d")
        await expect(bob.announcements.locator("p").last).to_contain_text(f". {left} draw")
    await bob.resign()
    await bob.sees("lost it")
    await expect(bob.find("figure", re.compile("^The board before move"))).to_be_visible()
    await expect(bob.find("link", re.compile("replay"))).to_have_count(0)
    with Audit(bob) as audit:
        await audit.screen("Tri Peaks challenge")
    await bob.page.reload()
    await bob.sees("lost it", "Your board at the end")


async def test_clearing_the_board_opens_the_replays(visit, server, table):
    ann = await table.person("Ann")
    challenge = await set_challenge(ann)
    await attempt(ann, challenge, LADDER_WIN)
    await attempt(await table.person("Bob"), challenge, [])
    winner = await visit()
    await winner.become(ann, f"{server.url}/c/{challenge}")
    await winner.press(winner.find("link", "Watch the replay of \u2068Bob\u2069"))
    await winner.press(winner.find("link", "Back to the standings"))
    await winner.sees("1st of 2")
    await expect(winner.find("region", "Your run")).to_have_count(0)


async def test_its_creator_closes_a_challenge_early_and_its_replays_open(visit, server, table):
    ann, bob = await table.person("Ann"), await table.person("Bob")
    challenge = await set_challenge(ann)
    creator, friend = await visit(PHONE), await visit()
    for visitor, person in (creator, ann), (friend, bob):
        await attempt(person, challenge, [])
        await visitor.become(person, f"{server.url}/c/{challenge}")
        await visitor.sees("Your board at the end")
    await expect(friend.button("Close it now")).to_have_count(0)

    await creator.press("Close it now")
    await creator.sees("it can't be opened again")
    await creator.press("Yes, close it")
    await expect(creator.find("link", "Watch your replay")).to_be_visible()
    await expect(creator.button("Close it now")).to_have_count(0)
    await friend.comes_back()
    await expect(friend.find("link", "Watch the replay of \u2068Ann\u2069")).to_be_visible()
    await expect(friend.find("region", "Your run")).to_have_count(0)


async def test_standings_give_the_time_that_counts_and_its_credit(line, visit, table):
    challenge = await set_challenge(await table.person("Ann"))
    bob = await visit(PHONE)
    await bob.page.goto(f"{line.url}/c/{challenge}")
    line.delay(0.1)
    line.spared = b"GET /static/"
    await bob.press("Start")
    await bob.shows(FIRST_WASTE, 28)
    await bob.play(*CLIMB)
    await bob.sees("Time lost to lag is given back", "Lag credit gives back the time")

    [own] = (await table.stranger().get(f"/v1/challenges/{challenge}"))["standings"]
    counted = stopwatch(own["reached_ms"] - own["credit_ms"])
    await expect(lines_of(bob, "Standings")).to_contain_text(
        [counted, f"{stopwatch(own['reached_ms'])} on the clock, less"]
    )
    await expect(bob.page.locator(".own-result strong")).to_have_text(counted)


async def test_the_daily_deal_gives_a_streak_and_a_result_that_spoils_nothing(visit, server):
    ann = await visit(PHONE)
    await ann.page.goto(server.url)
    await ann.find("textbox", "Your name").fill("Dailyann")
    await ann.press("Daily deal")
    await ann.press("Start")
    await ann.read_board()
    await ann.resign()

    await ann.sees("1-day streak", "Your board at the end", "Replays open when the day is over")
    await expect(lines_of(ann, "Standings").filter(has_text="Dailyann")).to_be_visible()
    await expect(ann.find("link", re.compile("replay"))).to_have_count(0)
    await expect(ann.find("textbox", "Your result")).to_have_value(
        re.compile(
            r"^Tri Peaks daily, [\d-]{10}\n⬜{10}\nResigned · 28 left\n"
            rf"\w+ of \d+ · 🔥 1-day streak\n{re.escape(server.url)}/daily/tri_peaks$"
        )
    )
    with Audit(ann) as audit:
        await audit.screen("The daily Tri Peaks deal")


async def test_a_later_daily_attempt_from_one_address_is_marked(visit, server, table):
    first = await table.person("Scout")
    await attempt(first, (await first.get("/v1/daily/tri_peaks"))["id"], [])
    ann = await visit(PHONE)
    await ann.page.goto(f"{server.url}/daily/tri_peaks")
    await ann.find("textbox", "Your name").fill("Secondann")
    await ann.press("Start")
    await ann.read_board()
    await ann.resign()
    own = lines_of(ann, "Standings").filter(has_text="Secondann")
    await expect(own).to_contain_text("Same network")
    await ann.sees("It changes no place", "1-day streak")


async def test_standings_are_paged_and_dead_ends_are_explained(visit, server, table):
    people = [await table.person(f"Racer {number}") for number in range(1, 12)]
    challenge = await set_challenge(people[0])
    winner = await attempt(people[0], challenge, LADDER_WIN)
    for place, person in enumerate(people[1:], 2):
        await attempt(person, challenge, LADDER_WIN[: 12 - place])
    brief = await set_challenge(people[0], open_for_s=1)

    bob = await visit()
    bob.excuse("status of 40[34]")
    await bob.page.goto(f"{server.url}/replay/{winner.race}")
    await bob.reaches("This replay is still secret")
    await bob.page.goto(f"{server.url}/c/{challenge}x")
    await bob.reaches("That challenge isn't here")

    await bob.page.goto(f"{server.url}/r/{winner.code}")
    await bob.find("textbox", "Your name").fill("Bob")
    await bob.press("Start")
    await bob.shows(FIRST_WASTE, 28)
    await bob.resign()
    await bob.sees("12th of 12", "1–10 of 12", "Cleared · Too fast")
    lines = lines_of(bob, "Standings").filter(has=bob.find("rowheader"))
    await expect(lines).to_contain_text([*(f"Racer {number}" for number in range(1, 11)), "Bob"])
    with Audit(bob) as audit:
        await audit.screen("Tri Peaks challenge")
    await bob.press("Next")
    await expect(lines).to_have_text([re.compile("Racer 11"), re.compile("Bob")])

    await bob.page.goto(f"{server.url}/c/{brief}")
    await bob.sees("This challenge has closed")
    await expect(bob.button("Start")).to_have_count(0)


async def test_a_series_with_a_head_start_ends_in_a_champion(visit, server, table, redis):
    ann, wall = await visit(), await visit()
    await ann.host(server.url)
    await ann.configure(table, deal=LADDER_DEAL, countdown_s=0)
    rival = await (await table.person("Chidi")).join(ann.code)
    await ann.find("combobox", "Series").select_option("First to 2 wins")
    await ann.sees("Series: first to 2 wins")

    async def give_head_start(how_long):
        await ann.press("Manage \u2068Chidi\u2069")
        await ann.find("combobox", "Head start").select_option(how_long)
        await ann.press("Close")

    async def win_by_a_card():
        await ann.shows(FIRST_WASTE, 28)
        await ann.play(CLIMB[0])
        await ann.resign()
        await rival.resign()

    await give_head_start("1 minute")
    await expect(ann.row("Chidi")).to_contain_text("60 sec head start")
    await ann.press("Start now")
    await expect(ann.announcements).to_contain_text("A rival has a head start. Seconds until your")
    await expect(ann.button("Resign")).to_be_disabled()
    await rival.until(lambda socket: socket.board)
    await fast_forward(redis, rival, 60)
    await win_by_a_card()
    await ann.sees("First to 2 wins · after 1 race")
    await expect(ann.button("Next race")).to_be_visible()

    await ann.press("Lobby and rules")
    await ann.reaches("Lobby")
    await expect(lines_of(ann, "Series")).to_contain_text(["Ann", "Chidi"])
    await give_head_start("None")
    await expect(ann.row("Chidi")).not_to_contain_text("head start")
    await ann.press("Start now")
    await win_by_a_card()

    await wall.page.goto(f"{ann.page.url}/screen")
    for visitor, title in ((ann, "You are the champion!"), (wall, re.compile("Ann.* champion!"))):
        with Audit(visitor) as audit:
            await audit.screen(title)
        cells = lines_of(visitor, "Series").get_by_role("cell")
        await expect(cells).to_have_text(["1", "2", "4", "2", "0", "2"])
    await expect(ann.button("New series")).to_be_visible()
