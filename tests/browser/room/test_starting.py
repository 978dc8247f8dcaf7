"""A race starts when the host means it to, with the people and the cards that they meant."""

import pytest
from playwright.async_api import expect

from tests.support.browser import FIRST_WASTE, LAPTOP, PHONE
from tests.support.contests import race_in_order
from tests.support.decks import LADDER, LADDER_DEAL
from tests.support.time_travel import fast_forward

pytestmark = pytest.mark.asyncio(loop_scope="session")


async def hosting(visit, table, guests, device=LAPTOP, **settings):
    """Returns the host in a browser, and then a socket of hers and one for each guest."""
    sockets = await table.room(1 + guests, **settings)
    ann, host = await visit(device), sockets[0]
    await ann.become(host.person, f"{host.person.gateway.url}/r/{host.code}")
    await ann.reaches("Lobby")
    return ann, *sockets


async def test_a_guest_waits_for_the_host_and_agrees_again_to_a_head_start(visit, table, redis):
    [host] = await table.room(1, deal=LADDER_DEAL)
    await host.do("add_bot", strength="casual")
    bob = await visit(PHONE)
    await bob.join(f"{host.person.gateway.url}/r/{host.code}")
    await bob.press("I'm ready")
    await bob.sees("1 of 2 ready")
    await host.do("head_start", player=host.id, seconds=0)
    assert host.seat(await bob.stored("id"))["ready"]
    await host.do("head_start", player=host.id, seconds=3)
    await bob.sees("0 of 2 ready")

    await host.close()
    await expect(bob.row("Player A")).to_contain_text("Away")
    himself = table.stranger()
    himself.token = await bob.stored("token")
    await fast_forward(redis, await himself.join(host.code), 20)
    await bob.press("I'm ready")
    await bob.sees("Waiting for \u2068Player A\u2069 to come back")
    back = await host.person.join(host.code)
    assert back.room["phase"] == "lobby"
    await back.do("ready")
    await back.until(lambda s: s.board)


async def test_the_host_is_asked_before_a_start_puts_an_absent_contender_out(visit, table):
    ann, host, bob, cy = await hosting(visit, table, 2, deal=LADDER_DEAL, knockout=True)
    await race_in_order(host, [host, bob, cy])
    for socket in (bob, cy):
        await socket.close()
    await ann.sees("Away: \u2068Player B\u2069, ")
    await ann.press("Start now")
    await ann.sees("Start without \u2068Player B\u2069?", "is out of the knockout")
    await ann.press("Wait for them")
    await host.do("sync")
    assert host.room["phase"] == "results"
    await ann.press("Start now")
    await ann.press("Start anyway")
    await ann.shows(FIRST_WASTE, 28)


@pytest.mark.parametrize("how", ["Start now", "I'm ready"])
async def test_what_is_typed_is_dealt_without_pressing_use(visit, table, how):
    ann, _, bob = await hosting(visit, table, 1)
    await ann.press("I'm ready")
    await expect(ann.button("Wait, not yet")).to_be_visible()
    await ann.page.get_by_text("Seed or deck").click()
    box = ann.find("textbox", "Seed, or a seed's link")
    await box.fill(" ".join(LADDER[:-1]))
    await expect(ann.button("I'm ready")).to_be_visible()
    await ann.page.reload()
    await ann.press(how)
    await ann.sees("That is 51 cards, and a deck for this game has 52. Missing: \u2066K♠\u2069.")
    await expect(box).to_be_focused()

    await box.fill(" ".join(LADDER))
    await ann.press(how)
    await bob.until(lambda s: s.room["settings"]["deal"]["kind"] == "deck")
    await bob.send("ready")
    await ann.shows(FIRST_WASTE, 28)


async def test_the_host_opens_the_boards_and_is_asked_before_a_deck_is_dropped(visit, table):
    ann, host = await hosting(visit, table, 0, deal=LADDER_DEAL)
    bob = await visit(PHONE)
    await bob.join(ann.page.url)
    await ann.page.get_by_text("All settings").click()
    await ann.find("combobox", "Who can watch boards").select_option("everyone")
    await expect(bob.gauge("Who can watch boards")).to_have_text("Everyone (sets no record)")

    await ann.press("Golf")
    await ann.press("Keep the deck")
    await host.do("sync")
    assert host.room["settings"]["deal"]["kind"] == "deck"
    await ann.press("Golf")
    await ann.press("Yes, drop the deck")
    await host.until(lambda s: s.room["settings"]["game"] == "golf")


@pytest.mark.parametrize("device", [PHONE, {"viewport": {"width": 1280, "height": 1400}}])
async def test_buttons_stay_put_as_people_arrive_and_get_ready(visit, table, device):
    ann, host = await hosting(visit, table, 0, device, auto_start=False)
    names = ["I'm ready", "Start now", "Add a bot: Casual", "Golf"]
    before = [await ann.button(name).bounding_box() for name in names]
    for number in range(9):
        guest = await (await table.person(f"Guest {number}")).join(host.code)
        await guest.do("ready")
    await host.do("ready")
    await ann.sees("10 players", "Waiting for the host to start")
    names[0] = "Wait, not yet"
    assert [await ann.button(name).bounding_box() for name in names] == before
