"""Every screen and dialog is accessible, light and dark, and fits from a phone to a television."""

import re

import pytest
from playwright.async_api import expect

from tests.browser.audit import Audit, inaccessible, too_wide
from tests.support.browser import CLIMB, LAN_HOST
from tests.support.decks import LADDER_DEAL, LADDER_WIN
from tests.support.table import start

pytestmark = pytest.mark.asyncio(loop_scope="session")

WIDEST_NAME = "W" * 24
LONG_NAME = "Brunhilde von Wolkenberg"
IS_WHOLE = """(name) => name.scrollWidth <= name.clientWidth &&
  name.getBoundingClientRect().bottom <= name.parentNode.getBoundingClientRect().bottom + 1"""


@pytest.fixture
def origin(server):
    """Not loopback by name, so that invites have their QR codes."""
    return f"http://{LAN_HOST}:{server.port}"


async def test_the_pages_outside_a_room_pass_the_audit(visit, origin, table):
    host = await table.person(WIDEST_NAME)
    ann = await visit()
    with Audit(ann) as audit:
        await ann.page.goto(origin)
        await audit.screen("Same cards.")
        await audit.dialog("How to play", "How to play")
        await audit.dialog("Look and sound", "Look and sound")
        await ann.page.goto(f"{origin}/how-to-play")
        await audit.screen("How to play")
        await ann.page.goto(f"{origin}/r/{await host.create_room()}")
        await audit.screen("challenges you")
        await ann.page.goto(f"{origin}/r/{await host.create_room(max_players=1)}")
        await audit.screen("This room is full")

    await ann.page.evaluate("""() => {
      const nameless = document.body.appendChild(document.createElement("button"));
      nameless.style.width = "400px";
    }""")
    assert "button-name" in "".join(await inaccessible(ann.page)), "the audit must be able to fail"
    assert "320x568" in "".join(await too_wide(ann.page)), "the audit must be able to fail"


async def test_the_screens_of_a_room_pass_the_audit(visit, origin, table):
    ann = await visit()
    await ann.host(origin)
    await ann.configure(table, deal=LADDER_DEAL, undo=True, max_players=2, countdown_s=0)
    rival = await (await table.person(WIDEST_NAME)).join(ann.code)
    await rival.do("ready", ready=True)
    await rival.do("say", text="W" * 200)

    with Audit(ann) as audit:
        await ann.page.get_by_text("All settings").click()
        await ann.sees("W" * 200)
        await audit.screen("Lobby")
        await audit.dialog(f"Manage \u2068{WIDEST_NAME}\u2069", WIDEST_NAME)
        await ann.press("I'm ready")
        await ann.play(*CLIMB[:5])
        await audit.screen("Tri Peaks")
        await audit.dialog("Resign", "Resign?")
        await ann.resign()
        await audit.screen("You resigned")
        await audit.dialog("End the race", "End the race?")
        await rival.move(*LADDER_WIN)
        await expect(ann.find("img", "Cards left over time")).to_be_visible()
        await audit.screen("wins!")
        await ann.press(ann.find("link", "Watch the replay"))
        await audit.screen("Replay")


async def test_the_big_screen_shows_forty_racers_legibly(visit, origin, table):
    people = [await table.person(f"Racer {number}") for number in range(10, 50)]
    people[5] = await table.person(LONG_NAME)
    code = await people[0].create_room(max_players=41, countdown_s=0, deal=LADDER_DEAL)
    racers = [await person.join(code) for person in people]
    wall = await visit({"viewport": {"width": 1920, "height": 1080}})
    rows = wall.find("listitem")

    async def all_are_legible():
        await expect(rows).to_have_count(40)
        illegible = await wall.page.get_by_text(re.compile(r"^Racer \d+$")).evaluate_all(
            """(names) => names.filter((name) => {
              const { top, bottom } = name.getBoundingClientRect();
              const isCut = top < 0 || bottom > innerHeight || name.scrollWidth > name.clientWidth;
              return isCut || parseFloat(getComputedStyle(name).fontSize) < 20;
            }).map((name) => name.textContent)"""
        )
        assert illegible == []

    with Audit(wall) as audit:
        await wall.page.goto(f"{origin}/r/{code}/screen")
        await expect(wall.find("img", "QR code of the invite link")).to_be_in_viewport(ratio=1)
        await wall.sees(f"{code[:3]} {code[3:]}")
        await all_are_legible()
        await audit.screen("Tri Peaks Challenge")

        await start(*racers)
        for racer, moves in zip(racers[-3:], (3, 6, 9), strict=True):
            await racer.move(*LADDER_WIN[:moves])
        leaders = ["Racer 49", "Racer 48", "Racer 47"]
        await expect(rows).to_contain_text([*leaders, "Racer 10"])
        await all_are_legible()
        await audit.screen("Tri Peaks")
        longest = wall.page.get_by_text(LONG_NAME)
        assert await longest.evaluate(IS_WHOLE)

        await racers[0].do("end_race", race=racers[0].race)
        await expect(wall.find("list", "Podium").get_by_role("listitem")).to_contain_text(leaders)
        await audit.screen(re.compile("Racer 49.* wins!"))
