"""Events whose clock a test moves on, and their scoring worked out the slow, plain way."""

import asyncio
import json
import time

from tests.support.time_travel import skip_ahead
from tripeaks_server.store import keys

LIMIT_S, BREAK_S, LEAD_S = 300, 30, 600


def now_ms():
    return int(time.time() * 1000)


async def plan(organiser, expect=201, **choices):
    usual = {"title": "Friday Night", "starts_at": now_ms() + LEAD_S * 1000, "rounds": 3}
    usual |= {"break_s": BREAK_S, "time_limit_s": LIMIT_S, "deal": {"kind": "random"}}
    return await organiser.call("POST", "/v1/events", usual | choices, expect)


def skip_to(redis, event_id, number, *, after_s=0):
    """Moves the event and its heats back in time, until round `number` started `after_s` ago."""
    key = keys.ledger(f"event:{event_id}:doc")
    doc = json.loads(redis.client.get(key))
    period_ms = (doc["setup"]["settings"]["time_limit_s"] + doc["break_s"]) * 1000
    by_ms = doc["starts_at"] + (number - 1) * period_ms + round(after_s * 1000) - now_ms()
    doc["starts_at"] -= by_ms
    redis.client.set(key, json.dumps(doc), keepttl=True)
    for each in range(1, doc["rounds"] + 1):
        for code in redis.client.lrange(keys.ledger(f"event:{event_id}:{each}:heats"), 0, -1):
            if room := redis.client.hget(keys.room(code), "doc"):
                race = json.loads(room)["race"]
                skip_ahead(redis, code, race and race["id"], by_ms / 1000)


async def heat(person, event):
    return await person.call("POST", f"/v1/events/{event['id']}/heats", expect=201)


async def seated(people, event):
    rooms = await asyncio.gather(*(heat(person, event) for person in people))
    return [await p.join(room["code"]) for p, room in zip(people, rooms, strict=True)]


async def dealt(sockets):
    for socket in sockets:
        # A gateway would find the skipped deadline by itself, but only at its next poll.
        await socket.do("sync")
        await socket.until(lambda s: s.board)
    return sockets


async def race(redis, event, number, people):
    """Races a round, in which each racer makes a different number of moves. Gives its results."""
    sockets = await seated(people, event)
    skip_to(redis, event["id"], number)
    for index, socket in enumerate(await dealt(sockets)):
        for _ in range((index * number) % 7):
            await socket.move(socket.board["legal"][0])
        await socket.resign()
    return list({r["player"]: r for s in sockets for r in await s.results()}.values())


async def standings(person, event):
    return await person.get(f"/v1/events/{event['id']}?limit=100")


def points_of(results):
    """Each racer's points for a round, from all of its heats' results."""

    def merit(result):
        return result["score"], result["credit_ms"] - (result["reached_ms"] or 0)

    return {
        own["player"]: sum(
            2 * (merit(own) > merit(other)) + (merit(own) == merit(other))
            for other in results
            if other is not own
        )
        for own in results
    }
