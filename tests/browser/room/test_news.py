"""Everybody in a room is told what has changed, on whichever screen they have."""

import asyncio
import re

import pytest
from playwright.async_api import expect

from tests.support.browser import PHONE
from tests.support.table import start

pytestmark = pytest.mark.asyncio(loop_scope="session")

COVERED_CARDS = """() => {
  const news = document.querySelector(".room-news").getBoundingClientRect();
  return [...document.querySelectorAll(".table .card")]
    .map((card) => card.getBoundingClientRect())
    .filter((card) => card.top < news.bottom && card.bottom > news.top
      && card.left < news.right && card.right > news.left).length;
}"""


async def told(visitor, *lines):
    """Waits for these among the lines that are shown and read out. A dot is a name's isolate."""
    news = visitor.page.locator(".room-news[aria-live=polite] p")
    for line in lines:
        await expect(news.filter(has_text=re.compile(f"^{line}$"))).to_be_in_viewport(ratio=0.9)


def id_of(name, socket):
    return next(seat["id"] for seat in socket.room["players"] if seat["name"] == name)


async def test_a_guest_and_the_big_screen_are_told_of_rules_seats_and_hosts(visit, server, table):
    host, leaver, rude, idle = await table.room(4)
    bob, screen = await visit(PHONE), await visit()
    await screen.page.goto(f"{server.url}/r/{host.code}/screen")
    await screen.sees("Player A")
    await bob.join(f"{server.url}/r/{host.code}")
    await told(screen, ".Bob. joined")

    await host.do("configure", settings={"time_limit_s": 180, "open_boards": "everyone"})
    await host.do("head_start", player=id_of("Bob", host), seconds=10)
    await leaver.do("leave")
    await host.do("remove_player", player=rude.id)
    await host.do("free_seat", player=idle.id)
    await host.do("hand_over", player=id_of("Bob", host))
    for_all = [
        r"New rule · Time limit: 3\sminutes",
        "Anyone can watch the boards, so no record is set",
        ".Player B. left",
        "The host freed the seat of .Player D.",
    ]
    for_bob = [
        "You are now the host",
        r"You have a head start of 10\ssec",
        "The host removed .Player C.",
    ]
    for_screen = [".Bob. is now the host", r".Bob. has a head .*", "The host removed 1 player"]
    await asyncio.gather(told(bob, *for_all, *for_bob), told(screen, *for_all, *for_screen))

    await bob.page.reload()
    await told(bob, "Anyone can watch the boards.*")


async def test_a_crowd_is_one_line_and_a_freed_player_is_told_why(visit, server, table):
    [host] = await table.room(1, max_players=64)
    bob = await visit(PHONE)
    await bob.join(f"{server.url}/r/{host.code}")
    crowd = await asyncio.gather(*(table.person(f"Guest {n}") for n in range(40)))
    hide = "(value) => Object.defineProperty(document, 'hidden', { value, configurable: true })"
    await bob.page.evaluate(f"(value) => void ({hide})(value)", True)
    for person in crowd:
        await person.command(host.code, "join")
    await bob.sees("Guest 39")
    await bob.page.evaluate(f"(value) => void ({hide})(value)", False)
    await bob.comes_back()
    await told(bob, ".Guest 0., .Guest 1. and 38 others joined")
    await expect(bob.page.locator(".room-news p")).to_have_count(1)

    await host.do("free_seat", player=id_of("Bob", host))
    await bob.sees("Race a friend", f"The host freed your seat in room {host.code}")


async def test_news_covers_no_card_and_a_deleted_name_leaves_the_results(visit, server, table):
    host, rival = await table.room(2)
    bob = await visit(PHONE)
    await bob.join(f"{server.url}/r/{host.code}")
    await start(host, rival)
    await bob.read_board()
    await (await table.person("Chidi")).join(host.code)
    await told(bob, ".Chidi. joined")
    for width, height in [(320, 568), (844, 390), (1280, 800), (390, 844)]:
        await bob.page.set_viewport_size({"width": width, "height": height})
        assert await bob.page.evaluate(COVERED_CARDS) == 0

    other_device = await visit()
    other_device.excuse("status of 401")
    await other_device.become(rival.person, f"{server.url}/r/{host.code}")
    await other_device.read_board()
    await rival.move(rival.board["legal"][0])
    await host.do("end_race", race=host.race)
    await expect(bob.find("img", "Cards left over time")).to_be_visible()
    assert (await rival.person.request("DELETE", "/v1/players/me")).is_success
    await bob.sees("Former player")
    await other_device.reaches("You were signed out")
    assert "Player B" not in await other_device.page.evaluate("localStorage.tripeaks")
    for visitor in (bob, other_device):
        await expect(visitor.page.get_by_text("Player B")).to_have_count(0)

    await host.do("hand_over", player=id_of("Bob", host))
    await told(bob, "You are now the host")
