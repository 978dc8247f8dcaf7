"""The big screen: whom it invites and names, open boards, and its form for a stream."""

import asyncio
import re

import pytest
from playwright.async_api import expect

from tests.support.browser import CLIMB, LAN_HOST
from tests.support.decks import LADDER_DEAL, LADDER_WIN
from tests.support.table import start

pytestmark = pytest.mark.asyncio(loop_scope="session")


async def big_screen(visit, server, host):
    wall = await visit({"viewport": {"width": 1280, "height": 720}})
    await wall.page.goto(f"{server.url}/r/{host.code}/screen")
    return wall


async def test_it_invites_only_while_there_is_a_seat_to_take(visit, server, table):
    host, _ = await table.room(2, max_players=2)
    wall = await big_screen(visit, server, host)
    code = wall.page.get_by_text(f"{host.code[:3]} {host.code[3:]}")
    await wall.sees("This room is full.")
    await expect(code).to_be_hidden()
    await host.do("configure", settings={"max_players": 3})
    await expect(code).to_be_visible()
    await host.do("lock")
    await wall.sees("This room is locked.")
    await expect(code).to_be_hidden()


async def test_a_series_of_teams_lists_twelve_players(visit, server, table):
    series = {"kind": "first_to", "wins": 2}
    host, *guests = await table.race(12, deal=LADDER_DEAL, max_players=12, teams=4, series=series)
    await guests[0].move(LADDER_WIN[0])
    await host.do("end_race", race=host.race)
    wall = await big_screen(visit, server, host)
    players = wall.find("rowheader").filter(has_text="Player")
    await expect(players).to_have_count(12)
    await expect(players.last).to_be_in_viewport(ratio=1)


async def test_open_boards_show_the_leaders_and_then_a_close_finish(visit, server, table):
    racers = await table.room(5, deal=LADDER_DEAL, open_boards="everyone")
    host, *_, second, first = racers
    wall = await big_screen(visit, server, host)
    await start(*racers)
    boards = wall.page.locator(".live-boards .run")
    await first.move(*LADDER_WIN[:3])
    await expect(boards).to_have_count(4)
    await expect(boards.filter(has_text="Player E").get_by_role("img")).to_have_accessible_name(
        f"Waste: {CLIMB[2]}"
    )
    await asyncio.gather(first.move(*LADDER_WIN[3:27]), second.move(*LADDER_WIN[:27]))
    await wall.sees("Neck and neck!")
    await expect(boards).to_have_count(2)
    await expect(boards.filter(has_text=re.compile("Player [DE]"))).to_have_count(2)

    await asyncio.gather(first.move(LADDER_WIN[27]), second.move(LADDER_WIN[27]))
    await host.do("end_race", race=host.race)
    won, lost = (each["reached_ms"] - each["credit_ms"] for each in (await host.results())[:2])
    await expect(wall.find("list", "Podium")).to_be_visible()
    remark = wall.page.get_by_text(f"A photo finish: won by {(lost - won) / 1000:g} sec.")
    await expect(remark).to_have_count(int(0 < lost - won <= 2000))


async def test_only_the_form_for_a_stream_may_be_embedded(visit, server, table):
    host, guest = await table.room(2)
    wall = await big_screen(visit, server, host)
    link = await wall.find("link", "For a stream").evaluate("(link) => link.href")
    await wall.page.goto(f"{server.url}/v1/server".replace("127.0.0.1", LAN_HOST))
    await wall.page.set_content(f'<iframe src="{link}" width="1000" height="600"></iframe>')
    frame = wall.page.frame_locator("iframe")
    await expect(frame.get_by_text("Player B")).to_be_visible()
    assert not re.search(f"{host.code[:3]} ?{host.code[3:]}", await wall.page.frames[1].content())
    for layer in ("html", "body", "main"):
        await expect(frame.locator(layer)).to_have_css("background-color", "rgba(0, 0, 0, 0)")
        await expect(frame.locator(layer)).to_have_css("background-image", "none")
    await start(host, guest)
    await expect(frame.get_by_role("list", name="Standings")).to_be_visible()
    await expect(frame.locator(".live-boards")).to_be_hidden()

    wall.excuse("status of 404")
    await wall.page.set_content(f'<iframe src="{link.replace(host.code, "BCDFGH")}"></iframe>')
    await expect(frame.get_by_role("heading", name="That room isn't here")).to_be_visible()
    await expect(frame.locator("a, button")).to_have_count(0)
    for path in (f"/r/{host.code}/screen", f"/r/{host.code}?stream", "/?stream"):
        answer = await host.person.request("GET", path)
        assert "frame-ancestors 'none'" in answer.headers["content-security-policy"]


async def test_a_removed_player_leaves_the_race_and_the_podium(visit, server, table):
    host, rude, ruder, guest = await table.race(4, deal=LADDER_DEAL, open_boards="everyone")
    for moves, racer in enumerate((guest, ruder, rude), 1):
        await racer.move(*LADDER_WIN[:moves])
    wall = await big_screen(visit, server, host)
    await expect(wall.page.get_by_text("Player B")).to_have_count(2)
    await host.do("remove_player", player=rude.id)
    await expect(wall.page.get_by_text("Player B")).to_have_count(0)
    await host.do("end_race", race=host.race)
    await wall.reaches(re.compile("Player C. wins"))
    await host.do("remove_player", player=ruder.id)
    await wall.reaches(re.compile("Player D. wins"))
    await expect(wall.page.get_by_text(re.compile("Player [BC]"))).to_have_count(0)
