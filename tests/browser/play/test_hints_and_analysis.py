"""Bots, hints, and what the solver says afterwards."""

import re

import pytest
from playwright.async_api import expect

pytestmark = pytest.mark.asyncio(loop_scope="session")


async def draw_everything(visitor):
    """One at a time: a draw is refused until the one before it has shown."""
    for left in reversed(range(23)):
        await visitor.page.keyboard.press("d")
        await expect(visitor.announcements.locator("p").last).to_contain_text(f". {left} draw")


async def test_a_loss_to_a_bot_is_explained_and_the_best_line_plays(visit, server, table):
    ann = await visit()
    await ann.host(server.url)
    await ann.configure(table, deal={"kind": "seed", "seed": "won 6"}, countdown_s=0)
    await ann.press("Add a bot: Expert")
    await expect(ann.row("Expert Bot")).to_contain_text("Ready")
    await ann.press("I'm ready")
    await expect(ann.stock).to_have_accessible_name("Draw (23 left)")
    await ann.read_board()
    await draw_everything(ann)
    await expect(ann.stock).to_have_accessible_name("Draw (0 left)")
    await ann.resign()

    await ann.reaches(re.compile("Expert Bot.* wins!"))
    slip = re.compile(r"Move \d+ lost it: the \u2066\w+[♣♦♥♠]\u2069 kept the win alive")
    await ann.sees(slip, "Par for this deal is", "uses cards that you couldn't see")
    await ann.find("link", "Play the best line").click()
    await ann.sees(slip)
    await expect(ann.page.locator(".run", has_text="The solver")).to_contain_text("Move 2")


async def test_a_solo_loss_shows_its_slip_and_its_seed_and_outlives_a_failed_analysis(
    visit, server, table
):
    small_phone = {"viewport": {"width": 320, "height": 568}}
    ann = await visit(small_phone, permissions=["clipboard-read", "clipboard-write"])
    ann.excuse("Failed to load resource")
    await ann.host(server.url)
    await ann.configure(table, deal={"kind": "seed", "seed": "won 6"}, countdown_s=0, max_players=1)
    code = ann.code
    await ann.page.route("**/analysis", lambda route: route.fulfill(status=500))
    await ann.press(ann.button(re.compile("^(New deal|Start now)$")))
    await ann.read_board()
    await draw_everything(ann)
    await expect(ann.stock).to_have_accessible_name("Draw (0 left)")
    await ann.resign()

    await ann.sees("The solver's verdict could not be loaded")
    await ann.page.unroute("**/analysis")
    await ann.press("Try again")
    slip = ann.find("figure", re.compile(r"The board before move \d+"))
    await expect(slip).to_contain_text(re.compile(r"You drew.*Better: the \u2066\w+[♣♦♥♠]\u2069"))
    await ann.page.evaluate("scrollTo(0, 0)")
    board, bar = await slip.bounding_box(), await ann.find("region", "Next race").bounding_box()
    assert board["y"] + board["height"] <= bar["y"], "the slip is above the fold"
    await expect(ann.find("list", "Podium")).to_have_count(0)
    link = f"{server.url}/seed/tri_peaks?seed=won%206"
    for button, copied in (("Copy the seed", "won 6"), ("Copy the seed's link", link)):
        await ann.press(button)
        assert await ann.page.evaluate("navigator.clipboard.readText()") == copied

    await ann.page.route("**/analysis", lambda route: route.abort())
    await ann.press(ann.find("link", "Play the best line"))
    await ann.reaches("Replay")
    await ann.sees("verdict could not be loaded. This page keeps trying.", "Move 0")
    await expect(ann.find("textbox", "Link to this seed")).to_have_value(link)

    await ann.page.goto(f"{server.url}/r/{code}/screen")
    await ann.reaches(re.compile("Ann.* didn't clear it"))
    await expect(ann.find("list", "Podium")).to_have_count(0)


async def test_a_solo_hint_marks_the_race(visit, server, table):
    ann = await visit()
    await ann.page.goto(server.url)
    await ann.press("Play solo")
    await ann.read_board()
    await ann.page.get_by_role("button", name="Hint").click()
    await ann.page.wait_for_function(
        "() => document.getAnimations().some((each) => each.effect.getKeyframes()[0].boxShadow)"
    )
    assert (await table.stranger().get(f"/v1/rooms/{ann.code}"))["race"]["hinted"]
