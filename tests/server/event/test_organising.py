"""What an event's organiser can ask for and change, and who may enter."""

import pytest

from tests.support.dumps import all_text
from tests.support.events import (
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


@pytest.mark.parametrize(
    ("choices", "reason"),
    [
        ({"starts_at": 1_800_000_000}, "start_has_passed"),
        ({"starts_at": 9_000_000_000_000}, "start_too_far"),
        ({"deal": {"kind": "seed", "seed": 1}}, "event_deals_are_secret"),
        ({"open_boards": "everyone"}, "event_boards_are_secret"),
        ({"title": " "}, "nothing_visible"),
        ({"rounds": 21}, "too_high"),
    ],
)
async def test_a_bad_plan_is_refused_with_its_cause(table, choices, reason):
    assert (await plan(await table.person(), 422, **choices))["reason"] == reason


async def test_an_event_is_for_people_or_for_bots(table):
    ann, bot = await table.person(), await table.person("Robot", bot=True)
    for_people, for_bots = await plan(ann), await plan(ann, for_bots=True)
    for event, player, reason in [(for_people, bot, "people"), (for_bots, ann, "bots")]:
        refusal = await player.call("POST", f"/v1/events/{event['id']}/heats", expect=403)
        assert refusal["reason"] == f"event_for_{reason}"
    assert (await heat(bot, for_bots))["players"][0]["id"] == bot.id
    assert (await plan(bot))["for_bots"]


async def test_waiting_heats_follow_a_new_start_and_generated_names(table, redis):
    organiser, ann = await table.person("Organiser"), await table.person("Rudeword")
    event = await plan(organiser, countdown_s=0)
    path = f"/v1/events/{event['id']}"
    [socket] = await seated([ann], event)
    assert (await ann.call("PATCH", path, {"title": "Mine"}, 403))["reason"] == "not_organiser"

    soon = now_ms() + 100_000
    shown = await organiser.call("PATCH", path, {"starts_at": soon, "generated_names": True})
    await socket.until(lambda s: s.room["heat"]["starts_at"] == soon)
    skip_to(redis, event["id"], 1)
    await dealt([socket])
    assert socket.seat(ann.id)["name"] == shown["standings"][0]["name"] != "Rudeword"
    assert (await heat(ann, event))["players"][0]["name"] == shown["standings"][0]["name"]
    refusal = await organiser.call("PATCH", path, {"starts_at": now_ms() + 60_000}, 409)
    assert refusal["reason"] == "event_has_begun"


async def test_cancelling_keeps_the_rounds_so_far_and_frees_those_who_wait(table, redis):
    ann, bob = await table.person("Ann"), await table.person("Bob")
    event = await plan(ann)
    points = points_of(await race(redis, event, 1, [ann, bob]))
    [waiting] = await seated([bob], event)
    shown = await ann.call("POST", f"/v1/events/{event['id']}/cancel")
    assert (shown["cancelled"], shown["over"], len(shown["schedule"])) == (True, True, 1)
    assert {row["player"]: row["points"] for row in shown["standings"]} == points
    assert await waiting.closed() == 4500
    refusal = await bob.call("POST", f"/v1/events/{event['id']}/heats", expect=409)
    assert refusal["reason"] == "event_cancelled"


async def test_a_removed_player_is_out_for_good_and_as_if_they_had_never_come(table, redis):
    people = [await table.person(name) for name in ("Ann", "Bob", "Cy")]
    ann, bob, cy = people
    event = await plan(ann)
    path = f"/v1/events/{event['id']}"
    results = await race(redis, event, 1, people)
    assert (await standings(ann, event))["total"] == 3
    [waiting] = await seated([cy], event)
    await bob.call("DELETE", f"{path}/entrants/{cy.id}", expect=403)
    shown = await ann.call("DELETE", f"{path}/entrants/{cy.id}")
    assert {row["player"]: row["points"] for row in shown["standings"]} == points_of(
        [result for result in results if result["player"] != cy.id]
    )
    assert await waiting.closed() == 4503
    assert (await cy.call("POST", f"{path}/heats", expect=403))["reason"] == "removed_from_event"


async def test_saying_that_you_are_coming_can_be_taken_back_until_it_begins(table, redis):
    ann, bob = await table.person("Ann"), await table.person("Bob")
    event = await plan(ann)
    path = f"/v1/events/{event['id']}/entrants"
    for person in (bob, ann, bob):
        shown = await person.call("POST", path, expect=201)
    assert [row["name"] for row in shown["standings"]] == ["Bob", "Ann"]
    code = (await heat(bob, event))["code"]
    assert (await bob.call("DELETE", f"{path}/{bob.id}"))["entry"] is None
    assert (await bob.get(f"/v1/rooms/{code}"))["players"] == []
    assert (await bob.get("/v1/players/me/events"))["events"] == []
    skip_to(redis, event["id"], 1)
    assert (await ann.call("DELETE", f"{path}/{ann.id}", expect=409))["reason"] == "event_has_begun"


async def test_a_deleted_player_leaves_events_to_come_and_changes_nobodys_points(table, redis):
    ann, zed = await table.person("Ann"), await table.person("Zedekiah")
    raced, to_come = await plan(zed), await plan(ann)
    points = points_of(await race(redis, raced, 1, [ann, zed]))
    await heat(zed, to_come)
    await ann.call("PATCH", "/v1/players/me", {"name": "Annie"})
    exported = (await zed.get("/v1/players/me/export"))["events"]
    assert {each["id"] for each in exported} == {raced["id"], to_come["id"]}
    await zed.call("DELETE", "/v1/players/me")
    assert (await standings(ann, to_come))["total"] == 0
    assert {row["name"]: row["points"] for row in (await standings(ann, raced))["standings"]} == {
        "Annie": points[ann.id],
        "Former player": points[zed.id],
    }
    assert "Zedekiah" not in all_text(redis.client)


async def test_a_repeated_plan_makes_one_event(table):
    ann, key = await table.person(), {"Idempotency-Key": "once"}
    body = {"title": "Friday", "starts_at": now_ms() + 60_000, "deal": {"kind": "random"}}
    first, second = [await ann.call("POST", "/v1/events", body, 201, headers=key) for _ in "12"]
    assert first["id"] == second["id"]
