"""The race screen at every size, with a full room and awkward names."""

import json

import pytest
from playwright.async_api import expect

from tests.support.browser import CLIMB, PHONE
from tests.support.table import start

pytestmark = pytest.mark.asyncio(loop_scope="session")

SIZES = [(320, 568), (390, 844), (568, 320), (768, 1024), (1024, 768), (1280, 800)]
TOWER = "Z" + "\u030d\u0316" * 11
NAMES = ["Bartholomew Featherstone", TOWER, "W" * 24]

_FAULTS = """() => {
  const all = (selector) =>
    [...document.querySelectorAll(selector)].filter((each) => each.getClientRects().length);
  const box = (element) => element.getBoundingClientRect();
  const meet = (a, b) =>
    Math.min(a.right, b.right) - Math.max(a.left, b.left) > 1 &&
    Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top) > 1;
  const holds = (a, b) =>
    b.left > a.left - 1 && b.right < a.right + 1 && b.top > a.top - 1 && b.bottom < a.bottom + 1;
  const parts = all(".gauge, .bare, .limits, .name, .figure, .ping, .slots, .piles, .scorpion");
  const say = (fault) => (element) => `${element.className} "${element.textContent}" ${fault}`;
  return [
    ...parts.filter((a) => parts.some((b) => a !== b && meet(box(a), box(b)))).map(say("overlaps")),
    ...parts.filter((each) => !holds(box(all(".race")[0]), box(each))).map(say("is off screen")),
    ...parts.filter((each) => each.scrollWidth > each.clientWidth + 1).map(say("is cut")),
    ...all(".standings bdi")
      .filter((each) => {
        const spills = getComputedStyle(each).overflow === "visible";
        return spills || !holds(box(each.closest(".standings")), box(each));
      })
      .map(say("leaves its box")),
  ];
}"""

_WITH_HIDDEN_RANKS = """(cards) => cards.filter((card) => {
  const { right, top, bottom } = card.querySelector("text").getBoundingClientRect();
  return document.elementFromPoint(right - 2, (top + bottom) / 2) !== card;
}).map((card) => card.ariaLabel)"""


async def faults_at_every_size(page):
    faults = []
    for width, height in SIZES:
        await page.set_viewport_size({"width": width, "height": height})
        await page.evaluate("new Promise((done) => requestAnimationFrame(() => setTimeout(done)))")
        faults += [f"{width}x{height}: {fault}" for fault in await page.evaluate(_FAULTS)]
    return faults


@pytest.mark.parametrize(
    ("settings", "racers"),
    [({"options": {"extra_row": True}}, 40), ({"game": "triple_scorpion"}, 4)],
    ids=["tri_peaks", "triple_scorpion"],
)
async def test_nothing_overlaps_or_is_cut(visit, table, server, settings, racers):
    people = [await table.person(name) for name in [*NAMES, *map(str, range(racers - 4))]]
    quick = {"countdown_s": 0, "deal": {"kind": "random"}, "undo": True, "max_players": racers}
    code = await people[0].create_room(**quick | settings)
    host, *_ = [await person.join(code) for person in people]
    bob = await visit(PHONE)
    await bob.join(f"{server.url}/r/{code}", "Brünhilde von Österreich")
    await start(host)
    await bob.read_board()
    await host.do("say", text=f"{TOWER} {'Good luck! ' * 15}")
    await bob.sees("Good luck!")
    assert await faults_at_every_size(bob.page) == []


async def test_a_solo_game_on_a_phone_states_its_terms_and_suits_either_hand(visit, server):
    ann = await visit(PHONE, forced_colors="active", color_scheme="dark")
    await ann.page.goto(server.url)
    await ann.press("Play solo")
    await ann.read_board()
    await ann.sees("Time limit: 5 minutes. Take a hint, and this game sets no record.")
    await expect(ann.face_up.first).to_have_css("forced-color-adjust", "none")
    card = await ann.face_up.first.bounding_box()
    assert (card["width"] > 45, card["height"] > 90) == (True, True)
    assert await ann.face_up.evaluate_all(_WITH_HIDDEN_RANKS) == []
    stock = await ann.stock.bounding_box()
    assert (stock["x"] > 195, stock["y"] > 600) == (True, True)

    await ann.press("Look and sound")
    await ann.find("switch", "Left-handed").check()
    await ann.find("switch", "Sounds").uncheck()
    await ann.press("Close")
    assert (await ann.stock.bounding_box())["x"] < 100
    await expect(ann.button("Mute")).to_have_attribute("aria-pressed", "true")

    await ann.press(ann.page.get_by_role("button", name="Hint"))
    await ann.sees("You took a hint")
    assert await faults_at_every_size(ann.page) == []


async def test_a_move_does_not_restyle_the_whole_page(browser, visit, race):
    bob = await visit()
    await race(bob)
    await bob.play(CLIMB[0])
    await bob.shows(CLIMB[0], 27)
    await browser.start_tracing(page=bob.page, categories=["devtools.timeline"])
    try:
        await bob.play(CLIMB[1])
        await bob.shows(CLIMB[1], 26)
    finally:
        events = json.loads(await browser.stop_tracing())["traceEvents"]
    restyles = [event["args"] for event in events if event["name"] == "UpdateLayoutTree"]
    elements = await bob.page.locator("body *:visible").count()
    assert 0 < max(restyle.get("elementCount", 0) for restyle in restyles) < elements * 0.75
