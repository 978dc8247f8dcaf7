"""The rare turns of a party: a crowd's table, teams that tie, and a void knockout."""

import pytest
from playwright.async_api import expect

from tests.browser.contest.test_knockouts_and_teams import end, party, spread
from tests.support.table import start

pytestmark = pytest.mark.asyncio(loop_scope="session")


async def test_tied_teams_play_off_and_a_long_table_folds(visit, server, table):
    ann, wall, racers = await party(visit, server, table, guests=9)
    host, *guests = racers
    await host.do("configure", settings={"teams": 2, "series": {"kind": "first_to", "wins": 1}})
    await start(*racers)
    ones, twos = ([g for g in guests if host.seat(g.id)["team"] == team] for team in (1, 2))
    await spread(ones[0], twos[0], twos[1], ones[1])
    await end(host)
    for visitor in (ann, wall):
        await visitor.sees("Play-off: Triangles and Circles share the lead.")

    await ann.press("Lobby and rules")
    await ann.reaches("Lobby")
    rows = ann.find("region", "Series").get_by_role("table").last.get_by_role("rowheader")
    await expect(rows).to_contain_text(["Guest", "Guest", "Guest", "Ann"])
    await expect(rows).to_have_count(4)
    await ann.press("Show all 10")
    await expect(rows).to_have_count(10)
    await ann.press("Show fewer")
    await expect(rows).to_have_count(4)


async def test_a_void_knockout_has_no_winner(visit, server, table):
    ann, wall, (host, *finalists) = await party(visit, server, table, guests=2)
    await host.do("configure", settings={"knockout": True})
    await start(host, *finalists)
    await spread(*finalists)
    await end(host)
    for finalist in finalists:
        await finalist.do("leave")
    late = await (await table.person("Late")).join(host.code)
    await start(host, late)
    await wall.sees("All who are still in are missing")
    await spread(host)
    await end(host)
    for visitor in (ann, wall):
        await visitor.reaches("The knockout is void")
        await visitor.sees("All who were still in missed this race.")

    await ann.press(ann.find("link", "Watch the replay"))
    await ann.reaches("Replay")
    await expect(ann.page.get_by_text("Unranked")).to_have_count(2)
    await wall.page.goto(f"{server.url}/r/{host.code}/races")
    await expect(wall.find("listitem").first).to_contain_text("The knockout is void")
