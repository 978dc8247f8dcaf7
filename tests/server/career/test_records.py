"""Records, history and rivals, and the bookkeeping that feeds them."""

import asyncio
import re

import pytest

from tests.support import challenges, events
from tests.support.challenges import finish
from tests.support.decks import DRAW, LADDER_DEAL, LADDER_WIN, UNDO
from tests.support.proxy import Proxy
from tests.support.servers import wait_for
from tests.support.table import Table, start
from tripeaks_server.store import keys

ME = "/v1/players/me"
# Keys that have a bound in place of a lifetime.
BOUNDED = re.compile(r":(format|deadlines|outbox|gateway:\w+)$|:\{stock\}:")


async def test_a_best_needs_a_secret_deal_seen_for_the_first_time_with_no_undo_or_hint(table):
    [ann] = await table.race(1, undo=True)
    await finish(ann, DRAW, UNDO)
    await ann.do("start", same_deal=True)
    await ann.until(lambda s: s.board["race"] == s.race)
    await finish(ann, DRAW)
    await start(ann)
    await ann.do("hint", race=ann.race)
    await finish(ann, DRAW)
    await ann.do("configure", settings={"deal": LADDER_DEAL})
    await start(ann)
    await finish(ann, *LADDER_WIN[:5])
    [record] = (await ann.person.get(f"{ME}/records"))["records"]
    assert (record["races"], record["best_score"]) == (1, None)

    await ann.do("configure", settings={"deal": {"kind": "random"}})
    await start(ann)
    await finish(ann, DRAW)
    [record] = (await ann.person.get(f"{ME}/records"))["records"]
    assert record["best_score"] == {"value": -28, "race": ann.race}


async def test_history_is_paged_latest_first_with_replays_and_rivals_add_up(table):
    ann, bob = await table.room(deal=LADDER_DEAL, scoring="cards")
    races = []
    for mine, theirs in [(1, 0), (1, 0), (0, 1), (1, 1)]:
        await start(ann, bob)
        await asyncio.gather(finish(ann, *LADDER_WIN[:mine]), finish(bob, *LADDER_WIN[:theirs]))
        races.insert(0, ann.race)
    first, last = [await ann.person.get(f"{ME}/history?limit=3&offset={n}") for n in (0, 3)]
    assert [past["race"] for past in first["races"] + last["races"]] == races
    assert (first["total"], first["next_offset"], last["next_offset"]) == (4, 3, None)
    assert (
        last["races"][0]["result"] == (await ann.person.get(f"/v1/races/{races[3]}"))["results"][0]
    )
    tallies = [(await socket.person.get(f"{ME}/rivals"))["rivals"] for socket in (ann, bob)]
    assert [(r["wins"], r["losses"], r["ties"]) for [r] in tallies] == [(2, 1, 1), (1, 2, 1)]
    assert (await ann.person.get(f"{ME}/rivals?offset=1"))["rivals"] == []


@pytest.mark.parametrize(
    ("held_up", "counted"), [(b":counted:", 0), (b"\r\nHDEL\r\n", 1)], ids=["before", "after"]
)
async def test_a_race_counts_once_if_its_gateway_dies_around_the_ledgers_write(
    launch, own_redis, held_up, counted
):
    client = own_redis.client
    with Proxy(own_redis.url) as proxy:
        # What is held up is never to arrive, so nobody need wait for it.
        proxy.daemon_threads = True
        url = proxy.url.replace("http", "redis")
        gateway = launch("--redis-url", url)
        async with Table(gateway) as table:
            ann = await table.person()
            daily = await challenges.copy_of_the_daily(table, own_redis)
            socket = await challenges.begin(ann, daily)
            marker = keys.ledger(f"counted:{socket.race}")
            proxy.delay(600, only=held_up)
            await socket.post("resign", race=socket.race)
            wait_for(lambda: client.keys("*:outbox"), "the race's end")
            wait_for(lambda: client.exists(marker) == counted, "the ledger's write")
            gateway.kill()
            proxy.drop()
            proxy.delay(0)
            # The outage outlasts the replay.
            assert client.delete(*client.keys("*:race:*")) == 1
            assert (len(client.keys("*:outbox")), client.exists(marker)) == (1, counted)

            gateway.start()
            wait_for(lambda: not client.keys("*:outbox"), "the bookkeeping, unasked")
            export, board = await ann.get(f"{ME}/export"), await challenges.view(ann, daily)
            assert [record["races"] for record in export["records"]] == [1]
            assert [past["race"] for past in export["races"]] == [socket.race]
            assert (challenges.standings(board), board["streak_days"]) == ([("Ann", 1)], 1)


async def test_the_operator_sets_how_long_rooms_replays_and_players_last(launch, own_redis):
    flags = ["--keep-rooms", "1s", "--keep-replays", "2 hours"]
    gateway = launch("--redis-url", own_redis.url, *flags, env={"TRIPEAKS_KEEP_PLAYERS": "3d"})
    async with Table(gateway) as table:
        [ann] = await table.race(1)
        await (await finish(ann)).close()
        await ann.person.get(f"{ME}/records")
        for kind, hours in {"race": 2, "player": 72, "career": 72, "history": 72}.items():
            [key] = own_redis.client.keys(f"*:{kind}:*")
            assert own_redis.client.ttl(key) == pytest.approx(hours * 3600, abs=60)
        wait_for(lambda: not own_redis.client.exists(keys.room(ann.code)), "the room to expire")


async def test_every_key_has_a_lifetime_or_a_bound(launch, own_redis):
    async with Table(launch("--redis-url", own_redis.url)) as table:
        ann, *friends = [await table.person(f"Player {letter}") for letter in "ABCDEF"]
        challenge = await challenges.set_challenge(ann, scoring="cards")
        attempts = (challenges.attempt(person, challenge) for person in (ann, *friends))
        sockets = await asyncio.gather(*attempts)
        assert (await challenges.view(ann, challenge))["total"] == 6
        assert [r["ties"] for r in (await ann.get(f"{ME}/rivals"))["rivals"]] == [1] * 5
        assert (await ann.get(f"{ME}/records"))["records"][0]["races"] == 1

        event = await events.plan(ann)
        await events.race(own_redis, event, 1, [ann])
        await events.standings(ann, event)
        await events.heat(ann, event)

        running = await challenges.enter(ann, (await ann.get("/v1/daily/tri_peaks"))["id"])
        await running.do("start", key="once")
        transfer = await ann.call("POST", f"{ME}/transfers", {}, 201)
        await table.stranger().call("POST", "/v1/devices", {"code": transfer["code"]}, 201)
        await friends[0].call("DELETE", ME)
        assert await sockets[1].closed() == 4501
        assert (await challenges.view(ann, challenge))["total"] == 5

        ttls = {key: own_redis.client.ttl(key) for key in own_redis.client.keys("*")}
        assert [key for key, ttl in ttls.items() if ttl == -1 and not BOUNDED.search(key)] == []
