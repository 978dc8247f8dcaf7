"""Every release must open format 3. When this fails, mend the server and never the data files."""

from pathlib import Path

import pytest

from tests.support import events
from tests.support.frozen import Frozen
from tests.support.table import Table, start

FROZEN = Frozen(Path(__file__).parent)
KNOWN = FROZEN.known
ME = "/v1/players/me"


@pytest.mark.parametrize("source", ["dump", "backup"])
async def test_the_data_reads_as_it_did_and_all_in_it_goes_on(own_redis, launch, tmp_path, source):
    is_dump = source == "dump"
    now = FROZEN.load_into(own_redis) if is_dump else FROZEN.restore_into(own_redis, tmp_path)
    gateway = launch("--redis-url", own_redis.url, "--access-code", KNOWN["access_code"])
    async with Table(gateway) as table:
        await FROZEN.check_answers(table, own_redis, now)
        ann, zoe, eve, app = (FROZEN.holder_of(table, name) for name in KNOWN["tokens"])
        club, golf = KNOWN["rooms"].values()

        assert (await app.get(f"{ME}/export", 403))["code"] == "not_for_apps"
        code = {"code": KNOWN["recovery_code"]}
        device = await table.stranger().call("POST", "/v1/devices", code, 201)
        assert device["player"]["id"] == ann.id
        assert {room["code"] for room in (await zoe.get(f"{ME}/rooms"))["rooms"]} == {club, golf}

        golfer = await zoe.join(golf)
        assert (await golfer.move(golfer.board["legal"][0]))["n"] == 19

        sockets = [await person.join(club) for person in (app, zoe, eve)]
        assert sockets[0].room["settings"]["title"] == "Friday club"
        await start(*sockets)
        for socket in sockets:
            await socket.resign()
        await sockets[0].results()
        assert sockets[0].room["series"]["races"] == 4
        rows = (await eve.get(f"/v1/rooms/{club}/table"))["rows"]
        assert [row["races"] for row in rows] == [4, 4, 4]

        event = await events.standings(ann, {"id": KNOWN["event"]})
        scored = events.points_of(await events.race(own_redis, event, 2, [ann, zoe, eve]))
        after = await events.standings(ann, event)
        assert {row["player"]: row["points"] for row in after["standings"]} == {
            row["player"]: row["points"] + scored[row["player"]] for row in event["standings"]
        }
