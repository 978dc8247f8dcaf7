"""The playground in /docs, used as a client's author would use it."""

import asyncio
import json
import re

import pytest
from playwright.async_api import expect

from tests.support.browser import LAN_HOST
from tests.support.decks import LADDER_DEAL, LADDER_WIN
from tests.support.node import node_package

pytestmark = pytest.mark.asyncio(loop_scope="session")

AWKWARD = """it's <b>"$HOME"</b> `id` \\ é!"""


class Playground:
    def __init__(self, visitor):
        self.visitor, self.page = visitor, visitor.page
        self.rows = self.page.locator(".log label")
        self.json = self.page.get_by_label("JSON", exact=True)
        self.shown = self.page.locator(".inspector pre")
        self.schema = self.page.locator(".inspector div.pane")

    def button(self, name):
        # Finding by role is slow on a page as long as the reference.
        return self.page.locator("button", has_text=re.compile(f"^{name}$")).first

    def row(self, title):
        return self.rows.filter(has=self.page.get_by_text(title, exact=True)).last

    async def press(self, name):
        await self.visitor.press(self.button(name))

    async def choose(self, example):
        await self.page.locator("#playground-Example").select_option(example)

    async def send(self, example, body=None):
        await self.choose(example)
        if body:
            await self.json.fill(json.dumps(body, indent=2))
        await self.press("Send")

    async def says(self, text):
        await expect(self.page.locator(".playground")).to_contain_text(text)


async def test_an_author_races_a_bot_breaks_things_and_copies_a_request(visit, server):
    ann = await visit()
    ann.excuse("status of 422")
    page, playground = ann.page, Playground(ann)
    requests = []
    page.on("request", lambda request: requests.append(request.url.rpartition("/")[2]))
    stored = '{"token": "of the web app"}'
    await page.add_init_script(f"localStorage.tripeaks ??= '{stored}'")
    # Off loopback, plain HTTP has no clipboard API.
    await page.goto(f"http://{LAN_HOST}:{server.port}/docs")
    styles = {"reference.css", "colours.css"}
    assert set(requests) - {"icon.svg"} == {"docs", "early.js", "loader.js", *styles}

    await page.locator("#playground > summary").press("Enter")
    await playground.press("Add a bot")
    await playground.says("Make a player first.")
    await playground.press("Make a player")
    await expect(playground.shown).to_contain_text('"bot": true')
    await expect(playground.schema).to_contain_text("Credentials")
    unhurried = {"countdown_s": 0, "finish_window_s": 7200, "time_limit_s": 7200}
    await playground.send("POST /v1/rooms", {**unhurried, "deal": {"kind": "random"}})
    await expect(playground.row("snapshot")).to_be_visible()
    await playground.press("Add a bot")
    await playground.press("Start a race")

    # The focus stays among the moves, and an example that was not edited keeps up with the board.
    await playground.choose("move")
    await playground.button("draw").press("Enter")
    await expect(playground.json).to_have_value(re.compile('"n": 2,'))
    await page.keyboard.press("Enter")
    await expect(playground.json).to_have_value(re.compile('"n": 3,'))
    await playground.json.press("Control+Enter")
    await expect(playground.json).to_have_value(re.compile('"n": 4,'))

    await playground.json.fill('{\n  "type": "ping",\n}')
    await playground.press("Send")
    await playground.says("Line 2, column 17: JSON allows no comma after the last item.")
    await playground.send("start")
    await playground.says("What to do: wait for the next")

    await playground.choose("say")
    await playground.json.fill(json.dumps({"type": "say", "text": AWKWARD}, indent=2))
    await playground.press("Copy as curl")
    await playground.says("Copied.")
    await playground.json.fill("")
    await playground.json.press("Control+V")
    copied = (await playground.json.input_value()).replace(LAN_HOST, "127.0.0.1")
    shell = await asyncio.create_subprocess_shell(f"{copied} --noproxy '*' --fail --silent")
    assert await shell.wait() == 0
    await playground.row("chat").click()
    assert json.loads(await playground.shown.inner_text())["line"]["text"] == AWKWARD

    await playground.press("Disconnect")
    await playground.send("ping")
    await playground.says("The socket is not open.")
    await page.locator("#playground-Send-over").select_option("REST")
    await playground.send("ping", {"type": "ping", "colour": "red"})
    await playground.row("422 invalid_message").click()
    await expect(playground.schema).to_contain_text("Problem")
    await playground.send("POST /v1/rooms/{code}/commands")
    await expect(playground.rows.last).to_contain_text('"type":"snapshot"')
    await playground.row("join").click()
    await page.locator(".inspector button").click()
    join = re.compile(r"""Tripeaks-Token: \w.*--data-raw '{"type":"join"}'$""", re.DOTALL)
    await expect(page.locator(".inspector textarea")).to_have_value(join)
    await playground.press("Connect")
    await playground.says("Socket open")

    await page.set_viewport_size({"width": 320, "height": 568})
    assert await page.evaluate("document.documentElement.scrollWidth") == 320
    # axe would walk the whole reference, which takes far longer than the playground.
    await page.evaluate("for (const each of document.querySelectorAll('article')) each.remove()")
    axe = (node_package("axe-core") / "axe.min.js").read_text("utf-8")
    await page.evaluate(f"() => {{ {axe} }}")
    for theme, rules in (("light", {}), ("dark", {"runOnly": ["color-contrast"]})):
        await page.evaluate("(theme) => document.documentElement.dataset.theme = theme", theme)
        options = {"preload": False, "resultTypes": ["violations"], **rules}
        run = "async (options) => (await axe.run('#playground', options)).violations"
        assert await page.evaluate(run, options) == []

    await playground.choose("ping")
    await page.locator("#playground-Send-over").select_option("Socket")
    await playground.json.evaluate("""(box) => {
      for (let sent = 0; sent < 100; sent++)
        box.dispatchEvent(new KeyboardEvent("keydown", { key: "Enter", ctrlKey: true }));
    }""")
    await playground.send("leave")
    await expect(playground.row("socket closed 4500")).to_be_attached()
    await expect(playground.rows).to_have_count(200)
    assert await page.evaluate("localStorage.tripeaks") == stored


