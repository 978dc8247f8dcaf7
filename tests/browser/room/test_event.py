"""An event in the browser: planning it, being taken through its rounds, and its results."""

import asyncio
import csv
import re
from collections import Counter
from datetime import UTC, datetime, timedelta

import pytest
from playwright.async_api import expect

from tests.browser.audit import Audit
from tests.support import events
from tests.support.browser import LAN_HOST, PHONE
from tests.support.time_travel import skip_ahead

pytestmark = pytest.mark.asyncio(loop_scope="session")

GO_HIDDEN = """() => {
  Object.defineProperty(document, "hidden", { value: true, configurable: true });
  document.dispatchEvent(new Event("visibilitychange", { bubbles: true }));
}"""


@pytest.fixture
def origin(server):
    """Not loopback by name, so that invites have their QR codes."""
    return f"http://{LAN_HOST}:{server.port}"


async def enter(visitor, link, name):
    await visitor.page.goto(link)
    await visitor.find("textbox", "Your name").fill(name)
    await visitor.press("Enter the event")
    await visitor.sees("You're in.")


async def seat_of(visitor, table):
    """Has a page ask for its heat, as a hidden tab does minutes ahead. Gives a socket beside it."""
    async with visitor.page.expect_response(re.compile("/heats$")) as asked:
        await visitor.page.evaluate("delete document.hidden")
        await visitor.comes_back()
        await visitor.page.evaluate(GO_HIDDEN)
    room = await (await asked.value).json()
    twin = table.stranger()
    twin.token = await visitor.stored("token")
    return await twin.join(room["code"])


async def table_of(visitor):
    """Every page of the standings, as each name's total."""
    panel = visitor.page.locator("section", has=visitor.heading("Standings"))
    totals = {}
    for first in (1, 11, 21):
        await expect(panel.locator(".pager")).to_contain_text(re.compile(rf"\D{first}\D+\d+ of"))
        for row in await panel.locator("tbody tr:not(.footnote)").all():
            name, points = row.locator(".name"), row.locator("td").last
            totals[await name.inner_text()] = int(await points.inner_text())
        if first < 21:
            await visitor.press("Next")
    return totals


async def test_thirty_play_three_rounds_with_a_latecomer_and_a_reload(visit, table, redis, origin):
    crowd = [await table.person(f"Player {n}") for n in range(28)]
    event = await events.plan(crowd[0], break_s=600, countdown_s=0)
    link = f"{origin}/e/{event['id']}"
    ann, late = await visit(PHONE), await visit()
    await enter(ann, link, "Ann")
    names, totals, visitors = {}, Counter(), [ann]

    for number in (1, 2, 3):
        events.skip_to(redis, event["id"], number, after_s=-140)
        twins = [await seat_of(visitor, table) for visitor in visitors]
        sockets = await events.seated(crowd, event)
        events.skip_to(redis, event["id"], number)
        await events.dealt([*twins, *sockets])
        boards = [await visitor.read_board() for visitor in visitors]
        assert boards[0] == boards[-1]
        await ann.sees(f"Round {number} of 3")
        if number == 1:
            await enter(late, link, "Late")
            await late.sees("This round began without you.")
        if number == 2:
            await ann.page.reload()
            assert await ann.read_board() == boards[0]

        async def play(index, socket, number=number):
            for _ in range((index * number) % 5):
                await socket.move(socket.board["legal"][0])
            await socket.resign()

        await asyncio.gather(*(play(*each) for each in enumerate(sockets)))
        for visitor in visitors:
            await visitor.page.evaluate("delete document.hidden")
            await visitor.press(visitor.stock)
            await visitor.resign()
        results = {r["player"]: r for s in [*twins, *sockets] for r in await s.results()}
        names |= {r["id"]: r["name"] for s in [*twins, *sockets] for r in s.room["race"]["racers"]}
        totals.update({names[p]: n for p, n in events.points_of([*results.values()]).items()})
        assert len(results) == 28 + len(visitors)
        await ann.comes_back()
        await ann.reaches(re.compile(rf"You are \d+\w\w, with {totals['Ann']} point"))
        await ann.reaches(f"Your heat in round {number}")
        await asyncio.gather(*(socket.close() for socket in [*twins, *sockets]))
        visitors = [ann, late]

    await late.comes_back()
    await late.sees("This event is over.")
    assert await table_of(late) == totals
    async with late.page.expect_download() as download:
        await late.press(late.find("link", "Download as CSV"))
    lines = (await (await download.value).path()).read_text("utf-8-sig").splitlines()
    assert {row["name"]: int(row["points"]) for row in csv.DictReader(lines)} == totals
    await expect(late.find("list", "Podium")).to_contain_text(f"{max(totals.values())} points")
    await expect(late.find("link", re.compile("^Round 3: "))).to_have_count(0)
    events.skip_to(redis, event["id"], 3, after_s=events.LIMIT_S + 1)
    for code, race in {socket.code: socket.race for socket in sockets}.items():
        skip_ahead(redis, code, race, events.LIMIT_S + 1)
    await late.comes_back()
    with Audit(late) as audit:
        await audit.screen("Standings")
        await late.press(late.find("link", re.compile("^Round 3: ")).first)
        await expect(late.find("slider")).to_be_visible()
        await late.page.goto(f"{link}/screen")
        await audit.screen("Friday Night")
        await expect(late.find("list", "Podium")).to_be_visible()


