"""The table of cases. Every route and every command must have a row."""

import asyncio
import contextlib
import re
from dataclasses import replace
from time import monotonic, time
from typing import get_args

from loadtest.benchmark.api import Guest
from loadtest.benchmark.bystander.acts import Case, Commands, Requests, Story
from loadtest.benchmark.bystander.events import rewind
from loadtest.benchmark.bystander.scenes import Scene, Size, all_connected, run_of
from loadtest.benchmark.phones import MOVES_A_SOCKET, all_set, connected
from loadtest.benchmark.tables import Figures
from tripeaks_protocol.commands import MOST_WATCHED, AnyCommand
from tripeaks_server.domain.event.event import MOST_ENTRANTS
from tripeaks_server.domain.race.board import MAX_MOVES
from tripeaks_server.gateway.app import ROUTES

USUAL = Size("usual", 4, attempts=100)
RUSH = Size("5,000 at once", 4)
CLASS = Size("40 at Tri Peaks", 40)
SCORPION_CLASS = Size("40 at Scorpion, 150 moves", 40, "triple_scorpion", 150)
VETERANS = Size("930 races of 64", 64, races=930)
LINK = Size("10,000 attempts", 4, attempts=10_000)
# The last move allowed would end each run by itself, and a copy of it would not.
LONGEST = Size("64 runs of 2,000 moves", 64, "triple_scorpion", MAX_MOVES - 1, races=500)
FULL = Size("64 at Scorpion", 64, "triple_scorpion", MOVES_A_SOCKET)
WATCHED = replace(FULL, name="64 at Scorpion and 1,000 spectators", spectators=1000)
WITH_BOTS = Size("57 and 7 bots at Scorpion", 57, "triple_scorpion", bots=7)
ALONE = Size("alone", 1)
SCORPION_ALONE = Size("alone at Scorpion", 1, "triple_scorpion")
AGAINST_BOTS = Size("7 bots at Scorpion", 1, "triple_scorpion", bots=7)
SMALL_CLUB = Size("a club of 4", 4)
BIG_CLUB = Size("a club of 256, and 100 rooms of 64", 64, is_big_club=True)
SMALL_EVENT = Size("an event of 100", 4, entrants=100)
FULL_EVENT = Size("an event of 4,000", 4, entrants=MOST_ENTRANTS)

_ONE_SIZE = (USUAL,)
_ROOMS = (USUAL, FULL)
_CAREERS = (USUAL, VETERANS)
_RUNS = (USUAL, LONGEST)
_LINKS = (USUAL, LINK)
_CLUBS = (SMALL_CLUB, BIG_CLUB)
_EVENTS = (SMALL_EVENT, FULL_EVENT)
_FEW = (1, 4)
_RACE = {"race": "{race}"}
_OTHER = {"player": "{other}"}
_SCORPION = {"game": "triple_scorpion"}
_NEW_EVENT = {"title": "Cup", "starts_at": round(time() + 86_400) * 1000}

_Sent = tuple[Guest, dict[str, str]]


async def _host(scene: Scene, n: int) -> _Sent:
    return scene.guests[0], {}


async def _nobody(scene: Scene, n: int) -> _Sent:
    return Guest(), {}


async def _newcomer(scene: Scene, n: int) -> _Sent:
    return await scene.api.sign_up("Newcomer"), {}


async def _leaver(scene: Scene, n: int) -> _Sent:
    """One of the room's people, whom no later case uses."""
    return (scene.guests.pop(), {}) if len(scene.guests) > 4 else await _newcomer(scene, n)


async def _new_device(scene: Scene, n: int) -> _Sent:
    guest, _ = await _newcomer(scene, n)
    return Guest(), await scene.api.post(guest, "/v1/players/me/recovery-code")


async def _lender(scene: Scene, n: int) -> _Sent:
    """Names an app that is gone already, which is looked for among all of a player's tokens."""
    return scene.guests[0], {"app": "gone"}


