"""What the web app shows of a race agrees with its result."""

import re

import pytest
from playwright.async_api import expect

from tests.support import challenges
from tests.support.browser import CLIMB, FIRST_WASTE
from tests.support.challenges import finish
from tests.support.decks import DRAW, LADDER, LADDER_DEAL, LADDER_WIN
from tests.support.table import start
from tests.support.time_travel import fast_forward

pytestmark = pytest.mark.asyncio(loop_scope="session")


async def places_shown(visitor, places):
    rows = visitor.find("list", "Standings").get_by_role("listitem")
    await expect(rows.locator(".name")).to_have_text(list(places))
    await expect(rows.locator(".place")).to_have_text([str(place) for place in places.values()])


async def test_live_places_are_the_final_ones_and_the_time_shown_is_the_one_that_decided(
    visit, race, redis
):
    bob = await visit()
    rival = await race(bob)
    await places_shown(bob, {"Player A": 1, "Bob": 1})
    await bob.play(CLIMB[0])
    await rival.until(lambda s: any(each["n"] for each in s.progress.values()))
    await fast_forward(redis, rival, 10)
    await rival.move(LADDER_WIN[0])
    await fast_forward(redis, rival, 20)
    await bob.press(bob.stock)
    await expect(bob.stock).to_have_accessible_name("Draw (22 left)")
    await places_shown(bob, {"Bob": 1, "Player A": 2})
    await bob.page.reload()
    await places_shown(bob, {"Bob": 1, "Player A": 2})

    await rival.resign()
    await bob.resign()
    await bob.reaches("You win!")
    times = await bob.find("cell", re.compile(r"^\d:\d\d\.\d\d$")).all_inner_texts()
    assert (len(times), times) == (2, sorted(times))
    await expect(bob.find("list", "Podium")).to_contain_text(times[0])


_COLOURS = """(marks) => marks.map((mark) => [
  (mark.querySelector(".name") ?? mark.parentElement.querySelector(".name")).textContent,
  mark.style.getPropertyValue("--hue"),
])"""
_CUT_SHORT = """(names) => names.filter((name) => {
  const { left, right } = name.getBoundingClientRect();
  return name.scrollWidth > name.clientWidth + 1 || left < 0 || right > innerWidth;
}).map((name) => name.textContent)"""
_LINES_OF_SECOND_WORD = """(name) => {
  const text = document.createTreeWalker(name, NodeFilter.SHOW_TEXT).nextNode();
  const word = new Range();
  word.setStart(text, text.data.indexOf(" ") + 1);
  word.setEnd(text, text.data.lastIndexOf(" "));
  return word.getClientRects().length;
}"""


async def one_two(host, winner, runner_up):
    await start(host, winner, runner_up)
    await winner.move(*LADDER_WIN[:2])
    await runner_up.move(LADDER_WIN[0])
    await host.do("end_race", race=host.race)


async def test_a_full_series_goes_through_a_play_off_to_its_champions_own_podium(visit, table):
    rules = {"series": {"kind": "points", "races": 2}, "max_players": 20, "deal": LADDER_DEAL}
    host, first, second, *_ = await table.room(13, **rules)
    room = f"{host.person.gateway.url}/r/{host.code}"
    bob, wall = await visit(), await visit()
    await bob.join(room, "Bob Bartholomew Braithe")
    await wall.page.clock.install()
    await wall.page.goto(f"{room}/screen")
    await wall.sees("Bob Bartholomew")
    await one_two(host, first, second)
    await one_two(host, second, first)
    for visitor in (bob, wall):
        await visitor.sees(re.compile("Play-off: .*Player [BC].* and .* share the lead"))
    await expect(wall.find("region", "Series")).to_contain_text("and 2 more")
    await expect(wall.find("region", "Series")).to_be_in_viewport(ratio=1)

    # The host wins the deciding race, in which second place settles the series.
    await one_two(host, host, second)
    for visitor in (bob, wall):
        await visitor.reaches(re.compile("Player C.* is the champion!"))
        steps = visitor.find("list", "Podium").get_by_role("listitem")
        await expect(steps.first).to_contain_text(re.compile(r"Player C1\d+ points"))
        await visitor.sees(re.compile("The last race: .*Player A.* wins!"))
    await expect(bob.find("textbox", "Deck")).to_have_value(" ".join(LADDER))

    await first.do("leave")
    latecomer = await (await table.person("Latecomer")).join(host.code)
    await latecomer.do("say", text="hello")
    await bob.sees("hello")
    colours = await bob.page.locator(".avatar, .chart figcaption > span").evaluate_all(_COLOURS)
    for visitor in (bob, wall):
        await visitor.page.set_viewport_size({"width": 320, "height": 568})
        names = visitor.page.locator(":is(.podium, .scores, .chart) .name")
        assert await names.evaluate_all(_CUT_SHORT) == []

    await bob.page.set_viewport_size({"width": 768, "height": 1024})
    name = bob.page.locator(".scores .name", has_text="Bob").last
    assert await name.evaluate(_LINES_OF_SECOND_WORD) == 1, "a tablet has room for a long word"

    await wall.page.clock.fast_forward(10_000)
    await expect(wall.row("Latecomer")).to_be_visible()
    await expect(wall.find("list", "Podium")).to_have_count(0)
    colours += await wall.page.locator(".avatar").evaluate_all(_COLOURS)
    assert len({tuple(pair) for pair in colours}) == len(dict(colours)) == 15, "a colour each"


