"""An event whose last round is seated. Its earlier rounds are written straight to Redis."""

import json
from random import Random
from typing import Any

from loadtest.benchmark.api import Api, Guest, for_each
from tripeaks_protocol.events import MOST_ROUNDS
from tripeaks_server.domain.event.scoring import Run
from tripeaks_server.store import keys
from tripeaks_server.store.documents import Document

_PERIOD_S = 3600


async def near_its_end(api: Api, redis: Any, field: list[Guest], race: str) -> str:
    """The first of the field is its organiser, and every run has the replay of `race`."""
    event = await api.plan(field[0], rounds=MOST_ROUNDS, time_limit_s=60, break_s=_PERIOD_S - 60)
    rewind(redis, event, "starts_at", (MOST_ROUNDS - 1) * _PERIOD_S * 1000)
    chance, write = Random(1), Document(Run).write
    for number in range(1, MOST_ROUNDS):
        runs = {guest.id: write(Run(chance.randrange(10**6), 30_000, race)) for guest in field}
        redis.hset(keys.ledger(f"event:{event}:{number}:runs"), mapping=runs)
    await for_each(field, lambda guest: api.post(guest, f"/v1/events/{event}/heats"))
    await api.call(field[0], f"GET /v1/events/{event}")
    return event


def rewind(redis: Any, event: str, name: str, by: int) -> None:
    doc = json.loads(redis.get(key := keys.ledger(f"event:{event}:doc")))
    redis.set(key, json.dumps(doc | {name: doc[name] - by}), keepttl=True)