async def test_with_no_socket_it_follows_the_race_and_says_who_won(visit, server, table):
    ann = await visit()
    playground = Playground(ann)
    await ann.page.goto(f"{server.url}/docs")
    await ann.page.locator("#playground > summary").press("Enter")
    await playground.press("Make a player")
    await playground.says("Credentials")
    await playground.send("POST /v1/rooms", {"countdown_s": 1, "deal": LADDER_DEAL})
    await playground.says("Socket open")
    code = await ann.page.locator(".facts code").last.inner_text()
    rival = await (await table.person("Rival")).join(code)
    await playground.press("Disconnect")
    await playground.press("Start a race")
    await expect(playground.button("draw")).to_be_visible()
    await playground.send("resign")
    await playground.says("The socket is not open.")
    await ann.page.locator("#playground-Send-over").select_option("REST")
    await playground.press("Send")
    await rival.until(lambda s: s.board)
    await rival.move(LADDER_WIN[0])
    await rival.resign()
    await playground.says("Result \u2068Rival\u2069 won")


async def test_a_double_click_acts_once(visit, server):
    ann = await visit()
    playground = Playground(ann)
    await ann.page.goto(f"{server.url}/docs#playground")
    await playground.press("Make a player")
    await expect(playground.shown).to_contain_text('"bot": true')
    await expect(playground.button("Make a player")).not_to_have_attribute("aria-busy", "true")
    rows = await playground.rows.count()
    await playground.button("Make a player").hover()
    await ann.page.mouse.down(click_count=2)
    await ann.page.mouse.up(click_count=2)
    await playground.press("Start a race")
    await expect(ann.page.locator(".set-up .mistake")).not_to_be_empty()
    assert await playground.rows.count() == rows
