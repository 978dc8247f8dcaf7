"""Two friends, one far away, race through a tunnel. A stand-in plays the tunnel, on loopback."""

import asyncio
import contextlib
import re

import pytest
from playwright.async_api import expect

from tests.browser.audit import inaccessible
from tests.support.browser import CLIMB, PHONE, card_name
from tests.support.decks import DRAW, LADDER, LADDER_WIN
from tests.support.proxy import Proxy
from tests.support.table import Table
from tests.support.tunnel import StandIn

pytestmark = pytest.mark.asyncio(loop_scope="session")

PING_MS = 150
HUMAN_S_A_MOVE = 0.15
STOCK = [*LADDER[30:], LADDER[28]]
DECK = [*LADDER[:28], LADDER[29], *STOCK]
"""The ladder, under a whole stock that has to be drawn first. Every draw is a wait."""


@pytest.fixture
def cloudflared(tmp_path):
    with StandIn(tmp_path) as stand_in:
        yield stand_in


@pytest.fixture
def lines():
    """Ask for it before `visit`, so that what it holds outlasts the pages."""
    with contextlib.ExitStack() as stack:
        yield stack


def stopwatch(ms):
    return f"{ms // 60_000}:{ms // 1000 % 60:02}.{ms // 10 % 100:02}"


async def test_a_far_friend_finishes_second_and_wins_on_lag_credit(
    cloudflared, launch, redis, lines, visit
):
    server = launch("--redis-url", redis.url, "--no-rate-limits", "--share")
    ann, bob = await visit(), await visit(PHONE)
    invite = ann.find("textbox", "Invite link")
    await ann.host(server.url)
    await expect(invite).to_have_value(re.compile(rf"^https://.*/r/{ann.code}$"))

    # The tunnel comes back at another address, and the open lobby follows it.
    dead_link = await invite.input_value()
    cloudflared.latest.kill()
    await expect(invite).to_have_value(re.compile(rf"^(?!{re.escape(dead_link)})https://"))
    link = await invite.input_value()
    assert link == f"{cloudflared.latest.url}/r/{ann.code}"

    line = lines.enter_context(Proxy(cloudflared.latest.doors[0].url))
    line.delay(PING_MS / 2000)
    line.spared = b"GET /static/"
    async with Table(server) as table:
        await ann.configure(table, deal={"kind": "deck", "deck": DECK}, countdown_s=0)
        await bob.join(link.replace(cloudflared.latest.url, line.url))
        await expect(bob.gauge("Give back time lost to lag")).to_have_text("Yes")
        referee = await table.stranger().watch(ann.code)
        await ann.press("I'm ready")
        await bob.press("I'm ready")
        await referee.until(lambda s: s.room["phase"] == "racing")

        await bob.read_board()
        for card in STOCK:
            await bob.page.keyboard.press("d")
            await expect(bob.find("img", f"Waste: {card_name(card)}")).to_be_visible()
            # A person looks at the card. Only the time beyond this can be credited.
            await asyncio.sleep(HUMAN_S_A_MOVE)
        await ann.play_unseen(table, referee.race, [DRAW] * len(STOCK) + LADDER_WIN[:-1])
        await bob.play_unseen(table, referee.race, LADDER_WIN[:-1], len(STOCK) + 1)
        await referee.until(lambda s: [p["cards_left"] for p in s.progress.values()] == [1, 1])
        # Ann got this far first, and the live ranking takes the credit off as the results will.
        times = {
            referee.seat(player)["name"]: progress["reached_ms"] - progress["credit_ms"]
            for player, progress in referee.progress.items()
        }
        for friend in (ann, bob):
            await friend.shows(CLIMB[-2], 1)
            for name, ms in times.items():
                place = 1 + sum(other < ms for other in times.values())
                await expect(friend.row(name)).to_have_text(re.compile(f"^{place}.*1 left"))

        # Bob's last move waits on the line for Ann's, so no browser's speed is in the gap.
        with line.holding():
            await bob.play(CLIMB[-1])
            await expect(bob.gauge("Cards")).to_have_text("0")
            await ann.play(CLIMB[-1])
            await referee.until(lambda s: any(p["status"] == "won" for p in s.progress.values()))
        far, near = await referee.results()

    assert (far["player"], far["place"], near["place"]) == (await bob.stored("id"), 1, 2)
    assert far["elapsed_ms"] > near["elapsed_ms"]
    assert far["credit_ms"] >= (len(STOCK) - 1) * PING_MS
    await bob.reaches("You win!")
    await ann.reaches(re.compile("Bob.* wins!"))
    top_step = ann.find("list", "Podium").get_by_role("listitem").first
    clock, counted = stopwatch(far["elapsed_ms"]), stopwatch(far["elapsed_ms"] - far["credit_ms"])
    await expect(top_step).to_contain_text(re.compile(rf"Bob1{counted}{clock}\sless"))
    upset = re.compile(
        r"Lag credit changed the order\. .Bob. was \S+\ssec behind .Ann. on the clock"
    )
    await ann.sees(upset, f"{clock} on the clock, less")
    assert await inaccessible(ann.page) == []

    await ann.press(ann.find("link", "Watch the replay"))
    await ann.reaches("Replay")
    await ann.sees(upset, f"Time: {counted} ({clock} on the clock")
    await ann.page.goto(f"{server.url}/r/{bob.code}/screen")
    await ann.sees(upset, counted, f"{clock} less")
