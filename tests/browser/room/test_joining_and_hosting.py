"""The lobby: who gets in, what the host decides, and what people type."""

import re

import pytest
from playwright.async_api import expect

from tests.support.browser import PHONE
from tests.support.table import start
from tripeaks_server.store import keys

pytestmark = pytest.mark.asyncio(loop_scope="session")

MARKUP_NAME = "<img src=x onerror=f()>"
MARKUP_LINE = '</p><script>f()</script><a href="/">$title &amp; <b>bold</b></a>'


async def test_a_full_a_locked_and_an_expired_room_each_say_what_to_do(visit, server, table, redis):
    ann, bob = await visit(), await visit(PHONE)
    link = await ann.host(server.url)
    await ann.page.get_by_text("All settings").click()
    await ann.find("combobox", "Seats").select_option("2")
    await (await table.person("Chidi")).join(ann.code)
    await ann.sees("2 of 2 seats", "The room is full.")

    await bob.page.goto(link)
    await bob.reaches("This room is full")
    await ann.press("Add seats")
    await ann.find("switch", "Lock the room").check()
    await ann.sees("2 players · locked")
    await bob.press("Try again")
    await bob.reaches("This room is locked")
    await bob.press("Just watch")
    await expect(bob.row("Chidi")).to_be_visible()

    await ann.find("switch", "Lock the room").uncheck()
    await expect(bob.page.get_by_text("2 players", exact=True)).to_be_visible()
    await bob.press("Take a seat")
    await bob.join()
    await ann.sees("3 players")

    expired = await (await table.person()).create_room()
    assert redis.client.expire(keys.room(expired), 0)
    bob.excuse("status of 404")
    await bob.page.goto(f"{server.url}/r/{expired}")
    await bob.reaches("That room isn't here")
    await bob.press(bob.find("link", "Start your own race"))
    await expect(bob.find("textbox", "Your name")).to_have_value("Bob")


async def test_the_host_sets_the_rules_silences_the_chat_and_manages_the_seats(
    visit, server, table
):
    ann, bob = await visit(), await visit()
    await bob.join(await ann.host(server.url))
    await expect(bob.page.get_by_text("All settings")).to_be_hidden()
    for preset, rules in [
        ("Relaxed", "25 minutes. Time lost to lag is given back. Penalty for an undo: 5 seconds."),
        ("Classic", "Time limit: 5 minutes."),
        ("Hard", "Tri Peaks with an extra row."),
    ]:
        await ann.press(ann.button(re.compile(f"^{preset}")))
        await expect(ann.page.get_by_role("button", pressed=True).last).to_contain_text(preset)
        await bob.sees(rules)

    await bob.press("Wave")
    await expect(ann.find("log", "Chat")).to_have_text("Bob 👋")
    await ann.page.get_by_text("All settings").click()
    await ann.find("combobox", "Countdown").select_option("None")
    await ann.find("switch", "Chat and emotes").uncheck()
    await expect(bob.heading("Chat")).to_be_hidden()

    await ann.find("switch", "Host without racing").check()
    await expect(bob.row("Ann")).to_contain_text("Not racing")
    await ann.press("Start now")
    assert len(await bob.read_board()) == 11
    await expect(bob.button("Wave")).to_be_hidden()
    await ann.press("End the race")
    await ann.press("End it now")
    for visitor in (ann, bob):
        await visitor.press("Lobby and rules")

    await (await table.person("Chidi")).join(ann.code)
    await ann.press("Manage \u2068Bob\u2069")
    await ann.press("Make host")
    await expect(ann.row("Bob")).to_contain_text("Host")
    await expect(ann.button("Manage \u2068Chidi\u2069")).to_be_hidden()
    await bob.press("Manage \u2068Ann\u2069")
    await bob.press("Remove from the room")
    await bob.press("Yes, remove them")
    await ann.reaches("You were removed")
    await bob.press("Leave")
    await expect(bob.button("Race a friend")).to_be_visible()


async def test_names_and_chat_stay_text_on_every_screen(visit, server, table):
    host = await table.person(MARKUP_NAME)
    rival = await host.join(await host.create_room(countdown_s=0))
    bob = await visit()

    async def stays_text(*texts):
        await bob.sees(*texts)
        await expect(bob.page.locator("img[onerror], body script, b")).to_have_count(0)

    response = await bob.page.goto(f"{server.url}/r/{rival.code}")
    assert "script-src 'self';" in response.headers["content-security-policy"]
    await stays_text(MARKUP_NAME)
    bob.excuse("status of 4(00|22)")
    await bob.find("textbox", "Your name").fill("B" * 25)
    await bob.press("Join the race")
    await bob.sees("Your name has 25 characters; the most is 24.")
    await bob.join(name="<b>Bob</b>")
    await bob.say(MARKUP_LINE)
    await stays_text(MARKUP_NAME, "<b>Bob</b>", MARKUP_LINE)

    await start(rival)
    await bob.read_board()
    await rival.do("say", text=MARKUP_LINE)
    await stays_text(MARKUP_LINE, MARKUP_NAME)
    await rival.do("end_race", race=rival.race)
    await expect(bob.find("img", "Cards left over time")).to_be_visible()
    await stays_text(MARKUP_NAME, MARKUP_LINE)
    await bob.press(bob.find("link", "Watch the replay"))
    await bob.reaches("Replay")
    await stays_text(MARKUP_NAME)
    await bob.page.goto(f"{server.url}/r/{rival.code}/screen")
    await stays_text(MARKUP_NAME)
