"""A club: a room with a name, a table, and a place on the home page of each of its players."""

from datetime import UTC, datetime, timedelta

import pytest
from playwright.async_api import expect

from tests.browser.audit import Audit
from tests.support.browser import PHONE
from tests.support.decks import LADDER_DEAL
from tests.support.table import start

pytestmark = pytest.mark.asyncio(loop_scope="session")

TITLE = "<b>Friday</b> club"


async def test_a_club_is_named_found_again_ranked_and_deleted(visit, server, table):
    host, rival = await table.room(2, deal=LADDER_DEAL)
    link = f"{server.url}/r/{host.code}"
    await start(host, rival)
    await host.play_out()
    await rival.resign()
    await host.results()

    ann, cy = await visit(PHONE, timezone_id="UTC"), await visit()
    await cy.join(link, "Cy")
    await expect(cy.button("Name this room")).to_have_count(0)
    await ann.become(host.person, link)
    await ann.press("Lobby and rules")
    await ann.press("Name this room")
    await ann.find("textbox", "Room name").fill("x" * 61)
    await ann.press("Save")
    await ann.sees("The title has 61 characters; the most is 60.")
    await ann.find("textbox", "Room name").fill(TITLE)
    await ann.press("Save")
    await cy.reaches(TITLE)
    await expect(cy.page).to_have_title(f"{TITLE} · Tri Peaks Challenge")

    await ann.press(ann.find("link", "Club table"))
    await ann.sees("Rivals beaten")
    assert (await ann.page.reload()).ok
    await expect(ann.page.locator("tbody tr").first).to_contain_text("100%")
    await expect(ann.page.locator("tbody th .name")).to_have_text(["Player A", "Player B"])
    with Audit(ann) as audit:
        await audit.screen(TITLE)
    # Half an hour into a new month, the evening and its month are still those of the day before.
    await ann.page.clock.set_fixed_time(datetime(2020, 3, 1, 0, 30, tzinfo=UTC))
    dawn = datetime(2020, 2, 1, 6, tzinfo=UTC)
    for period, since in [("This month", dawn), ("Tonight", dawn + timedelta(days=28))]:
        await ann.press(period)
        csv = f"/r/{host.code}/table.csv?since={since.timestamp() * 1000:.0f}"
        await expect(ann.find("link", "Download CSV")).to_have_attribute("href", csv)

    bob = await visit()
    await bob.become(rival.person, server.url)
    await expect(bob.find("region", "Your rooms")).to_contain_text("Cy")
    await bob.press(f"Manage {TITLE}")
    await expect(bob.button("Delete the room")).to_have_count(0)
    await bob.press("Drop from your list")
    await expect(bob.find("region", "Your rooms")).to_have_count(0)

    newer = await host.person.create_room()
    await ann.page.goto(server.url)
    await expect(ann.page.locator(".gatherings bdi")).to_have_text([TITLE, f"Room {newer}"])
    await ann.press(f"Manage {TITLE}")
    await ann.press("Delete the room")
    await ann.press("Yes, delete it")
    await expect(ann.page.locator(".gatherings bdi")).to_have_text([f"Room {newer}"])
    await cy.reaches("This room has closed")
