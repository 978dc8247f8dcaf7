"""Bots, hints, and what the solver says afterwards."""

import re

import pytest
from playwright.async_api import expect

pytestmark = pytest.mark.asyncio(loop_scope="session")


async def test_a_loss_to_a_bot_is_explained_and_the_best_line_plays(visit, server, table):
    ann = await visit()
    await ann.host(server.url)
    await ann.configure(table, deal={"kind": "seed", "seed": "won 6"}, countdown_s=0)
    await ann.press("Add a bot: Expert")
    await expect(ann.row("Expert Bot")).to_contain_text("Ready")
    await ann.press("I'm ready")
    await expect(ann.stock).to_have_accessible_name("Draw (23 left)")
    await ann.read_board()
    await ann.page.keyboard.type("d" * 23)
    await expect(ann.stock).to_have_accessible_name("Draw (0 left)")
    await ann.resign()

    await ann.reaches(re.compile("Expert Bot.* wins!"))
    slip = re.compile(r"Move \d+ lost it: the \w+[♣♦♥♠] kept the win alive")
    await ann.sees(slip, "Par for this deal is", "uses cards that you couldn't see")
    await ann.find("link", "Play the best line").click()
    await ann.sees(slip)
    await expect(ann.page.locator(".run", has_text="The solver")).to_contain_text("Move 2")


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
