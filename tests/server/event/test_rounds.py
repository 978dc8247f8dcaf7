"""An event's rounds: one deal for the whole field, scored once against all of it."""

import asyncio
from collections import Counter

from tests.support.events import (
    LIMIT_S,
    dealt,
    heat,
    now_ms,
    plan,
    points_of,
    race,
    seated,
    skip_to,
    standings,
)
from tests.support.secrecy import cards_in, everything_sent_to
from tests.support.table import Table


async def test_the_field_races_in_heats_of_eight_and_each_round_is_scored_against_all(table, redis):
    event = await plan(await table.person("Organiser"))
    people = [await table.person(f"Racer {chr(65 + n)}") for n in range(11)]
    regulars, late = people[:10], people[10]
    fields = [regulars, [*regulars[1:], late], people]
    expected, places = Counter(), {}
    for number, field in enumerate(fields, 1):
        points = points_of(await race(redis, event, number, field))
        expected.update(points)
        shown = await standings(field[-1], event)
        assert [each["scored"] for each in shown["schedule"]] == [n <= number for n in (1, 2, 3)]
        rows = shown["standings"]
        assert {row["player"]: row["points"] for row in rows} == expected
        assert [row["points"] for row in rows] == sorted(expected.values(), reverse=True)
        for row in rows:
            assert (row["rounds"][-1] or {}).get("points") == points.get(row["player"])
            assert row["previous_place"] == places.get(row["player"])
        places = {row["player"]: row["place"] for row in rows}
        at = [row["player"] for row in rows].index(field[-1].id)
        assert shown["entry"]["near"] == rows[max(0, at - 2) : at + 3]
    assert shown["over"]
    heats = Counter(row["rounds"][2]["race"] for row in rows)
    assert sorted(heats.values()) == [3, 8]
    history = await late.get("/v1/players/me/history")
    assert [past["event"] for past in history["races"]] == [event["id"]] * 2
    assert (await late.get("/v1/players/me/events"))["events"][0]["title"] == "Friday Night"
    refusal = await late.call("POST", f"/v1/events/{event['id']}/heats", expect=409)
    assert refusal["reason"] == "no_round_left"


async def test_all_heats_start_by_themselves_at_one_instant_on_one_secret_deal(table, redis):
    organiser = await table.person("Organiser")
    people = [await table.person(f"Racer {chr(65 + n)}") for n in range(9)]
    event = await plan(organiser, countdown_s=60, rounds=1)
    sockets = await seated(people[:5], event)
    skip_to(redis, event["id"], 1, after_s=-50)
    assert (await organiser.get(f"/v1/rooms/{sockets[0].code}"))["phase"] == "countdown"
    sockets += await seated(people[5:], event)
    skip_to(redis, event["id"], 1, after_s=-0.5)
    await dealt(sockets)
    event = await standings(organiser, event)
    assert len({socket.code for socket in sockets}) == 2
    assert {s.room["race"]["starts_at"] for s in sockets} == {event["starts_at"]}
    assert len({s.room["race"]["commitment"] for s in sockets}) == 1
    assert len({str(s.board | {"race": ""}) for s in sockets}) == 1

    [alone] = (s for s in sockets if len(s.room["players"]) == 1)
    assert (await alone.refused("hint", race=alone.race))["reason"] == "hints_only_alone"
    assert (await standings(alone.person, event))["entry"]["room"] == alone.code
    watcher = await organiser.watch(alone.code)
    assert (await watcher.refused("watch", player=alone.id))["code"] == "boards_closed"
    await alone.resign()
    await alone.results()
    for person in (alone.person, organiser):
        for path in ("", "/analysis"):
            refusal = await person.get(f"/v1/races/{alone.race}{path}", 403)
            assert refusal["params"]["opens_at"] == event["ends_at"]
    await standings(organiser, event)
    await alone.person.get("/v1/players/me/export")
    assert cards_in(everything_sent_to(organiser)) == set()
    assert cards_in(everything_sent_to(alone.person)) == cards_in(
        str(alone.board).replace("'", '"')
    )


