"""A recovery code, from the win that offers it to the browser that has forgotten its player."""

from urllib.parse import urlsplit

import pytest
from playwright.async_api import expect

from tests.browser.audit import inaccessible
from tests.support.browser import CLIMB, LAN_HOST, PHONE
from tests.support.table import start

pytestmark = pytest.mark.asyncio(loop_scope="session")

COPIED = """document.addEventListener("copy", ({ target }) => {
  window.copied = target.value.slice(target.selectionStart, target.selectionEnd);
})"""


async def beat(rival, bob):
    await bob.play(CLIMB[0])
    await rival.until(lambda s: any(each["n"] for each in s.progress.values()))
    await rival.do("end_race", race=rival.race)
    await bob.reaches("You win!")


async def test_a_first_win_offers_a_code_that_brings_a_stranger_back_to_an_invite(
    visit, server, table, race
):
    plain_http = f"http://{LAN_HOST}:{server.port}"
    bob = await visit(PHONE)
    await bob.page.add_init_script(COPIED)
    rival = await race(bob, plain_http)
    await beat(rival, bob)
    await expect(bob.find("region", "Keep this win")).to_be_visible()
    await bob.press("Rematch")
    await bob.press("Make a recovery code")
    box = bob.find("textbox", "Recovery code")
    first_code = await box.input_value()
    assert await inaccessible(bob.page) == []

    # A race that starts must not take away what can't be shown again.
    await start(rival)
    await expect(bob.page.locator(".race")).to_be_visible()
    await bob.press("Copy")
    await bob.sees("Copied")
    assert await bob.page.evaluate("window.copied") == first_code
    await bob.press("I have kept it")
    await rival.do("end_race", race=rival.race)

    await bob.page.goto(f"{plain_http}/me")
    await bob.press("Replace the recovery code")
    await bob.sees("stops working at once")
    await bob.press("Yes, replace it")
    code = await box.input_value()
    async with bob.page.expect_download() as saving:
        await bob.press("Save as a file")
    assert code in (await (await saving.value).path()).read_text(encoding="utf-8").splitlines()
    bobs_id = await bob.stored("id")

    # Another address is another site, which has never heard of him.
    [host] = await table.room(1)
    bob.excuse("status of 4")
    await bob.page.goto(f"{server.url}/r/{host.code}")
    await bob.press(bob.find("link", "Sign in with a code"))
    await bob.find("textbox", "Code").fill(first_code)
    await bob.press("Sign in")
    await expect(bob.page.locator(".toast")).to_contain_text("code")
    await bob.find("textbox", "Code").fill(f" {code.lower().replace('-', '  ')} ")
    await bob.press("Sign in")
    await bob.reaches("Lobby")
    assert urlsplit(bob.page.url)[2:] == (f"/r/{host.code}", "", "")
    await host.until(lambda s: s.seat(bobs_id))


async def test_an_offer_that_is_passed_over_is_not_made_again(visit, race):
    bob = await visit()
    offer = bob.find("region", "Keep this win")
    rival = await race(bob)
    await beat(rival, bob)
    await expect(offer).to_be_visible()
    await bob.page.reload()
    await expect(offer).to_be_visible()

    rival.progress.clear()
    await start(rival)
    await beat(rival, bob)
    await expect(bob.find("textbox", "Deck")).to_be_visible()
    await expect(bob.page.get_by_text("Keep this win")).to_have_count(0)