async def test_streak_scoring_from_the_lobby_charges_nothing_for_a_draw(visit, server, table):
    ann = await visit()
    await ann.host(server.url)
    await ann.configure(table, deal=LADDER_DEAL, countdown_s=0)
    await ann.page.get_by_text("All settings").click()
    await ann.find("combobox", "The winner has").select_option("streak")
    await ann.sees("A win earns 5 for each draw left")
    await ann.press("Start now")
    await ann.play(*CLIMB[:2], ann.stock)
    await ann.resign()
    await expect(ann.find("cell", "3 pts")).to_be_visible()


async def test_somebody_who_reads_the_replay_is_waited_for_and_called_to_the_next_race(visit, race):
    bob = await visit()
    rival = await race(bob, series={"kind": "first_to", "wins": 3})
    await rival.do("end_race", race=rival.race, call_off=True)
    await bob.sees("Called off", "sets no record and counts in no series")
    await bob.press(bob.find("link", "Watch the replay"))
    await rival.do("ready")
    await bob.sees("1 ready for the next race")
    await start(rival)
    await expect(bob.button("Resign")).to_be_visible()
    await bob.shows(FIRST_WASTE, 28)


async def test_a_host_removes_somebody_who_has_left_and_lets_them_back(visit, server, table):
    ann, eve = await visit(), await table.person("Eve")
    await ann.host(server.url)
    socket = await eve.join(ann.code)
    await socket.do("say", text="something foul")
    await ann.sees("something foul")
    await socket.do("leave")
    await ann.press("Remove \u2068Eve\u2069")
    await ann.press("Yes, remove them")
    await expect(ann.page.get_by_text("something foul")).to_have_count(0)
    assert await (await eve.knock(ann.code)).closed() == 4503

    await ann.page.reload()
    await ann.press("Let \u2068Eve\u2069 back in")
    await expect(ann.button("Let \u2068Eve\u2069 back in")).to_have_count(0)
    again = await eve.join(ann.code)
    await ann.press("Manage \u2068Eve\u2069")
    await ann.press("Free the seat")
    assert await again.closed() == 4500


async def test_history_and_the_replay_give_an_attempt_its_place_in_the_standings(
    visit, server, table
):
    ann, bob = await table.person("Ann"), await visit()
    challenge = await challenges.set_challenge(ann, deal=LADDER_DEAL)
    await finish(await challenges.begin(ann, challenge), LADDER_WIN[0], DRAW)
    await bob.page.goto(f"{server.url}/c/{challenge}")
    await bob.press("Start")
    await bob.resign()
    await bob.sees("2nd of 2")
    await ann.call("POST", f"/v1/challenges/{challenge}/close")
    await bob.comes_back()
    await bob.press(bob.find("link", "Watch your replay"))
    await bob.reaches("Replay")
    await bob.sees("2nd of 2")
    await bob.page.goto(f"{server.url}/me")
    await bob.sees("Challenge · 2nd of 2")
