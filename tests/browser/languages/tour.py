"""One walk through every screen and dialog that a player meets, in any language."""

from tests.browser.languages.reader import Reader
from tests.support import challenges, events, quick
from tests.support.browser import LAN_HOST, PHONE
from tests.support.decks import DRAW, LADDER_DEAL, LADDER_WIN
from tests.support.table import start
from tests.support.time_travel import fast_forward

TYPED = ["Ann", "Bob", "Carmen", "Dmitri", "Friday Night", "won 6"]
"""All that people type on the tour."""
SEED = {"kind": "seed", "seed": "won 6"}
NARROW_PHONE = PHONE | {"viewport": {"width": 320, "height": 568}}
PROJECTOR = {"width": 1280, "height": 720}
_UNFOLD = "() => document.querySelectorAll('details').forEach((each) => { each.open = true; })"


class Tour(Reader):
    """Ann's walk. It awaits `on_screen(name, page)` at each stop."""

    def __init__(self, visitor, messages, table, redis, on_screen):
        super().__init__(visitor, messages)
        self.table, self.redis, self.on_screen = table, redis, on_screen

    async def walk(self):
        self.visitor.excuse("status of 4")
        self.guests = [await self.table.person(name) for name in TYPED[1:4]]
        # Not loopback by name, so that invites have their QR codes.
        await self.page.goto(f"http://{LAN_HOST}:{self.table.gateways[0].port}")
        await self.as_a_stranger()
        await self.lobby()
        await self.series()
        await self.contests()
        await self.solo_games()
        await self.quick_race()
        await self.challenge()
        await self.event()
        await self.own_pages()

    async def stop(self, name, selector="h1"):
        await self.shows(selector)
        await self.page.evaluate(_UNFOLD)
        await self.on_screen(name, self.page)
        await self.page.evaluate("document.querySelector('.toast')?.remove()")

    async def open(self, name, path, selector="h1"):
        await self.go(path)
        await self.stop(name, selector)

    async def dialog(self, name, key):
        await self.press(key)
        await self.stop(name, "dialog")
        await self.page.keyboard.press("Escape")

    async def project(self, name, path, selector):
        """A big screen, at its own size. The tour then goes back to where it was."""
        phone, before = self.page.viewport_size, self.page.url
        await self.page.set_viewport_size(PROJECTOR)
        await self.open(name, f"{path}/screen", selector)
        await self.page.set_viewport_size(phone)
        await self.go(before)

    async def room(self, guests=(), **settings):
        """Opens a room of Ann's. Gives its sockets, hers first."""
        code = await self.ann.create_room(**{"countdown_s": 0, "deal": LADDER_DEAL} | settings)
        sockets = [await person.join(code) for person in (self.ann, *guests)]
        await self.go(f"/r/{code}")
        await self.shows(".lobby")
        return sockets

    async def as_a_stranger(self):
        await self.stop("home")
        await self.dialog("look and sound", "preferences.title")
        await self.open("how to play", "/how-to-play", ".lessons")
        await self.open("profile of a stranger", "/me")
        await self.open("no such page", "/nowhere")
        await self.open("no such room", "/r/BCDFGH")
        await self.open("no such replay", "/replay/nowhere")
        await self.open("broken seed link", "/seed/tri_peaks")
        await self.open("seed", "/seed/tri_peaks?seed=won%206")
        await self.open("sign in", "/move")
        await self.find("textbox", "signIn.code").fill("BCDFG HJKLM")
        await self.press("signIn.go")
        await self.stop("wrong code", ".toast, [role=alert]:not(:empty)")

        bob = await self.guests[0].join(await self.guests[0].create_room(deal=LADDER_DEAL))
        await self.open("invitation", f"/r/{bob.code}")
        await self.find("textbox", "app.yourName").fill("Ann")
        await self.press("invitation.join")
        await self.stop("lobby of a guest", ".lobby")
        self.ann = await self.as_person(self.table)
        await bob.do("start")
        await self.stop("countdown", ".countdown")
        await bob.do("end_race", race=bob.race)
        await self.shows(".lobby, .results")
        await bob.do("remove_player", player=self.ann.id)
        await self.sees("errors.removed.title")
        await self.stop("removed")

    async def lobby(self):
        ann, bob, carmen = await self.room(self.guests[:2], undo=True, title="Friday Night")
        await ann.do("add_bot", strength="casual")
        await ann.do("head_start", player=bob.id, seconds=5)
        await ann.do("remove_player", player=carmen.id)
        await bob.do("ready", ready=True)
        await bob.do("say", text="👋 Ann")
        await self.visitor.sees("👋 Ann")
        await self.stop("lobby of a host")
        await self.dialog("own seat", "seats.ownMenu")
        await self.dialog("mute players", "muting.title")
        await self.visitor.press(self.page.locator(".seated button").nth(1))
        await self.stop("a guest's seat", "dialog")
        await self.dialog("remove a guest", "seats.remove")
        await self.press("naming.rename")
        await self.find("textbox", "naming.label").fill("7" * 61)
        await self.press("naming.save")
        await self.stop("refusal", ".toast, dialog [role=alert]:not(:empty)")
        await self.page.keyboard.press("Escape")
        await self.find("textbox", "seed.lobby.deck").fill("AS AS KH")
        await self.press("seed.lobby.useDeck")
        await self.stop("deck error", ".fault:not(:empty)")
        await self.project("big screen, lobby", f"/r/{ann.code}", ".screen .qr")
        await self.shows(".lobby")

    async def series(self):
        rules = {"undo": True, "series": {"kind": "first_to", "wins": 2}, "title": "Friday Night"}
        ann, bob, carmen = await self.room(self.guests[:2], **rules)
        room = f"/r/{ann.code}"
        await start(ann, bob, carmen)
        await self.shows(".slots .face")
        await bob.move(*LADDER_WIN[:9])
        await self.visitor.press(self.page.locator(".stock"))
        await self.stop("race", "[role=log] p")
        await self.project("big screen, race", room, ".screen .standings")
        await self.dialog("help in a race", "howToPlay.title")
        await self.press("race.resign")
        await self.stop("resign", "dialog")
        await self.press("race.resignQuestion.yes")
        await self.stop("watching", ".live-boards .face")
        await self.dialog("end the race", "race.end")
        await bob.move(*LADDER_WIN[9:])
        await carmen.resign()
        await self.shows(".results .chart")
        await self.stop("results of a loss", ".analysis")
        await self.project("big screen, results", room, ".screen .podium")
        for name in ("results of a win", "champion of a series"):
            await self.shows(".results")
            await start(ann, bob, carmen)
            await self.shows(".race")
            await ann.move(*LADDER_WIN)
            await ann.do("end_race", race=ann.race)
            await self.stop(name, ".results .analysis")
        await self.open("replay", f"/replay/{ann.race}", ".analysis")
        await self.open("past races", f"{room}/races", "main li")
        await self.open("club table", f"{room}/table", "tbody tr")

    async def contests(self):
        for name, rules in (("knockout", {"knockout": True}), ("teams", {"teams": 2})):
            ann, *guests = await self.room(self.guests, **rules)
            await self.stop(f"{name}, lobby")
            await start(ann, *guests)
            await guests[0].move(*LADDER_WIN[:3])
            await guests[1].move(*LADDER_WIN[:2])
            await ann.move(LADDER_WIN[0])
            await self.stop(f"{name}, race", ".slots .face")
            await self.project(f"{name}, big screen", f"/r/{ann.code}", ".screen .standings")
            await self.shows(".race")
            await ann.do("end_race", race=ann.race)
            await self.stop(f"{name}, results", ".results .analysis")
            if name == "knockout":
                for staying in (guests[:1], []):
                    await start(ann, *guests)
                    for racer in (ann, *staying):
                        await racer.move(LADDER_WIN[0])
                    await ann.do("end_race", race=ann.race)
                    await ann.results()
                await self.stop("knockout, champion", ".champion-banner")

    async def solo_games(self):
        for game in ("golf", "triple_scorpion", "tri_peaks"):
            [ann] = await self.room(game=game, deal=SEED, max_players=1, undo=True)
            await start(ann)
            await ann.move(ann.board["legal"][0])
            await self.stop(f"solo {game}", ".race .face")
            if game == "tri_peaks":
                await ann.move(*[DRAW] * 20)
            await ann.resign()
            await self.stop(
                f"solo {game}, results", ".results .slip" if game == "tri_peaks" else ".results"
            )

    async def quick_race(self):
        await self.go("/")
        await self.press("quick.race")
        await self.sees("matchmaking.title")
        await self.stop("finding racers")
        ann = await self.ann.join(self.visitor.code)
        await quick.begin(self.redis, ann)
        await self.stop("quick race", ".slots .face")
        await fast_forward(self.redis, ann, quick.HUMAN_PACE_S)
        await ann.move(DRAW)
        await ann.resign()
        await self.stop("quick race, results", ".results .rating")
        await self.open("ratings", "/ratings/tri_peaks")

    async def challenge(self):
        challenge = await challenges.set_challenge(self.guests[0], deal=LADDER_DEAL)
        await challenges.attempt(self.guests[0], challenge, LADDER_WIN[:5])
        await self.open("challenge", f"/c/{challenge}")
        await self.press("challenge.start")
        await self.stop("challenge, race", ".slots .face")
        await challenges.finish(await self.ann.join(self.visitor.code), *LADDER_WIN)
        await self.stop("challenge, results", ".scores")
        daily = await challenges.copy_of_the_daily(self.table, self.redis)
        await self.open("daily deal", f"/c/{daily}")
        await challenges.attempt(self.ann, daily)
        await self.open("daily deal, results", f"/c/{daily}", ".share")

    async def event(self):
        await self.open("plan an event", "/events/new")
        event = await events.plan(self.ann, rounds=2, countdown_s=0)
        path, people = f"/e/{event['id']}", [self.ann, *self.guests]
        await self.open("event", path, ".invite .qr")
        await self.dialog("cancel an event", "event.organiser.cancel")
        await self.press("event.enter")
        await self.sees("event.withdraw")
        await self.stop("event, entered")
        await self.project("event, big screen", path, ".event-screen .qr")
        for number, name in enumerate(("event, between rounds", "event, over"), 1):
            await self.go("/how-to-play")
            await events.race(self.redis, event, number, people)
            await self.open(name, path, ".scores .footnote" if number == 1 else ".podium")
        await self.project("event, big screen at the end", path, ".event-screen .podium")

    async def own_pages(self):
        await self.open("home of a regular", "/", ".gatherings li")
        await self.open("profile", "/me", ".profile")
        await self.dialog("move to another device", "app.moveDevice")
        await self.dialog("connect an app", "apps.connect")
        await self.dialog("delete your data", "profile.delete")
        await self.press("recovery.make")
        await self.stop("recovery code", ".secret")
        await self.press("recovery.done")
        await self.ann.request("DELETE", "/v1/players/me")
        await self.go("/me")
        await self.sees("player.afresh")
        await self.stop("signed out")