async def test_a_round_ends_at_its_time_limit_and_whoever_never_came_has_missed_it(table, redis):
    here, idle, away, also_away = [await table.person(name) for name in ("A", "B", "C", "D")]
    event = await plan(here, rounds=1)
    for person in (away, also_away):
        await heat(person, event)
    sockets = await seated([here, idle], event)
    skip_to(redis, event["id"], 1)
    mover, _ = await dealt(sockets)
    while mover.board["cards_left"] == 28:
        await mover.move(min(mover.board["legal"], key=lambda move: move["kind"] == "draw"))
    assert not (await standings(here, event))["over"]
    skip_to(redis, event["id"], 1, after_s=LIMIT_S)
    rows = (await standings(away, event))["standings"]
    assert [(row["name"], row["place"], row["points"]) for row in rows] == [
        ("A", 1, 2),
        ("B", 2, 0),
        ("C", None, 0),
        ("D", None, 0),
    ]
    replay = await away.get(f"/v1/races/{rows[0]['rounds'][0]['race']}")
    assert len(replay["deck"]) == 52


async def test_an_event_with_one_entrant_or_none_runs_its_course(table, redis):
    ann = await table.person()
    empty, lonely = await plan(ann, rounds=1), await plan(ann, rounds=1)
    skip_to(redis, empty["id"], 1)
    assert (await standings(ann, empty)).items() >= {"over": True, "standings": []}.items()
    await race(redis, lonely, 1, [ann])
    [row] = (await standings(ann, lonely))["standings"]
    assert (row["place"], row["points"]) == (1, 0)


async def test_a_round_that_passes_while_the_server_is_down_is_missed_by_all(own_redis, launch):
    gateway = launch("--redis-url", own_redis.url)
    async with Table(gateway) as table:
        people = [await table.person(name) for name in ("Ann", "Bob")]
        event = await plan(people[0], rounds=2)
        await seated(people, event)
        gateway.kill()
        skip_to(own_redis, event["id"], 1, after_s=LIMIT_S + 1)
        gateway.start()
        rooms = [await heat(person, event) for person in people]
        assert [row["rounds"] for row in (await standings(people[0], event))["standings"]] == [
            [None],
            [None],
        ]

        # A round that is still on when the server returns is raced in the time that is left.
        gateway.kill()
        skip_to(own_redis, event["id"], 2, after_s=100)
        gateway.start()
        [socket] = await dealt([await people[0].join(rooms[0]["code"])])
        assert socket.room["race"]["ends_at"] == (await standings(people[0], event))["ends_at"]


async def test_a_heat_waits_for_weeks_and_takes_only_those_whom_the_event_sends(table, redis):
    ann, bob = await table.person("Ann"), await table.person("Bob")
    event = await plan(ann, starts_at=now_ms() + 30 * 86_400_000)
    code = (await heat(ann, event))["code"]
    for days_left in (29, 1):
        skip_to(redis, event["id"], 1, after_s=-days_left * 86_400)
        assert (await bob.get(f"/v1/rooms/{code}"))["heat"]["round"] == 1
    assert (await heat(ann, event))["code"] == code
    assert (await bob.command(code, "join", 409))["reason"] == "room_for_a_heat"


async def test_a_school_behind_one_address_is_inside_the_default_limits(own_redis, launch):
    async with Table(launch("--redis-url", own_redis.url)) as table:
        event = await plan(await table.person("Teacher"))
        codes = Counter()
        for _ in range(20):
            pupils = await asyncio.gather(*(table.person("Pupil") for _ in range(20)))
            rooms = await asyncio.gather(*(heat(pupil, event) for pupil in pupils))
            codes.update(room["code"] for room in rooms)
        assert list(codes.values()) == [8] * 50