async def _creator(scene: Scene, n: int) -> _Sent:
    guest, _ = await _newcomer(scene, n)
    return guest, {"challenge": (await scene.api.post(guest, "/v1/challenges"))["id"]}


async def _reader_of_a_new_round(scene: Scene, n: int) -> _Sent:
    """Finds the latest round yet to be scored."""
    rewind(scene.redis, scene.event, "scored", n == 0)
    return scene.guests[n], {}


async def _everybody_joins(scene: Scene) -> None:
    async with all_connected(list(map(scene.phone_of, scene.guests))):
        pass


async def _whole_runs(scene: Scene) -> None:
    await asyncio.gather(*map(scene.send_moves, scene.phones))


async def _everybody_resigns(scene: Scene) -> None:
    await asyncio.gather(*(phone.do("resign", race=scene.race) for phone in scene.phones))
    await all_set(phone.has_results for phone in scene.phones)


async def _start_with_open_boards(scene: Scene) -> None:
    await scene.phones[0].do("configure", settings={"open_boards": "everyone"})
    await scene.start()


async def _all_but_the_host_finish(scene: Scene) -> None:
    await scene.start()
    await asyncio.gather(*(phone.do("resign", race=scene.race) for phone in scene.phones[1:]))


async def _watch_a_race(scene: Scene) -> None:
    """The spectators, or else the finishers, watch all that they may, from now to the results."""
    watchers = scene.spectators or scene.phones[1:]
    racers = scene.phones[:MOST_WATCHED] if scene.spectators else scene.phones[:1]
    for guest in scene.guests[:MOST_WATCHED]:
        await asyncio.gather(*(phone.do("watch", player=guest.id) for phone in watchers))
    for n, move in enumerate(run_of(scene.size.game, 5), 1):
        await asyncio.gather(*(each.do("move", race=scene.race, n=n, move=move) for each in racers))
        await asyncio.sleep(0.05)
    await scene.end()
    await all_set(phone.has_results for phone in watchers)


async def _rejoin_and_end(scene: Scene) -> None:
    await _everybody_joins(scene)
    await scene.end()


async def _start_and_end(scene: Scene) -> None:
    await scene.start()
    await asyncio.sleep(3)
    await _everybody_resigns(scene)


async def _starts_beside_a_quick_race(scene: Scene) -> Figures:
    api, rooms = scene.api, [await Scene.new(scene.api, scene.redis, scene.size) for _ in range(4)]
    async with contextlib.AsyncExitStack() as stack:
        for room in rooms:
            await stack.enter_async_context(room.seated())
            await room.add_bots()
        starts = [await room.phones[0].send("start") for room in rooms for _ in range(50)]
        stranger, began = await api.sign_up("Stranger"), monotonic()
        quick = await api.post(stranger, "/v1/quick-races", **_SCORPION)
        async with connected(phone := replace(scene, code=quick["code"]).phone_of(stranger)):
            await all_set([phone.is_dealt])
            await phone.do("resign", race=phone.race)
        await asyncio.gather(*starts)
        for room in rooms:
            await room.phones[0].do("end_race", race=room.phones[0].race)
    return {"a stranger's quick race has its board after, s": phone.dealt_at - began}


_PLAIN = (
    *("/", "/how-to-play", "/me", "/move", "/seed", "/seed/{game}", "/ratings/{game}"),
    *("/daily/{game}", "/replay/{race}", "/r/{code}/screen", "/r/{code}/races"),
    *("/r/{code}/table", "/events/new"),
    *("/static/web/main.js", "/r/{code}/qr.svg?origin=https://" + "a" * 200),
    *("/install", "/manifest.json", "/install/manifest.json"),
    *("/docs", "/openapi.json", "/asyncapi.json", "/frames.schema.json", "/layouts.json"),
    *("/healthz", "/readyz", "/v1/server", "/v1/daily/{game}?limit=100"),
)
_EVENT_PAGES = ("", "/screen", "/event.ics", "/qr.svg?origin=https://a")
_OWN = ("", "/records", "/history?limit=100", "/ratings/{game}", "/outings?limit=100")

