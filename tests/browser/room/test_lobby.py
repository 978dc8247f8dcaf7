"""Choosing the cards, seeing what one agrees to, and keeping one's place in a busy lobby."""

import asyncio
import json
import re

import pytest
from playwright.async_api import expect

from tests.support.browser import FIRST_WASTE, PHONE
from tests.support.decks import LADDER
from tests.support.table import start

pytestmark = pytest.mark.asyncio(loop_scope="session")

NARROW = PHONE | {"viewport": {"width": 320, "height": 568}}
LONG_NAME = "Bartholomew Featherstone"

_IS_ABOVE_THE_BAR = """() => document.activeElement.getBoundingClientRect().bottom
  <= document.querySelector(".next-race").getBoundingClientRect().top"""
_CUT_OFF = """() => [...document.querySelectorAll("html, .seats :is(.name, li), dd, .field")]
  .filter((element) => element.scrollWidth > element.clientWidth + 1)
  .map((element) => element.textContent)"""
# The request blocks the page, which so has not heard of the race when its own button is pressed.
_START_ELSEWHERE_FIRST = """(button, code) => {
  const request = new XMLHttpRequest();
  request.open("POST", `/v1/rooms/${code}/commands`, false);
  request.setRequestHeader("Authorization", `Bearer ${JSON.parse(localStorage.tripeaks).token}`);
  request.setRequestHeader("Content-Type", "application/json");
  request.send('{"type": "start"}');
  button.click();
  return request.status;
}"""


def term(visitor, label):
    return visitor.find("term").filter(has_text=label).locator("+ dd")


async def test_a_seeds_link_and_the_lobby_deal_the_cards_that_were_asked_for(visit, server):
    ann, posts = await visit(), []
    ann.page.on("request", lambda request: request.method == "POST" and posts.append(request))
    for link, fault in [
        ("chess?seed=a", "names no game that is played here"),
        ("tri_peaks?seed=+", "The link has no seed."),
        ("triple_scorpion?seed=a&piles=12", "“piles” should be 13 or 14."),
    ]:
        await ann.page.goto(f"{server.url}/seed/{link}")
        await ann.sees("This seed link doesn't work", fault)
    link = f"{server.url}/seed/tri_peaks?seed=caf%C3%A9+night&extra_row=1&utm_source=chat"
    await ann.page.goto(link)
    await ann.sees("café night", "Tri Peaks with an extra row.")
    assert posts == []
    await ann.press("Play solo")
    seeded = await ann.read_board()
    await ann.resign()
    await ann.press("Lobby and rules")

    await ann.page.get_by_text("Seed or deck").click()
    seed = ann.find("textbox", "Seed, or a seed's link")
    deck = ann.find("textbox", "Deck, in dealing order")
    await ann.press(ann.button(re.compile(r"^Classic")))
    short = ", ".join(LADDER[:-1]).lower()
    await deck.fill(short)
    await ann.press("Use deck")
    await ann.sees("That is 51 cards, and a deck for this game has 52. Missing: \u2066K♠\u2069.")
    await expect(deck).to_have_value(short)
    await deck.fill(json.dumps({"deck": LADDER, "runs": "long" * 5000}))
    await ann.press("Use deck")
    await ann.sees("the same cards, from the deck")
    await ann.press("Start now")
    await ann.shows(FIRST_WASTE, 28)
    await ann.resign()
    await ann.press("Lobby and rules")

    await expect(deck).to_have_value(re.compile(r"^\{"))
    await seed.fill(f"Try this one: {link}")
    await seed.press("Enter")
    await ann.sees("from the seed “\u2068café night")
    await ann.press("Back to fresh deals")
    await ann.sees("Every deal can be won.")
    await ann.press("Use seed")
    await ann.press("Start now")
    assert await ann.read_board() == seeded
    await ann.resign()
    await ann.press("New deal")
    assert await ann.read_board() != seeded


