"""A room with a name: its players' lists of rooms, and its table."""

import asyncio
import csv
import json
from pathlib import Path

import pytest

from tests.server.room.test_lasting_rooms import DAY_S, an_evening, go_home
from tests.server.room.test_past_races import race_won_by
from tests.support import events
from tests.support.decks import LADDER_DEAL
from tests.support.frozen import Frozen
from tests.support.table import Table
from tests.support.time_travel import skip_ahead
from tripeaks_server.store import keys
from tripeaks_server.store.packing import pack, unpack

MINE = "/v1/players/me/rooms"


async def codes(person):
    return [room["code"] for room in (await person.get(MINE))["rooms"]]


async def rows(socket, since=0, fields=("name", "place", "races", "wins", "share")):
    page = await socket.person.get(f"/v1/rooms/{socket.code}/table?since={since}")
    return [tuple(row[field] for field in fields) for row in page["rows"]]


async def test_the_list_has_rooms_among_friends_and_who_is_there(table):
    ann, bob = await table.room(2, title="Chess club", generated_names=True)
    await ann.person.call("POST", "/v1/rooms", {"max_players": 1}, 201)
    newer = await ann.person.call("POST", "/v1/rooms", {}, 201)
    assert await codes(ann.person) == [newer["code"], ann.code]
    [room] = (await bob.person.get(MINE))["rooms"]
    assert (room["title"], room["phase"], room["is_creator"]) == ("Chess club", "lobby", False)
    assert [p["name"] for p in room["present"]] == [p["name"] for p in bob.room["players"]]
    assert "Player" not in str(room)


async def test_a_room_is_listed_next_week_until_it_is_dropped(table, redis):
    code, (_, bob) = await an_evening(table, redis)
    skip_ahead(redis, code, None, 7 * DAY_S)
    assert await codes(bob) == [code]
    assert (await bob.call("DELETE", f"{MINE}/{code}"))["rooms"] == []
    await bob.join(code)
    assert await codes(bob) == [code]
    await bob.call("DELETE", "/v1/players/me")
    assert not redis.client.exists(keys.by_id("rooms", bob.id))


async def test_a_title_keeps_a_room_that_nobody_has_raced_in(table, redis):
    [ann] = await table.room(1, title="Chess club")
    await go_home(redis, ann)
    skip_ahead(redis, ann.code, None, 30 * DAY_S)
    assert await codes(ann.person) == [ann.code]


async def test_only_its_creator_deletes_a_room_and_its_table_goes_too(table, redis):
    ann, bob = await table.room(2, deal=LADDER_DEAL)
    await race_won_by(bob, ann, bob)
    assert await rows(ann)
    path = f"/v1/rooms/{ann.code}"
    assert (await bob.person.call("DELETE", path, None, 403))["reason"] == "not_room_creator"
    await ann.person.call("DELETE", path)
    assert await codes(bob.person) == []
    assert not redis.client.exists(*keys.table_of_room(ann.code))


async def test_a_room_that_is_deleted_in_mid_race_lets_everybody_go(table, redis):
    ann, bob = await table.race(2)
    await ann.person.call("DELETE", f"/v1/rooms/{ann.code}")
    assert await bob.closed() == 4504
    assert not redis.client.exists(keys.by_id("race", ann.race))
    for path in (f"/v1/rooms/{ann.code}/table", f"/r/{ann.code}/table.csv"):
        assert (await bob.person.request("GET", path)).status_code == 404


async def test_the_table_counts_from_any_instant_and_follows_its_players(table):
    ann, bob, cy = await table.room(3, deal=LADDER_DEAL)
    raced = [await race_won_by(winner, ann, bob, cy) for winner in (bob, bob, ann)]
    assert await rows(ann) == [
        ("Player B", 1, 3, 2, 75),
        ("Player A", 2, 3, 1, 50),
        ("Player C", 3, 3, 0, 25),
    ]
    assert await rows(ann, raced[1]["starts_at"], ("place", "races")) == [(1, 2), (1, 2), (3, 2)]
    assert await rows(ann, raced[1]["starts_at"] + 1, ("wins",)) == [(1,), (0,), (0,)]
    assert await rows(ann, raced[2]["starts_at"] + 1) == []
    await ann.person.get(f"/v1/rooms/{ann.code}/table?since=today", expect=422)

    await ann.person.call("PATCH", "/v1/players/me", {"name": "Annie"})
    await bob.person.call("DELETE", "/v1/players/me")
    assert await rows(ann, 0, ("name", "place")) == [("Annie", 1), ("Player C", 2)]
    await ann.do("remove_player", player=cy.id)
    assert await rows(ann, 0, ("name",)) == [("Annie",)]
    await ann.do("configure", settings={"generated_names": True})
    assert await rows(ann, 0, ("name",)) == [(ann.room["players"][0]["name"],)] != [("Annie",)]


