"""Chromium, and a person who uses it by what the page says: roles, labels and words."""

import json
import re
import shutil

import pytest
from playwright.async_api import expect

from tests.support.decks import LADDER
from tests.support.proxy import LOOPBACK

PATIENCE_MS = 30_000
# A test taps faster than a person, so two taps that fall on one spot would pass for a double tap.
_PRESS_ELSEWHERE = """() => {
  dispatchEvent(new PointerEvent("pointerdown"));
  dispatchEvent(new MouseEvent("mousedown"));
}"""
LAN_HOST = "cards.test"
"""It leads to loopback, but the browser trusts it no more than any address on a LAN."""

LAPTOP = {"viewport": {"width": 1280, "height": 800}}
PHONE = {"viewport": {"width": 390, "height": 844}, "has_touch": True, "is_mobile": True}

_RANKS = {"A": "Ace", "T": "10", "J": "Jack", "Q": "Queen", "K": "King"}
_SUITS = {"C": "clubs", "D": "diamonds", "H": "hearts", "S": "spades"}
# Every new window would load two pages for its address bar. This list replaces Playwright's own,
# so it repeats what these tests need of that.
_UNWANTED = [
    *("WebUIOmniboxPopup", "WebUIOmniboxAimPopup"),
    *("HttpsUpgrades", "HttpsFirstBalancedModeAutoEnable", "PaintHolding", "MediaRouter"),
    # Each of these makes a process or a frame ahead of a use that never comes.
    *("SpareRendererForSitePerProcess", "RenderDocument", "AudioServiceOutOfProcess"),
]

# The first is the same engine without the windows around it, and takes much less processor time.
_BUILDS = ["chromium-headless-shell", "chromium", "chromium-browser"]

expect.set_options(timeout=PATIENCE_MS)


def chromium():
    """How to launch Chromium so that it reaches only loopback. Without it, the test is skipped."""
    path = next(filter(None, map(shutil.which, _BUILDS)), None)
    if not path:
        pytest.skip("Chromium is needed on the PATH: on Debian, run `apt-get install chromium`")
    hosts = f"MAP {LAN_HOST} {LOOPBACK}, MAP * ~NOTFOUND, EXCLUDE {LOOPBACK}"
    flags = [f"--host-resolver-rules={hosts}", "--no-proxy-server", "--disable-gpu"]
    flags.append(f"--disable-features={','.join(_UNWANTED)}")
    # Fewer processes pass fewer messages.
    flags += ["--in-process-gpu", "--enable-features=NetworkServiceInProcess2"]
    # No page lives long enough to repay optimising its scripts.
    flags.append("--js-flags=--no-maglev --no-turbofan --min-semi-space-size=16")
    return {"executable_path": path, "args": flags}


def card_name(card):
    return f"{_RANKS.get(card[0], card[0])} of {_SUITS[card[1]]}"


CLIMB = [card_name(card) for card in reversed(LADDER[:28])]
"""The cards that win the ladder deal, in order. The first ten start face up."""
STOCK = [card_name(card) for card in LADDER[29:]]
FIRST_WASTE = card_name(LADDER[28])


