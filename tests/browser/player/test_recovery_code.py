"""A recovery code, from the race that offers it to the browser that has forgotten its player."""

import re
from urllib.parse import urlsplit

import pytest
from playwright.async_api import expect

from tests.browser.audit import inaccessible
from tests.support.browser import CLIMB, LAN_HOST, PHONE
from tests.support.decks import LADDER_DEAL, LADDER_WIN
from tests.support.table import Table, start
from tests.support.tunnel import StandIn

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
    # It is drawn with the results and waits for no answer, so it pushes no button down.
    await bob.page.route("**/v1/players/me", lambda _: None)
    await bob.page.reload()
    await expect(offer).to_be_visible()

    rival.progress.clear()
    await start(rival)
    await beat(rival, bob)
    await expect(bob.find("textbox", "Deck")).to_be_visible()
    await expect(bob.page.get_by_text("Keep this win")).to_have_count(0)


async def lose_a_race(bob, table):
    [rival] = await table.room(1, deal=LADDER_DEAL)
    await bob.join(f"{rival.person.gateway.url}/r/{rival.code}")
    await start(rival)
    await rival.move(*LADDER_WIN)
    await bob.resign()
    await expect(bob.find("textbox", "Deck")).to_be_visible()


async def test_a_first_loss_offers_a_code_only_where_the_address_will_change(
    launch, redis, table, visit, tmp_path
):
    bob = await visit(PHONE)
    offer = bob.find("region", "Keep your player")
    await lose_a_race(bob, table)
    await bob.page.reload(wait_until="networkidle")
    await expect(bob.find("textbox", "Deck")).to_be_visible()
    await expect(bob.button("Make a recovery code")).to_have_count(0)

    with StandIn(tmp_path):
        shared = launch("--redis-url", redis.url, "--no-rate-limits", "--share")
        await bob.host(shared.url, "Bob")
        await expect(bob.find("textbox", "Invite link")).to_have_value(re.compile("^https://"))
        async with Table(shared) as at_the_tunnel:
            await lose_a_race(bob, at_the_tunnel)
            await expect(offer).to_contain_text("a new address each time")
            await bob.press("Make a recovery code")
            await bob.press("I have kept it")
            await expect(offer).to_be_hidden()


async def test_signing_out_other_devices_warns_of_the_code_and_offers_another(visit, server, table):
    ann, phone = await table.person("Ann"), await visit(PHONE)
    await ann.call("POST", "/v1/players/me/recovery-code", None, 201)
    transfer = await ann.call("POST", "/v1/players/me/transfers", {}, 201)
    await phone.page.goto(f"{server.url}/move#{transfer['code']}")
    await phone.press("Sign in")
    await phone.sees("Signed in as")
    await phone.page.goto(f"{server.url}/me")

    await phone.press("Sign out other devices")
    await phone.sees("Your recovery code stops working too")
    await phone.press("Keep them")
    assert (await ann.get("/v1/players/me"))["has_recovery_code"]

    await phone.press("Sign out other devices")
    await phone.press("Yes, sign them out")
    await phone.reaches("Your recovery code has stopped working")
    await phone.press("Make a new code")
    code = await phone.find("textbox", "Recovery code").input_value()
    await phone.press("I have kept it")

    # A code that was made here is kept.
    await phone.press("Sign out other devices")
    await phone.press("Yes, sign them out")
    await phone.sees("No other device was signed in")
    laptop = await visit()
    await laptop.page.goto(f"{server.url}/move#{code}")
    await laptop.press("Sign in")
    await laptop.sees("Signed in as")
    await expect(phone.find("dialog")).to_have_count(0)