async def test_it_takes_in_500_listed_races_once_and_goes_on_past_them(table, redis):
    ann, bob = await table.room(2, deal=LADDER_DEAL)
    await race_won_by(bob, ann, bob)
    listed, room = keys.races_of_room(ann.code), keys.room(ann.code)
    race = json.loads(unpack(redis.client.lpop(listed)))
    began = (race["starts_at"] // 900_000 - 100) * 900_000
    earlier = (race | {"number": n + 1, "starts_at": began + n * 60_000} for n in range(500))
    redis.client.lpush(listed, *(pack(json.dumps(each)) for each in earlier))
    doc = json.loads(redis.client.hget(room, "doc")) | {"finished_races": 500}
    redis.client.hset(room, mapping={"doc": json.dumps(doc), "rev": "older"})
    for _ in range(3):
        await race_won_by(ann, ann, bob)

    counts = ("races", "wins")
    for read in await asyncio.gather(*(rows(each, 0, counts) for each in (ann, bob, ann, bob))):
        assert read == [(503, 500), (503, 3)]
    assert await rows(ann, began + 1, counts) == [(502, 499), (502, 3)]
    assert all(redis.client.pttl(key) > 0 for key in keys.table_of_room(ann.code))
    # Once the recent snapshots have gone, a quarter hour is still exact.
    redis.client.delete(keys.table_of_room(ann.code)[2])
    assert await rows(ann, began + 900_000, counts) == [(488, 485), (488, 3)]


async def test_who_raced_only_under_a_generated_name_keeps_it(table):
    ann, bob = await table.room(2, deal=LADDER_DEAL, generated_names=True)
    await race_won_by(ann, ann, bob)
    shown = [(seat["name"],) for seat in ann.room["players"]]
    await ann.do("configure", settings={"generated_names": False})
    assert await rows(ann, 0, ("name",)) == shown


async def test_a_title_is_text_in_the_link_preview(table):
    [ann] = await table.room(1, title="<Chess> club")
    assert "&lt;Chess&gt; club" in (await ann.person.request("GET", f"/r/{ann.code}")).text


async def sheet(person, path, columns):
    lines = (await person.request("GET", path)).content.decode("utf-8-sig").splitlines()
    return [[row[column] for column in columns] for row in csv.DictReader(lines)]


async def test_the_table_downloads_with_names_as_text(table):
    ann, bob = await table.room(2, deal=LADDER_DEAL)
    raced = [await race_won_by(winner, ann, bob) for winner in (ann, bob)]
    await bob.person.call("PATCH", "/v1/players/me", {"name": "=1+1"})
    path = f"/r/{ann.code}/table.csv?since={raced[1]['starts_at']}"
    assert await sheet(ann.person, path, ["name", "races", "share"]) == [
        ["'=1+1", "1", "100"],
        ["Player A", "1", "0"],
    ]


async def test_an_events_standings_download_with_each_rounds_points(table, redis):
    ann, bob, cy = [await table.person(name) for name in ("Ann", "Bob", "Cy")]
    event = await events.plan(ann)
    points = events.points_of(await events.race(redis, event, 1, [ann, bob]))
    await cy.call("POST", f"/v1/events/{event['id']}/entrants", expect=201)
    found = await sheet(ann, f"/e/{event['id']}/standings.csv", ["name", "round_1", "round_2"])
    assert sorted(found) == [
        ["Ann", str(points[ann.id]), ""],
        ["Bob", str(points[bob.id]), ""],
        ["Cy", "", ""],
    ]


@pytest.mark.parametrize("folder", ["format_1", "format_2"])
async def test_rooms_of_earlier_formats_are_listed_and_have_a_table(folder, own_redis, launch):
    frozen = Frozen(Path(__file__).parents[2] / folder)
    frozen.load_into(own_redis)
    async with Table(launch("--redis-url", own_redis.url)) as table:
        ann, rooms = frozen.holder_of(table, "ann"), frozen.known["rooms"]
        assert rooms["series"] in await codes(ann)
        assert rooms.get("attempt") not in await codes(frozen.holder_of(table, "zoe"))
        races = (await ann.get(f"/v1/rooms/{rooms['series']}/races"))["races"]
        found = (await ann.get(f"/v1/rooms/{rooms['series']}/table"))["rows"]
        assert [row["races"] for row in found if row["player"] == ann.id] == [1] * len(races)
