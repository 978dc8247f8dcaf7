"""Release 1's SDKs race side by side in each kind of room that came after them."""

import asyncio
import os
import sys
from contextlib import asynccontextmanager
from pathlib import Path
from subprocess import PIPE

from tests.support.decks import LADDER_DEAL
from tests.support.node import node
from tests.support.quick import PATIENT, ask, begin, quick_race, win
from tests.support.table import Table, start

HERE = Path(__file__).parent
CONTESTS = [
    {"knockout": True},
    {"teams": 2, "series": {"kind": "first_to", "wins": 1}},
    {"generated_names": True},
]


@asynccontextmanager
async def guest(person, *command, env):
    process = await asyncio.create_subprocess_exec(
        *command, person.gateway.url, person.token, env=os.environ | env, stdin=PIPE, stdout=PIPE
    )
    try:
        yield process
    finally:
        if process.returncode is None:
            process.kill()
        await process.communicate()


async def lines_of(guests):
    return [(await guest.stdout.readline()).decode().strip() for guest in guests]


async def seat(guests, code):
    for guest in guests:
        guest.stdin.write(f"{code}\n".encode())
    assert await lines_of(guests) == ["joined", "joined"]


async def finish(guests, rival):
    """The guests play out their boards, and must see the results that their rival sees."""
    await rival.resign()
    await rival.results()
    race = rival.room["race"]
    names = {racer["id"]: racer["name"] for racer in race["racers"]}
    assert await lines_of(guests) == [",".join(names[r["player"]] for r in race["results"])] * 2


async def test_a_quick_race_a_knockout_a_team_series_and_generated_names(
    release_1, release_1_folder, own_redis, launch
):
    old_js = (release_1_folder / "clients/js/src/index.js").as_uri()
    async with Table(launch("--redis-url", own_redis.url, *PATIENT)) as table:
        ann, py, js, gus = [await table.person(name) for name in ("Ann", "Py", "Js", "Gus")]
        async with (
            guest(py, sys.executable, HERE / "guest.py", env=release_1) as in_python,
            guest(js, *node(), HERE / "guest.mjs", old_js, env={}) as in_javascript,
        ):
            guests = [in_python, in_javascript]
            rooms = []
            for settings in CONTESTS:
                code = await ann.create_room(countdown_s=0, deal=LADDER_DEAL, **settings)
                host = await ann.join(code)
                await seat(guests, code)
                await start(host)
                await finish(guests, host)
                rooms.append(host.room)
            knockout, teams, generated = rooms
            assert knockout["series"]["table"][-1]["out_in"] == 1
            assert teams["series"]["teams"]
            assert "Py" not in [racer["name"] for racer in generated["race"]["racers"]]

            [recorded] = await quick_race(own_redis, gus)
            await win(own_redis, recorded)
            await recorded.results()
            await gus.get("/v1/players/me/history")  # A read counts the race, which pools its run.
            [code] = {(await ask(person))["code"] for person in (ann, py, js)}
            rival = await ann.join(code)
            await seat(guests, code)
            await begin(own_redis, rival)
            await finish(guests, rival)
            assert [r["name"] for r in rival.room["race"]["racers"] if r["ghost"]] == ["Gus"]
