"""Both promises, against release 1 itself, as the git history has it."""

import asyncio
import os
import subprocess
import sys
from pathlib import Path

from tests.support import challenges
from tests.support.challenges import finish
from tests.support.decks import LADDER_DEAL, LADDER_WIN
from tests.support.dumps import cut_down
from tests.support.servers import TRIPEAKS, Gateway
from tests.support.table import Table, start
from tripeaks_protocol.replays import Replay
from tripeaks_server.domain import audit

ME = "/v1/players/me"


async def test_release_1s_sdk_races_on_todays_server(release_1, table, server):
    [host] = await table.room(1, deal=LADDER_DEAL, scoring="streak", free_draws=True)
    await host.do("ready")
    program = await asyncio.create_subprocess_exec(
        *(sys.executable, Path(__file__).with_name("sdk_program.py"), server.url, host.code),
        env=os.environ | release_1,
        stdout=subprocess.PIPE,
    )
    try:
        await host.until(lambda s: s.board, patience=90)
        await host.resign()
        output, _ = await program.communicate()
    finally:
        if program.returncode is None:
            program.kill()
            await program.communicate()
    assert output.decode().splitlines() == [
        "removed 4503",
        "places [1, 2]",
        "standings 2 history 2",
        "in today's kind of room True",
    ]


async def test_todays_server_opens_a_data_folder_that_release_1_wrote(release_1, launch, tmp_path):
    with Gateway("--data-dir", tmp_path, env=release_1, program=TRIPEAKS) as old:
        async with Table(old) as table:
            ann, bob = await table.race(series={"kind": "points", "races": 2})
            await ann.do("say", text="good luck")
            await asyncio.gather(finish(ann, ann.board["legal"][0]), finish(bob))
            assert "reached_ms" not in ann.board, "this is not release 1"
            link = await challenges.set_challenge(ann.person, deal=LADDER_DEAL)
            best = await challenges.attempt(ann.person, link, LADDER_WIN[:2])
            worst = await challenges.attempt(bob.person, link)
            replays = [f"/v1/races/{race}" for race in (ann.race, best.race, worst.race)]
            paths = [*replays, f"{ME}/export", f"/v1/challenges/{link}"]
            await ann.do("configure", settings={"deal": LADDER_DEAL})
            await start(ann, bob)
            await ann.move(*LADDER_WIN[:5])
            before = {path: await ann.person.get(path) for path in paths}

    async with Table(launch("--data-dir", tmp_path)) as table:
        for socket in (ann, bob):
            socket.person.table, socket.person.gateway = table, table.gateways[0]
        # Only an attempt's count of racers is corrected, from 1 to the standings' 2.
        before[f"{ME}/export"]["races"][0]["racers"] = 2
        for path, answer in before.items():
            assert cut_down(await ann.person.get(path), answer) == answer, path
        for path in replays:
            for replay in (before[path], await ann.person.get(path)):
                assert audit.faults(Replay.model_validate(replay)) == []
        assert (await bob.person.get(f"{ME}/history"))["races"][0]["result"]["place"] == 2

        again, rival = await ann.person.join(ann.code), await bob.person.join(ann.code)
        assert (cut_down(again.board, ann.board), len(again.messages[0]["chat"])) == (ann.board, 1)
        await asyncio.gather(finish(again, *LADDER_WIN[5:]), finish(rival))
        assert again.room["series"]["races"] == 2


def test_release_1_refuses_data_that_today_has_written(release_1, server, redis):
    command = [*TRIPEAKS, "serve", "--port", "0", "--redis-url", redis.url]
    done = subprocess.run(command, env=os.environ | release_1, capture_output=True, text=True)
    assert "format 2, from a newer release" in done.stderr
