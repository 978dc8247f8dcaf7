"""Nobody loses their player by accident: not to a second tab, another device or a bad network."""

import asyncio
import re

import pytest
from playwright.async_api import expect

from tests.support.browser import PHONE
from tests.support.challenges import attempt, set_challenge

pytestmark = pytest.mark.asyncio(loop_scope="session")


def name_box(visitor):
    return visitor.find("textbox", "Your name")


async def transfer_code(person):
    return (await person.call("POST", "/v1/players/me/transfers", {}, expect=201))["code"]


async def test_tabs_follow_one_player_and_a_signed_out_browser_chooses(visit, server, table):
    old, main = await table.person("Old"), await table.person("Gus")
    await attempt(main, await set_challenge(main))
    first = await visit()
    # Gus's page asks whether his best's replay is open, and a lost challenge's is not.
    first.excuse("status of 40[13]")
    await first.become(old, server.url)
    second = await first.new_tab(f"{server.url}/me")
    await name_box(second).fill("Gus")
    await second.press("Save")
    await expect(name_box(first)).to_have_value("Gus")
    await second.press("Mute")
    await expect(first.button("Mute")).to_have_attribute("aria-pressed", "true")

    await first.press(first.find("link", "Your page"))
    await first.press("Delete your data")
    await second.page.goto(f"{server.url}/move#{await transfer_code(main)}")
    await second.press("Sign in")
    await expect(second.find("group", "In this browser now")).to_contain_text("No races yet")
    await second.page.reload()
    await expect(second.find("group", "From the code")).to_contain_text("1 race · last played")
    await second.press(second.button(re.compile("^Become the other")))
    await first.sees("Nobody else has played")
    await expect(first.button("Yes, delete it")).to_have_count(0)

    await second.sees("Nobody else has played")
    await first.page.goto(server.url)
    await first.press("Daily deal")
    await expect(first.button("Start")).to_be_visible()
    await main.call("DELETE", "/v1/players/me/other-tokens")
    await first.press("Start")
    for tab in (first, second):
        await tab.reaches("You were signed out")
    await first.page.reload()
    await expect(first.find("link", "Sign in with a code")).to_be_visible()
    await first.press("Start afresh")
    await expect(name_box(first)).to_have_value("")
    await second.sees("Nothing here yet")
    assert not await first.stored("token")


async def test_a_delete_that_fails_and_then_loses_its_answer_ends_as_deleted(visit, server, table):
    person, ann = await table.person("Ann"), await visit(PHONE)
    ann.excuse("status of (401|500)|net::ERR_FAILED")
    await ann.become(person, f"{server.url}/me")
    seen_waiting = asyncio.Event()

    async def lose_the_answer(route):
        if route.request.method == "DELETE" and not seen_waiting.is_set():
            await seen_waiting.wait()
            await person.call("DELETE", "/v1/players/me")
            await route.abort()
        else:
            await route.continue_()

    await ann.press("Delete your data")
    await ann.page.route("**/v1/players/me", lambda route: route.fulfill(status=500))
    await ann.press("Yes, delete it")
    await expect(ann.button("Try again")).to_be_visible()
    assert await ann.stored("token") == person.token

    await ann.page.route("**/v1/players/me", lose_the_answer)
    async with ann.page.expect_request(lambda request: request.method == "DELETE"):
        await ann.press("Try again")
    await ann.sees("Waiting for the server to confirm it")
    seen_waiting.set()
    await ann.sees("Your data is deleted", "Race a friend")
    assert not await ann.stored("token")


async def test_back_keeps_the_player_where_storage_is_denied(visit, server):
    ann = await visit()
    await ann.page.add_init_script(
        "Object.defineProperty(window, 'localStorage', { get() { throw new DOMException(); } })"
    )
    await ann.host(server.url)
    await ann.page.go_back()
    await ann.sees("Your rooms")
    await ann.page.reload()
    await expect(name_box(ann)).to_have_value("Ann")
    await ann.press(ann.page.get_by_role("link", name="Room "))
    await ann.reaches("Lobby")
