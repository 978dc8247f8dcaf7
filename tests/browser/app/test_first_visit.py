"""From the home page to the rematch."""

import re

import pytest
from playwright.async_api import expect

from tests.support.browser import CLIMB, FIRST_WASTE, PHONE
from tests.support.decks import LADDER_DEAL
from tests.support.time_travel import skip_ahead

pytestmark = pytest.mark.asyncio(loop_scope="session")


async def test_a_laptop_and_a_phone_go_from_an_invite_through_a_race_to_a_rematch(
    visit, server, table, redis
):
    ann, bob = await visit(permissions=["clipboard-read", "clipboard-write"]), await visit(PHONE)
    await ann.host(server.url)
    await ann.sees("Only this computer can reach the server", re.compile("^--host 0.0.0.0$"))
    await ann.press("Copy")
    await ann.sees("Copied")
    await bob.page.goto(await ann.page.evaluate("navigator.clipboard.readText()"))
    await bob.reaches(re.compile("Ann.* challenges you to Tri Peaks"))
    room = await table.stranger().get(f"/v1/rooms/{ann.code}")
    assert len(room["players"]) == 1, "looking at an invite takes no seat"
    await ann.configure(table, deal=LADDER_DEAL, finish_window_s=120)

    await bob.join()
    await bob.press("I'm ready")
    await expect(ann.row("Bob")).to_contain_text("Ready")
    await ann.press("I'm ready")
    await expect(ann.announcements).to_contain_text(re.compile("[123]Waste"))
    assert await ann.read_board() == await bob.read_board() == CLIMB[9::-1]

    # So that however quick the machine, nobody is marked as too fast.
    race = (await table.stranger().get(f"/v1/rooms/{ann.code}"))["race"]
    skip_ahead(redis, ann.code, race["id"], 5)
    await bob.play(*CLIMB[:5])
    await expect(bob.gauge("Streak")).to_have_text("5")
    await expect(ann.row("Bob")).to_contain_text("23 left")
    await ann.play(*CLIMB)
    await ann.reaches("You cleared it!")
    await bob.sees("Ends in")
    await bob.play(*CLIMB[5:20])
    await expect(ann.row("Bob")).to_contain_text("8 left")
    await bob.play(*CLIMB[20:])

    await ann.reaches("You win!")
    await bob.reaches(re.compile("Ann.* wins!"))
    await expect(bob.find("list", "Podium").get_by_role("listitem")).to_contain_text(["Ann", "Bob"])
    await expect(bob.find("rowheader")).to_contain_text(["Cleared · 28 moves"] * 2)
    await expect(bob.find("img", "Cards left over time")).to_be_visible()

    await bob.press(bob.find("link", "Watch the replay"))
    wastes = bob.find("img", re.compile("^Waste"))
    await expect(wastes).to_have_count(2)
    await expect(bob.find("img", f"Waste: {FIRST_WASTE}")).to_have_count(2)
    await bob.find("slider", "Race time").press("End")
    await expect(bob.page.get_by_text("Move 28 · 0 left · Cleared")).to_have_count(2)
    await bob.press(bob.find("link", "Back to the room"))

    await bob.press("Rematch")
    await ann.sees("1 of 2 ready for a rematch")
    await ann.press("Rematch")
    for racer in (ann, bob):
        await racer.shows(FIRST_WASTE, 28)


async def test_solo_is_one_click_and_a_deal_can_be_raced_again_or_shared(visit, server, table):
    ann = await visit()
    await ann.page.goto(server.url)
    await ann.press("Play solo")
    first_deal = await ann.read_board()

    await ann.press("Resign")
    await expect(ann.button("Keep playing")).to_be_focused()
    await ann.press("Keep playing")
    await ann.press(ann.stock)
    await expect(ann.stock).to_have_accessible_name("Draw (22 left)")
    await ann.resign()

    await ann.press("Race this deal again")
    assert await ann.read_board() == first_deal
    await ann.resign()
    await ann.press("New deal")
    second_deal = await ann.read_board()
    assert second_deal != first_deal
    await ann.resign()

    await ann.press(ann.find("link", "Watch the replay"))
    replay = await ann.find("textbox", "Link to this replay").input_value()
    await ann.press(ann.find("link", "Back to the room"))
    await ann.press("Lobby and rules")
    await ann.press("Add seats")
    await expect(ann.button("I'm ready")).to_be_visible()

    stranger = await visit()
    await stranger.page.goto(replay)
    await stranger.press("Play")
    await stranger.sees("Move 0 · 28 left · Resigned")
    await stranger.press("Race this deal")
    await stranger.sees("The host chose this deal", "Fresh deals follow.")
    room = f"/v1/rooms/{stranger.code}"
    assert (await table.stranger().get(room))["settings"]["countdown_s"] == 3
    await stranger.configure(table, countdown_s=0)
    await stranger.press("Start now")
    assert await stranger.read_board() == second_deal
    await stranger.resign()
    await expect(stranger.find("region", "Next race")).to_contain_text("Changed · Deals:")
    await stranger.press("New deal")
    assert await stranger.read_board() != second_deal


@pytest.mark.parametrize(
    ("path", "way_in"),
    [("/", "Race a friend"), ("/r/{code}", "Join the race"), ("/daily/triple_scorpion", "Start")],
    ids=["home", "invite", "daily"],
)
async def test_the_first_load_is_under_125_kb_and_comes_from_this_server_alone(
    visit, server, table, record_property, path, way_in
):
    code = await (await table.person("Bob")).create_room()
    ann, requests = await visit(), []
    ann.page.on("request", lambda request: requests.append(request))
    network, sizes = await ann.page.context.new_cdp_session(ann.page), []
    network.on("Network.loadingFinished", lambda load: sizes.append(load["encodedDataLength"]))
    await network.send("Network.enable")
    await ann.page.goto(server.url + path.format(code=code), wait_until="networkidle")
    await expect(ann.button(way_in)).to_be_visible()

    total = sum(sizes)
    record_property("first_load_bytes", total)
    assert 10_000 < total < 125_000
    assert all(request.url.startswith(server.url) for request in requests)
