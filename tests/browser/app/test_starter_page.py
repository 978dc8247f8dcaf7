"""clients/examples/browser.html, served from another origin as its author would serve it."""

import functools
import threading
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
from playwright.async_api import expect

from tests.support.decks import LADDER, LADDER_DEAL
from tests.support.node import ROOT
from tests.support.proxy import LOOPBACK, Proxy

pytestmark = pytest.mark.asyncio(loop_scope="session")


@pytest.fixture
def starter():
    files = functools.partial(SimpleHTTPRequestHandler, directory=ROOT / "clients")
    with ThreadingHTTPServer((LOOPBACK, 0), files) as site:
        threading.Thread(target=site.serve_forever).start()
        yield f"http://{LOOPBACK}:{site.server_port}/examples/browser.html"
        site.shutdown()


def face(card):
    return card[0].replace("T", "10") + dict(zip("CDHS", "♣♦♥♠", strict=True))[card[1]]


async def test_it_draws_a_board_and_shows_a_move_before_its_ack(starter, visit, server, table):
    [rival] = await table.room(1, deal=LADDER_DEAL)
    ann = await visit()
    cards = ann.page.locator("#board button")
    await ann.page.goto(starter)
    await ann.find("textbox", "Invite link").fill("ftp://nothing")
    await ann.press("Join")
    await ann.sees("is not a server's address")

    with Proxy(server.url) as proxy:
        await ann.find("textbox", "Invite link").fill(f"{proxy.url}/r/{rival.code}")
        await ann.press("Join")
        await ann.sees("Waiting for the race to start.")
        await rival.do("start")
        await expect(cards).to_have_count(28 + 2)
        with proxy.holding():
            await ann.play(face(LADDER[27]), face(LADDER[26]))
            await ann.sees("26 cards left, playing. Unanswered moves: 2.")
            await expect(cards.last).to_have_text(face(LADDER[26]))
            await expect(ann.button("..")).to_be_visible()
        await ann.sees("26 cards left, playing. Unanswered moves: 0.")
        await expect(ann.button(face(LADDER[17]))).to_be_visible()
        await ann.page.close()