async def test_a_guest_sees_the_rules_the_roll_and_the_changes_and_keeps_their_chat(visit, table):
    host, leaver = await table.room(2, auto_start=False)
    bob = await visit(NARROW)
    await bob.join(f"{host.person.gateway.url}/r/{host.code}", LONG_NAME)
    await expect(term(bob, "Start when all are ready")).to_have_text("No")
    bar = bob.find("region", "Next race")
    await host.do("configure", settings={"deal": {"kind": "seed", "seed": "one", "once": True}})
    await expect(term(bob, "Deals")).to_have_text("The host's seed, for one race")
    await expect(bar).not_to_contain_text("Changed")
    await host.do("configure", settings={"deal": {"kind": "seed", "seed": "two"}})
    await expect(bar).to_contain_text("Changed · Deals: The host's seed (choice 2)")
    for number in range(4):
        for socket in (host, leaver):
            await socket.do("say", text=f"Line {number} " + "w" * 60)
    log, line = bob.find("log", "Chat"), bob.find("textbox", "Say something")
    await expect(log.locator("p")).to_have_count(8)
    await log.evaluate("log => { log.scrollTop = 30 }")
    await line.fill("half a thought")
    await host.do("say", text="One more")
    await expect(log).to_contain_text("One more")
    await expect(log).to_have_js_property("scrollTop", 30)
    assert await bob.page.evaluate(_CUT_OFF) == []

    await start(host)
    await bob.read_board()
    await host.do("end_race", race=host.race)
    await expect(bob.button("Rematch")).to_be_visible()
    await expect(line).to_have_value("half a thought")
    await expect(line).to_be_focused()
    await expect(log).to_have_js_property("scrollTop", 30)
    await bob.page.reload()
    await expect(line).to_have_value("half a thought")

    await expect(bar).not_to_contain_text("Changed")
    await host.do("configure", settings={"deal": {"kind": "seed", "seed": "three"}})
    await expect(bar).to_contain_text("Changed · Deals: The host's seed (choice 3)")

    await leaver.person.command(host.code, "leave")
    await host.do("configure", settings={"game": "triple_scorpion", "countdown_s": 10})
    await host.do("add_bot", strength="skilled")
    await host.do("head_start", player=host.id, seconds=20)
    await host.do("ready", ready=True)
    for news in ("Ready: .Player A", "Left: .Player B", "Game: Triple Scorpion", r"20\ssec ahead"):
        await expect(bar).to_contain_text(re.compile(news))
    await bob.press("Details")
    await expect(term(bob, "Bots")).to_contain_text("Skilled Bot")
    await expect(term(bob, "CountdownChanged")).to_have_text("10 seconds")
    await host.do("configure", settings={"undo": True})
    await expect(term(bob, "Allow undo")).to_have_text("Yes")


async def test_start_on_two_devices_is_one_race_and_leaves_a_short_bar(visit, server, table):
    ann = await visit(NARROW)
    await ann.host(server.url)
    await ann.configure(table, countdown_s=0, deal={"kind": "random"})
    rival = await (await table.person("Bob")).join(ann.code)
    assert await ann.button("Start now").evaluate(_START_ELSEWHERE_FIRST, ann.code) == 200
    await ann.resign()
    await ann.reaches("You resigned")
    assert await ann.page.locator(".toast").all_inner_texts() == []

    await rival.until(lambda socket: socket.board)
    await rival.resign()
    await expect(ann.button("Race this deal again")).to_be_visible()
    assert (await ann.find("region", "Next race").bounding_box())["height"] < 90


async def test_the_hosts_controls_do_no_more_than_they_say(visit, server, table):
    ann = await visit()
    await ann.host(server.url)
    people = [await table.person(name) for name in ("Bob", "Chidi")]
    bob, chidi = await asyncio.gather(*(person.join(ann.code) for person in people))
    await ann.configure(table, countdown_s=0, deal={"kind": "random"})
    await ann.page.get_by_text("All settings").click()
    await ann.find("combobox", "Seats").select_option("2")
    await ann.sees("3 players are here, so the room needs 3 seats or more.")

    series = ann.find("combobox", "Series")
    await series.select_option("First to 2 wins")
    await ann.find("switch", "Host without racing").check()
    await expect(ann.find("switch", "Start when all are ready")).not_to_be_checked()
    for socket in (bob, chidi):
        await socket.do("ready", ready=True)
    await ann.sees("Waiting for the host to start")
    await ann.press("Start now")
    for socket in (bob, chidi):
        await socket.until(lambda s: s.board)
        await socket.do("resign", race=socket.race)
    await expect(ann.button("Lobby and rules")).to_be_visible()
    await ann.page.reload()
    await ann.press("Lobby and rules")

    await series.press("ArrowDown")
    await ann.press("Keep the series")
    await expect(series).to_have_value("First to 2 wins")
    await expect(series).to_be_focused()
    await ann.sees("after 1 race")
    await series.press("ArrowDown")
    await ann.press("Yes, wipe the table")
    await expect(ann.find("region", "Series")).to_be_hidden()

    await ann.button("Manage \u2068Bob\u2069").press("Enter")
    await bob.do("ready", ready=True)
    await expect(ann.page.locator(".badge.ready")).to_have_count(1)
    await ann.press("Remove from the room")
    await ann.press("Let them stay")
    await expect(ann.button("Manage \u2068Bob\u2069")).to_be_focused()

    await ann.find("combobox", "Seats").select_option("8")
    await ann.sees("3 of 8 seats")
    for seated in range(4, 11):
        await ann.press("Add a bot: Casual")
        await ann.sees(f"{seated} of {max(seated, 8)} seats")
    await ann.press("Add a bot: Casual")
    await ann.sees("A room holds at most 7 bots.", "10 of 10 seats")

    await ann.page.set_viewport_size(NARROW["viewport"])
    await expect(ann.find("combobox", "Seats"), "open since before the reload").to_be_visible()
    await ann.page.get_by_text("All settings").press("Shift")
    assert await ann.page.evaluate(_CUT_OFF) == []
    for _ in range(12):
        await ann.page.keyboard.press("Tab")
        await ann.page.wait_for_function(_IS_ABOVE_THE_BAR)
