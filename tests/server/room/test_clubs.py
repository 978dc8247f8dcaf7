"""A room with a name: its players' lists of rooms, and its table."""

from tests.server.room.test_lasting_rooms import DAY_S, an_evening, go_home
from tests.server.room.test_past_races import race_won_by
from tests.support.decks import LADDER_DEAL
from tests.support.time_travel import skip_ahead
from tripeaks_server.store import keys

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
