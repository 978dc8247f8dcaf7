"""The soak's parts. A whole one takes many minutes."""

import asyncio
from random import Random

from loadtest.soak import visits
from loadtest.soak.verdict import MOST_GROWTH, growth, kinds_in, leftovers
from tripeaks_client import AsyncClient


def test_a_slow_leak_is_told_from_warming_up():
    assert growth([50, 80, 95, 100, 101, 100, 100, 130, 101]) < MOST_GROWTH
    assert growth(range(100, 118, 2)) > MOST_GROWTH


async def test_what_a_visit_leaves_counts_until_it_expires(launch, own_redis, monkeypatch):
    monkeypatch.setattr(visits, "_THINK_S", 0)
    flags = "--keep-rooms", "2s", "--keep-replays", "30d", "--quick-wait", "1s"
    # These visitors' quick races wait for bots, and for somebody who walks away.
    pace = "--bot-speed", 100, "--absence-grace", "1s"
    # What each address stores is counted only in a Redis that has a bound.
    own_redis.client.config_set("maxmemory", "200mb")
    gateway = launch("--redis-url", own_redis.url, *flags, *pace)
    assert await visits.visit(gateway.url, Random(2)) > 0

    def left():
        return leftovers(kinds_in(own_redis.client))

    assert "room" in left()
    async with asyncio.timeout(60):
        while "room" in left():  # noqa: ASYNC110
            await asyncio.sleep(0.1)
    assert "race" not in left(), "that was a quick race, whose replay is meant to last"
    assert await visits.visit(gateway.url, Random(3)) > 0
    assert "race" in left()

    async with AsyncClient(gateway.url) as person:
        await person.sign_up("Ann")
        assert await visits.race_strangers([person], Random(1)) == 1
    async with asyncio.timeout(60):
        while "stored" not in kinds_in(own_redis.client):  # noqa: ASYNC110
            await asyncio.sleep(0.1)
    outlasting = set(kinds_in(own_redis.client)) - set(left())
    assert {"pool", "pooled", "seen", "quick race", "ticket", "day's races", "stored"} <= outlasting
    # These last as long as players do, which a soak makes short.
    assert {"career", "changes"} <= set(left())