CASES: list[Case] = [
    # First, while the gateway has no freed memory in which to hide what this takes.
    Requests(
        "DELETE /v1/players/me", (VETERANS, USUAL), by=_leaver, crowds=(1, 12), shows_costs=True
    ),
    *(Requests(f"GET {path}", _ONE_SIZE, by=_nobody) for path in _PLAIN),
    *(Requests(f"GET /v1/players/me{path}", _CAREERS) for path in _OWN),
    Requests("GET /v1/players/me/rivals", (*_LINKS, VETERANS), by=_host, shows_costs=True),
    Requests("GET /v1/players/me/export", (*_CAREERS, LONGEST), crowds=(1, 2)),
    Requests("PATCH /v1/players/me", _CAREERS, {"name": "Renamed {n}"}),
    Requests("POST /v1/players", _ONE_SIZE, {"name": "Newcomer"}, _nobody),
    Requests("DELETE /v1/players/me/token", _ONE_SIZE, by=_newcomer),
    Requests("DELETE /v1/players/me/other-tokens", _ONE_SIZE),
    Requests("POST /v1/players/me/transfers", _ONE_SIZE, by=_newcomer),
    Requests("GET /v1/players/me/apps", _ONE_SIZE),
    Requests("DELETE /v1/players/me/apps/{app}", _ONE_SIZE, by=_lender),
    Requests("POST /v1/players/me/recovery-code", _ONE_SIZE, by=_newcomer),
    Requests("POST /v1/devices", _ONE_SIZE, {"code": "{code}"}, _new_device),
    Requests("GET /r/{code}", _CAREERS, by=_nobody),
    Requests("GET /r/{code}/races.csv", _CAREERS, by=_nobody, crowds=_FEW),
    Requests("GET /v1/rooms/{code}", _CAREERS, by=_nobody),
    Requests("GET /v1/rooms/{code}", (RUSH,), by=_nobody, crowds=(5000,)),
    Requests("GET /v1/rooms/{code}/races?limit=100", _CAREERS, by=_nobody),
    Requests("GET /v1/rooms/{code}/removed", _CAREERS, by=_host),
    Requests("GET /v1/rooms/{code}/snapshot", _RUNS),
    Requests("GET /v1/rooms/{code}/ws", _ONE_SIZE, status="426"),
    Requests("POST /v1/rooms/{code}/commands", _CAREERS, {"type": "sit_out"}),
    Requests("GET /v1/races/{race}", _RUNS, crowds=(1, 20)),
    Requests("GET /v1/races/{race}/analysis", _RUNS),
    Requests("GET /v1/races/{race}/analysis/me", _RUNS),
    Requests(
        "GET /v1/races/{race} and GET /v1/races/{race}/analysis",
        (CLASS, SCORPION_CLASS),
        crowds=(40,),
    ),
    Requests("GET /c/{challenge}", _LINKS, by=_nobody),
    Requests("GET /v1/challenges/{challenge}?limit=100", _LINKS, by=_host),
    Requests("GET /v1/ratings/{game}?limit=100", _LINKS),
    Requests("POST /v1/challenges/{challenge}/attempts", _LINKS, by=_newcomer),
    Requests("POST /v1/challenges/{challenge}/close", _ONE_SIZE, by=_creator),
    Requests("GET /v1/rooms/{code}/table?limit=100", _CLUBS, by=_nobody),
    Requests("GET /r/{code}/table.csv", _CLUBS, by=_nobody, crowds=_FEW),
    Requests("GET /v1/players/me/rooms?limit=100", _CLUBS, by=_host),
    Requests("DELETE /v1/players/me/rooms/{code}", _CLUBS, by=_host),
    Requests("DELETE /v1/rooms/{code}", _CLUBS, by=_host, crowds=(1,)),
    *(Requests(f"GET /e/{{event}}{part}", _EVENTS, by=_nobody) for part in _EVENT_PAGES),
    Requests("GET /e/{event}/standings.csv", _EVENTS, by=_nobody, crowds=_FEW),
    Requests("GET /v1/players/me/events", _EVENTS),
    Requests("GET /v1/events/{event}?limit=100", _EVENTS),
    Requests("GET /v1/events/{event}", _EVENTS, by=_reader_of_a_new_round),
    *(Requests(f"POST /v1/events/{{event}}/{part}", _EVENTS) for part in ("entrants", "heats")),
    Requests("PATCH /v1/events/{event}", _EVENTS, {"generated_names": True}, _host, (1,)),
    Requests("DELETE /v1/events/{event}/entrants/{other}", _EVENTS, by=_host, crowds=(1,)),
    Requests("POST /v1/events/{event}/cancel", _EVENTS, by=_host, crowds=(1,)),
    *(Commands(name, _ROOMS) for name in ("ping", "ready", "sit_out", "leave")),
    Commands("say", _ROOMS, {"text": "Good luck! " * 18}),
    Commands("lock", _ROOMS, by_host=True),
    Commands("configure", _ROOMS, {"settings": {"generated_names": True}}, by_host=True),
    Commands("head_start", _ROOMS, _OTHER | {"seconds": 5}, by_host=True),
    *(
        Commands(name, _ROOMS, _OTHER, by_host=True)
        for name in ("hand_over", "remove_player", "free_seat")
    ),
    Commands("set_team", _ROOMS, _OTHER | {"team": 1}, Scene.split_into_teams, by_host=True),
    Commands("shuffle_teams", _ROOMS, given=Scene.split_into_teams, by_host=True),
    Commands("add_bot", (AGAINST_BOTS, WITH_BOTS), by_host=True),
    Commands("start", _ROOMS, by_host=True),
    Commands("sync", _ROOMS, given=Scene.start),
    Commands("move", _ROOMS, _RACE | {"n": 1, "move": "{move}"}, Scene.start),
    Commands("hint", (ALONE, SCORPION_ALONE), _RACE, Scene.start, by_host=True),
    Commands("watch", _ROOMS, _OTHER, _start_with_open_boards),
    Commands("resign", _ROOMS, _RACE, Scene.start),
    Commands("end_race", _ROOMS, _RACE, Scene.start, by_host=True),
    Story("join", _ROOMS, _everybody_joins),
    Story("whole runs sent at once", _ROOMS, _whole_runs, Scene.start),
    Story("finishers watch", _ROOMS, _watch_a_race, _all_but_the_host_finish),
    Story("everybody watches", (WATCHED,), _watch_a_race, _start_with_open_boards),
    Story("a rejoin and the end", (LONGEST,), _rejoin_and_end, Scene.play),
    Story("a start and the end", (WITH_BOTS,), _start_and_end),
    Story("head-to-heads are folded", (VETERANS,), _everybody_resigns, Scene.race_to_a_fold),
    Story("four hosts each send 50 starts", (AGAINST_BOTS,), _starts_beside_a_quick_race),
    # Last, since the solver and the rooms that these make go on working afterwards.
    Requests("POST /v1/rooms", _ONE_SIZE, _SCORPION, _newcomer),
    Requests("POST /v1/challenges", _ONE_SIZE, _SCORPION, _newcomer),
    Requests("POST /v1/events", _ONE_SIZE, _SCORPION | _NEW_EVENT, _newcomer),
    Requests("POST /v1/quick-races", _ONE_SIZE, _SCORPION, _newcomer),
]


def unknown(cases: list[Case]) -> list[str]:
    """The server's routes and commands that none of these cases times."""
    names = [re.sub(r"\?.*", "", case.name) for case in cases]
    routes = (
        f"{method} {route.path}"
        for route in ROUTES
        for method in sorted((route.methods or set()) - {"HEAD"})
        if not any(
            verb == method and route.path_regex.match(path)
            for verb, _, path in (name.partition(" ") for name in names)
        )
    )
    commands = (command.model_fields["type"].default for command in get_args(AnyCommand))
    return [*routes, *(command for command in commands if command not in names)]