class Visitor:
    """One person's browser. All that reaches its console is kept in `complaints`."""

    def __init__(self, page, has_touch):
        self.page = page
        self.complaints = []
        self._excused = []
        self._has_touch = has_touch
        page.set_default_timeout(PATIENCE_MS)
        page.on("console", lambda message: self._complain(message.text))
        page.on("pageerror", lambda error: self._complain(error.stack or error.message))

    def excuse(self, pattern):
        """Chromium itself logs a request that fails, however well the page copes."""
        self._excused.append(pattern)

    def _complain(self, text):
        if not any(re.search(pattern, text) for pattern in self._excused):
            self.complaints.append(text)

    def find(self, role, name=None):
        return self.page.get_by_role(role, name=name, exact=True)

    def button(self, name):
        return self.find("button", name)

    def heading(self, text):
        return self.page.get_by_role("heading", name=text)

    def row(self, name):
        """A player's line among the seats or the standings."""
        return self.find("listitem").filter(has=self.page.get_by_text(name, exact=True))

    def gauge(self, name):
        return self.find("term").filter(has_text=name).locator("+ dd")

    @property
    def face_up(self):
        return self.find("button", re.compile(r"^\w+ of (clubs|diamonds|hearts|spades)$"))

    @property
    def stock(self):
        return self.find("button", re.compile(r"^Draw"))

    @property
    def announcements(self):
        """What a screen reader has been told. The chat is a log too, but comes before it."""
        return self.find("log").last

    @property
    def code(self):
        return re.search(r"/r/(\w+)", self.page.url)[1]

    async def configure(self, table, **settings):
        """Changes this host's room through the API, for what the lobby does not offer."""
        host = table.stranger()
        host.token = json.loads(await self.page.evaluate("localStorage.tripeaks"))["token"]
        await host.command(self.code, "configure", settings=settings)

    async def stored(self, name):
        return json.loads(await self.page.evaluate("localStorage.tripeaks")).get(name)

    async def become(self, person, url):
        """Gives this browser a player who was made through the API, and opens a page as them."""
        player = await person.get("/v1/players/me")
        values = {"token": person.token, "id": player["id"], "name": player["name"]}
        await self.page.goto(url)
        await self.page.evaluate("(text) => localStorage.tripeaks = text", json.dumps(values))
        await self.page.reload()

    async def new_tab(self, url):
        """Another tab of this browser. What reaches its console counts against this one."""
        tab = Visitor(await self.page.context.new_page(), self._has_touch)
        tab.complaints, tab._excused = self.complaints, self._excused
        await tab.page.goto(url)
        return tab

    async def comes_back(self):
        """As on returning from another tab, which a headless browser never leaves this one for."""
        await self.page.evaluate(
            "document.dispatchEvent(new Event('visibilitychange', { bubbles: true }))"
        )

    async def press(self, target):
        """Clicks or taps a locator, or the button of that name."""
        target = self.button(target) if isinstance(target, str) else target
        # A button ignores presses until its last action has been answered.
        target = target.and_(self.page.locator(":not([aria-busy])"))
        if self._has_touch:
            await target.evaluate(_PRESS_ELSEWHERE)
        await (target.tap() if self._has_touch else target.click())

    async def sees(self, *texts):
        for text in texts:
            await expect(self.page.get_by_text(text).filter(visible=True).first).to_be_visible()

    async def reaches(self, heading):
        await expect(self.heading(heading)).to_be_visible()

    async def host(self, url, name="Ann"):
        """Opens a room from the home page, and returns its invite link."""
        await self.page.goto(url)
        await self.find("textbox", "Your name").fill(name)
        await self.press("Race a friend")
        return await self.find("textbox", "Invite link").input_value()

    async def join(self, link=None, name="Bob"):
        """Takes a seat, from an invite link or from the invitation that is showing."""
        if link:
            await self.page.goto(link)
        await self.find("textbox", "Your name").fill(name)
        await self.press("Join the race")
        await self.reaches("Lobby")

    async def say(self, line):
        await self.find("textbox", "Say something").fill(line)
        await self.page.keyboard.press("Enter")

    async def play(self, *cards):
        for card in cards:
            await self.press(card)

    async def play_unseen(self, table, race, moves, first_n=1):
        """Makes this player's moves over REST, which is quick and earns no lag credit."""
        player = table.stranger()
        player.token = await self.stored("token")
        for n, move in enumerate(moves, first_n):
            await player.command(self.code, "move", race=race, n=n, move=move)

    async def shows(self, waste, cards_left):
        await expect(self.find("img", f"Waste: {waste}")).to_be_visible()
        await expect(self.gauge("Cards")).to_have_text(str(cards_left))

    async def read_board(self):
        """The names of the face-up cards, once they are dealt."""
        await expect(self.face_up.first).to_be_visible()
        return await self.face_up.evaluate_all("cards => cards.map((card) => card.ariaLabel)")

    async def resign(self):
        await self.press("Resign")
        await self.press("Yes, resign")
