"""A knockout, a team series and a room's races, on a phone and on the big screen."""

import asyncio
import csv
import re

import pytest
from playwright.async_api import expect

from tests.browser.audit import Audit
from tests.support.browser import CLIMB, PHONE
from tests.support.decks import LADDER_DEAL, LADDER_WIN
from tests.support.table import start

pytestmark = pytest.mark.asyncio(loop_scope="session")

PROJECTOR = {"viewport": {"width": 1280, "height": 720}}


async def party(visit, server, table, guests):
    """Ann hosts from a phone. Returns her, the big screen, and sockets: hers, then her guests'."""
    ann, wall = await visit(PHONE), await visit(PROJECTOR)
    await ann.host(server.url)
    await ann.configure(table, deal=LADDER_DEAL, countdown_s=0, max_players=16)
    herself = table.stranger()
    herself.id, herself.token = await ann.stored("id"), await ann.stored("token")
    people = [herself, *[await table.person(f"Guest {chr(66 + n)}") for n in range(guests)]]
    sockets = [await person.join(ann.code) for person in people]
    await wall.page.goto(f"{server.url}/r/{ann.code}/screen")
    return ann, wall, sockets


async def spread(*racers):
    """Leaves these racers in this order, ahead of anybody who has not moved."""
    await asyncio.gather(
        *(racer.move(*LADDER_WIN[: len(racers) - n]) for n, racer in enumerate(racers))
    )


async def end(host):
    await host.do("end_race", race=host.race)
    await host.results()


def items(visitor, name):
    return visitor.find("list", name).get_by_role("listitem")


async def test_a_knockout_of_twelve_is_played_to_its_champion(visit, server, table):
    ann, wall, racers = await party(visit, server, table, guests=11)
    host, *guests = racers
    await ann.find("switch", "Knockout").check()
    await ann.find("switch", "Generated names").check()
    await ann.sees("each race drops the last quarter. Everyone goes by a generated name.")
    await host.until(lambda s: s.room["settings"]["generated_names"])

    def names(*sockets):
        return [host.seat(socket.id)["name"] for socket in sockets]

    await ann.sees(re.compile(f"Your name here is .{names(host)[0]}"))
    ranking = items(wall, "Standings")
    endangered = ranking.filter(has_text="In danger")

    await start(*racers)
    await wall.sees("Knockout, race 1", "The last 3 of 12 go out")
    await ann.sees("You are safe for now.")
    await spread(*guests)
    await expect(endangered).to_contain_text(names(*guests[-2:], host))
    await expect(endangered).to_have_count(3)
    await ann.sees("You are in danger!")
    with Audit(wall) as audit:
        await audit.screen("Knockout, race 1")
        await ann.play(*CLIMB[:4])
        await ann.sees("You are safe for now.")
        await expect(endangered).to_contain_text(names(*guests[-3:]))
        await end(host)
        await expect(items(wall, "Out in this race")).to_have_text(names(*guests[-3:]))
        await audit.screen("Out in this race")
    await ann.sees("You are still in the knockout.", "9 still in")

    # The best run of the second race is a latecomer's, and Ann stays on her first card.
    late = await (await table.person("Late")).join(host.code)
    await start(*racers, late)
    await spread(late, *guests[:8])
    await expect(ranking.filter(has_text="Latecomer")).to_contain_text(names(late))
    await expect(ranking.nth(9)).to_contain_text(names(late)[0])
    await expect(endangered).to_contain_text(names(*guests[6:8], host))
    await end(host)
    await ann.sees("You are out of the knockout.", "Out in race 2")
    await expect(ann.find("row").filter(has_text="Unranked")).to_have_count(4)

    # Ann is away for three races, which spares her browser the work of showing them.
    await ann.page.goto("about:blank")
    for staying in (4, 3, 2):
        await start(*racers)
        await spread(*guests[:staying])
        await end(host)
    await wall.sees("Next, the final", " against ".join(names(*guests[:2])))
    await start(*racers)
    await ann.page.goto(f"{server.url}/r/{host.code}")
    await ann.sees("You are out, and race unranked.")
    await wall.reaches("The final")
    await spread(guests[1], guests[0])
    await expect(ranking.first).to_contain_text(names(guests[1])[0])
    await end(host)
    for visitor in (wall, ann):
        await visitor.reaches(re.compile(f"{names(guests[1])[0]}. is the champion!"))
        await expect(items(visitor, "Podium")).to_contain_text(
            names(guests[1], guests[0], guests[2])
        )


