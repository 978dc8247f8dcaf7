"""Keys, taps, and how the board answers them on a slow line."""

import re

import pytest
from playwright.async_api import expect

from tests.support.browser import CLIMB, FIRST_WASTE, PHONE, STOCK
from tests.support.decks import DRAW, LADDER, LADDER_DEAL, LADDER_WIN, UNDO, play
from tests.support.proxy import Proxy
from tests.support.table import start

pytestmark = pytest.mark.asyncio(loop_scope="session")


@pytest.fixture
def line(server):
    """Ask for it before `visit`, so that it outlasts the pages that use it."""
    with Proxy(server.url) as proxy:
        yield proxy


async def moves_of_bob(rival):
    [run] = [run for run in (await rival.replay())["runs"] if run["name"] == "Bob"]
    return [timed["move"] for timed in run["moves"]]


async def tab_to(visitor, button):
    await expect(visitor.button(button)).to_be_visible()
    for _ in range(40):
        await visitor.page.keyboard.press("Tab")
        if await visitor.button(button).evaluate("button => button.matches(':focus-visible')"):
            return
    raise AssertionError(f"Tab never reaches {button}")


async def centre_of(locator):
    box = await locator.bounding_box()
    return {"x": box["x"] + box["width"] / 2, "y": box["y"] + box["height"] / 2}


async def tap_quickly(visitor, points):
    """Taps 60 ms apart by the browser's reckoning, however slow the machine is."""
    screen = await visitor.page.context.new_cdp_session(visitor.page)
    now = await visitor.page.evaluate("Date.now() / 1000")
    for index, point in enumerate(points):
        at = now - 0.06 * (len(points) - index)
        for kind, touches, when in (("touchStart", [point], at), ("touchEnd", [], at + 0.03)):
            touch = {"type": kind, "touchPoints": touches, "timestamp": when}
            await screen.send("Input.dispatchTouchEvent", touch)


async def test_a_race_can_be_joined_and_won_with_the_keyboard_alone(visit, server, table):
    [rival] = await table.room(1, deal=LADDER_DEAL, undo=True, undo_penalty_s=0)
    await rival.do("ready", ready=True)
    bob = await visit()
    keys = bob.page.keyboard
    await bob.page.goto(server.url)
    await tab_to(bob, "Play solo")
    await keys.press("Tab")
    await keys.type(f"{rival.code[:3]} {rival.code[3:]}\n".lower())
    await expect(bob.find("textbox", "Your name")).to_be_focused()
    await keys.type("Bob\n")
    await tab_to(bob, "I'm ready")
    await keys.press("Enter")
    await bob.shows(FIRST_WASTE, 28)

    await keys.press("d")
    await expect(bob.announcements).to_contain_text(f"Waste: {STOCK[0]}. Uncovered: {CLIMB[9]}")
    await keys.press("u")
    await bob.shows(FIRST_WASTE, 28)
    await keys.press("ArrowRight")
    await keys.press("ArrowLeft")
    await expect(bob.button(CLIMB[0])).to_be_focused()
    await keys.press("Enter")
    await expect(bob.button(CLIMB[1])).to_be_focused()
    await keys.press("Space")
    for slot in reversed(range(26)):
        await expect(bob.button(CLIMB[27 - slot])).to_be_visible()
        await keys.press(LADDER[slot][0].replace("T", "0").lower())
    await bob.reaches("You cleared it!")

    await rival.resign()
    assert await moves_of_bob(rival) == [DRAW, UNDO, *LADDER_WIN]
    await expect(bob.heading("You win!")).to_be_focused()
    await tab_to(bob, "Rematch")


async def test_keys_pressed_within_one_frame_are_all_played_in_any_layout(visit, table, server):
    row = ["5C", "6C", "5D"]
    others = [card for card in LADDER if card not in (*row, "4C")]
    deck = [*others[:25], *row, "4C", *others[25:]]
    [rival] = await table.room(1, deal={"kind": "deck", "deck": deck})
    bob = await visit()
    await bob.join(f"{server.url}/r/{rival.code}")
    await start(rival)
    await bob.shows("4 of clubs", 28)
    await bob.page.evaluate(
        "[...'565'].forEach((key) => dispatchEvent(new KeyboardEvent('keydown', { key })))"
    )
    await bob.shows("5 of diamonds", 25)
    await bob.page.evaluate("dispatchEvent(new KeyboardEvent('keydown', {key: 'в', code: 'KeyD'}))")
    await expect(bob.stock).to_have_accessible_name("Draw (22 left)")


async def test_how_to_play_gives_the_rules_of_the_race_in_hand(visit, race):
    bob = await visit(PHONE)
    await race(bob, options={"alternate_colors": True}, undo=True)
    await bob.press("How to play")
    await bob.sees("Red goes on black", "Time limit: 5 minutes", "Penalty for an undo: 5 seconds")
    await expect(bob.find("dialog")).not_to_contain_text("Suits don't matter")


async def test_quick_taps_show_before_any_ack_and_are_neither_lost_nor_doubled(line, visit, race):
    bob = await visit(PHONE, reduced_motion="no-preference")
    rival = await race(bob, line.url, undo=True)
    await bob.press(CLIMB[5])
    await expect(bob.find("main")).to_contain_text("Pick a card one higher or one lower")
    await bob.press("Undo (+5 sec)")
    await expect(bob.find("main")).to_contain_text("There is nothing to undo")
    await bob.button(CLIMB[0]).tap(trial=True)
    cards = [await centre_of(bob.button(card)) for card in CLIMB[:10]]
    stock = await centre_of(bob.stock)
    line.delay(0.1)

    with line.holding(b'"slots":'):
        await tap_quickly(bob, [*cards[:3], cards[2], *cards[3:]])
        await bob.shows(CLIMB[9], 18)
        await expect(bob.face_up).to_have_count(0)
        await bob.press("Undo (+5 sec)")
        await bob.shows(CLIMB[8], 19)
        await tap_quickly(bob, [stock] * 7)
        await expect(bob.stock).to_have_accessible_name("Draw (22 left)")
        await bob.sees("Your last draw has not arrived yet")
        await expect(bob.find("img", "Waste: Face-down card")).to_be_visible()
    await bob.shows(STOCK[0], 19)
    await expect(bob.face_up).to_have_count(9)
    assert await bob.page.evaluate("visualViewport.scale") == 1

    await bob.resign()
    await bob.sees("You resigned", "The others are still racing")
    await rival.move(play(27))
    await expect(bob.row("Player A")).to_contain_text("27 left")
    await rival.resign()
    assert await moves_of_bob(rival) == [*LADDER_WIN[:10], UNDO, DRAW]
    await bob.reaches("You win!")


async def test_a_slow_line_shows_in_the_ping(line, visit, table):
    [rival] = await table.room(1, deal=LADDER_DEAL)
    bob = await visit()
    await bob.page.goto(f"{line.url}/r/{rival.code}")
    line.delay(0.3)
    line.spared = b"GET /static/"
    await bob.join()
    await start(rival)
    await expect(bob.row("Bob")).to_contain_text(re.compile(r"([6-9]\d\d|\d{4})\sms"))