async def test_an_organiser_plans_moves_cancels_and_runs_it_again(visit, table, origin):
    ann, bob = await visit(timezone_id="Asia/Kolkata"), await visit(PHONE, timezone_id="Etc/GMT+5")
    day = datetime.fromtimestamp(events.now_ms() / 1000 + 3 * 86_400, UTC).date()
    start = ann.page.get_by_label("Starts, in your time zone")
    with Audit(ann) as audit:
        await ann.page.goto(f"{origin}/events/new")
        await ann.find("textbox", "Title").fill("Cards, <b>cake</b>; tea")
        await audit.screen("Plan an event")
        await ann.press("Create the event")
        await audit.screen("Cards, <b>cake</b>; tea")
    link, path = ann.page.url, ann.page.url.removeprefix(origin)
    await start.fill(f"{day}T20:00")
    await ann.press("Move the start")
    await ann.sees("The start is moved")
    async with ann.page.expect_download() as download:
        await ann.press(ann.find("link", "Add to calendar"))
    calendar = (await (await download.value).path()).read_text()
    assert f"DTSTART:{day:%Y%m%d}T143000Z" in calendar
    assert r"SUMMARY:Cards\, <b>cake</b>\; tea" in calendar
    preview = await ann.page.evaluate("async (path) => (await fetch(path)).text()", path)
    assert 'content="Cards, &lt;b&gt;cake&lt;/b&gt;; tea"' in preview

    await enter(bob, link, "Bob")
    await bob.sees(re.compile(r"9:30\sAM GMT-5"))
    await bob.press("Withdraw")
    await bob.press("Enter the event")
    await bob.sees("You're in.")
    await ann.comes_back()
    await ann.press(ann.button(re.compile("^Remove .Bob")))
    await ann.press("Yes, remove them")
    await ann.sees("Nobody has entered.")
    await bob.comes_back()
    bob.excuse("403")
    await bob.press("Enter the event")
    await bob.sees("The organiser has removed you from this event.")

    await ann.press(ann.page.get_by_text("Generated names"))
    await expect(ann.page.get_by_text("Organised by")).not_to_contain_text(await ann.stored("name"))
    await ann.press("Cancel the event")
    await ann.press("Yes, cancel it")
    await ann.sees("The organiser has cancelled this event.")
    await ann.press(ann.find("link", "Run it again"))
    await expect(start).to_have_value(f"{day + timedelta(days=7)}T20:00")
    await ann.press("Create the event")
    await ann.sees("Starts in")


async def test_a_lone_entrant_holds_one_socket_from_round_to_round(visit, table, redis, origin):
    organiser, ann, sockets = await table.person("Olga"), await visit(PHONE), []
    event = await events.plan(organiser, countdown_s=0)
    ann.page.on("websocket", lambda socket: sockets.append(socket))
    await enter(ann, f"{origin}/e/{event['id']}", "Ann")
    events.skip_to(redis, event["id"], 1, after_s=-140)
    twin = await seat_of(ann, table)
    events.skip_to(redis, event["id"], 1)
    await events.dealt([twin])
    await ann.read_board()

    events.skip_to(redis, event["id"], 2, after_s=-140)
    await seat_of(ann, table)
    assert len(sockets) == 1
    async with ann.page.expect_websocket():
        await twin.resign()
    await ann.sees("You are 1st, with 0 points", "nobody else has entered")

    await organiser.call("POST", f"/v1/events/{event['id']}/cancel")
    await ann.sees("The organiser has cancelled the remaining rounds.")


async def test_events_without_a_race_say_why_and_next_week_keeps_the_hour(
    visit, table, redis, origin
):
    event = await events.plan(await table.person("Olga"), for_bots=True, rounds=1)
    ann = await visit(timezone_id="America/New_York")
    await ann.page.goto(f"{origin}/e/{event['id']}")
    await ann.sees("This event is for declared bots")
    events.skip_to(redis, event["id"], 1, after_s=events.LIMIT_S + 1)
    await ann.comes_back()
    await ann.sees("This event is over, and nobody raced.")

    # New York's clocks go forward on the night after this.
    evening = datetime.fromisoformat("2040-03-10T20:00-05:00").timestamp() * 1000
    moved = event | {"starts_at": evening}
    await ann.page.route("**/v1/events/*", lambda route: route.fulfill(json=moved), times=1)
    await ann.press(ann.find("link", "Run it again"))
    await expect(ann.page.get_by_label("Starts, in your")).to_have_value("2040-03-17T20:00")

    ann.excuse("404")
    await ann.page.goto(f"{origin}/e/nothing")
    await ann.reaches("That event isn't here")