async def test_uneven_teams_play_a_series(visit, server, table):
    ann, wall, racers = await party(visit, server, table, guests=4)
    host, bea, cal, dee, eve = racers
    await ann.find("combobox", "Teams").select_option("2 teams")
    await ann.find("combobox", "Series").select_option("First to 2 wins")
    await ann.sees("first to 2 wins. Played in 2 teams.")
    await ann.press("Shuffle teams")
    await expect(ann.button("Shuffle teams")).not_to_have_attribute("aria-busy", "true")
    for racer, team in zip(racers, (1, 2, 2, 2, 2), strict=True):
        await host.do("set_team", player=racer.id, team=team)
    await expect(items(ann, "Teams")).to_have_text(["Triangles 1", "Circles 4"])
    await ann.press("Manage \u2068Guest E\u2069")
    await ann.find("combobox", "Team").select_option("Triangles")
    await ann.press("Close")
    await expect(items(wall, "Teams")).to_have_text(["Triangles 2", "Circles 3"])
    await expect(items(ann, "Players")).to_contain_text(["Ann", "Guest E", "Guest B"])
    await ann.sees("You race for the Triangles.")

    with Audit(ann) as audit:
        await audit.screen("Lobby")
        await start(*racers)
        await spread(eve, bea, host, cal, dee)
        for visitor in (wall, ann):
            await expect(items(visitor, "Team scores")).to_have_text(
                ["Triangles 83%", "Circles 17%"]
            )
        await audit.screen("Tri Peaks")
        await end(host)
        assert [team["score"] for team in host.room["race"]["team_results"]] == [83, 17]
        await wall.sees("The Triangles win!", "the share of rivals that its racers beat")
        await audit.screen("Your team wins!")

    await ann.press("Lobby and rules")
    await ann.press(ann.find("switch", "Knockout"))
    await ann.press("Keep the series")
    await expect(ann.find("switch", "Knockout")).not_to_be_checked()
    await start(*racers)
    await spread(host, eve)
    await end(host)
    await wall.reaches("The Triangles are the champions!")
    await expect(items(wall, "Podium")).to_contain_text(["2 wins", "0 wins"])
    await ann.press(ann.find("link", "Watch the replay"))
    await ann.sees("Triangles · Move 0", "100%", re.compile(r"^Raced .*\d{4}"))


async def test_a_removed_champions_title_passes_on_every_screen(visit, server, table):
    ann, wall, (host, bob, cy) = await party(visit, server, table, guests=2)
    await host.do("configure", settings={"knockout": True})
    for _ in range(2):
        await start(host, bob, cy)
        await spread(cy, bob)
        await end(host)
    await ann.sees(re.compile("Guest C. is the champion"))
    await host.do("remove_player", player=cy.id)
    for screen in (ann, wall):
        await screen.sees(re.compile("Guest B. is the champion"))
    await ann.press(ann.find("link", "Past races"))
    await expect(ann.find("listitem")).to_contain_text([re.compile("Series won by .Guest B")] * 2)


async def test_a_rooms_races_are_listed_a_page_at_a_time(visit, server, table):
    host, guest = await table.room(2, deal=LADDER_DEAL, series={"kind": "first_to", "wins": 2})
    ann = await visit(PHONE)
    await ann.page.goto(f"{server.url}/r/{host.code.lower()}/races")
    await ann.reaches("No races yet")
    for _ in range(11):
        await start(host, guest)
        await spread(guest)
        await end(host)

    await ann.press(ann.find("link", "Back to the room"))
    await ann.press("Just watch")
    await ann.press(ann.find("link", "Past races"))
    races = ann.find("listitem")
    await expect(races).to_contain_text([f"Race {number}" for number in range(11, 1, -1)])
    await expect(races.first).to_contain_text(re.compile(r"\d{4}.*First: .Player B.*wins, race 1"))
    await expect(races.first).not_to_contain_text("Series won")
    await ann.press(races.first.get_by_text("2 results"))
    await expect(ann.find("rowheader")).to_contain_text(["Player B", "Player A"])
    with Audit(ann) as audit:
        await audit.screen("Races in room")

    async with ann.page.expect_download() as download:
        await ann.press(ann.find("link", "Download CSV"))
    lines = (await (await download.value).path()).read_text(encoding="utf-8-sig").splitlines()
    assert len(list(csv.DictReader(lines))) == 22
    await ann.press("Next")
    await expect(races).to_contain_text([re.compile(r"^Race 1.*race 1Series won by .Player B")])
    await ann.press(ann.find("link", "Replay of race 1"))
    await ann.reaches("Replay")

    ann.excuse("status of 404")
    await ann.page.goto(f"{server.url}/r/BCDFGH/races")
    await ann.reaches("That room isn't here")
