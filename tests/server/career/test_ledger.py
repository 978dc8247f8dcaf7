"""The ledger's consumers: once each, in order, and at a cost that does not grow."""

import asyncio
import json
from dataclasses import replace

import pytest

from tests.support import challenges
from tests.support.dumps import dump_of
from tests.support.ledger import desk_on, new_players
from tests.support.servers import wait_for
from tests.support.table import Table
from tripeaks_server.domain.career.records import MOST_MEETINGS_ROWS
from tripeaks_server.domain.career.rivals import MOST_RIVALS
from tripeaks_server.domain.challenge.challenge import DAY_MS
from tripeaks_server.domain.event.event import Event
from tripeaks_server.domain.identity.accounts import Kind
from tripeaks_server.domain.race.race import PoolDeal, QuickLineup
from tripeaks_server.domain.room.settings import Setup
from tripeaks_server.service.identity.deletions import Deletions
from tripeaks_server.service.ledger import ledger
from tripeaks_server.service.ledger.rivals import head_to_heads
from tripeaks_server.store import keys
from tripeaks_server.store.migration import bring_up_to_date
from tripeaks_server.store.packing import pack, unpack


@pytest.fixture
async def desk(own_redis):
    async with desk_on(own_redis) as desk:
        yield desk


async def rivals_of(desk, player):
    await desk.ledger.count_races_of(player)
    met = await head_to_heads(desk.store, player)
    return [(rival, score.wins, score.losses, score.ties) for rival, score in met.items()]


async def history_of(desk, player):
    await desk.ledger.count_races_of(player)
    return [past.race for past in (await desk.store.ledger.history(player))[0]]


def contents(desk):
    return {key: stored | {"ttl_ms": 0} for key, stored in dump_of(desk.client).items()}


def work_done(redis):
    """Commands that Redis has run, and bytes that it has appended to its file."""
    info = redis.client.info()
    return info["total_commands_processed"], info["aof_current_size"] + info["aof_buffer_length"]


async def cost_of(redis, work):
    before = work_done(redis)
    await work
    return [after - earlier for earlier, after in zip(before, work_done(redis), strict=True)]


@pytest.mark.parametrize("consumer", ledger.CONSUMERS, ids=lambda count: count.__name__)
async def test_a_consumer_works_alone_and_a_race_met_again_changes_nothing(
    desk, monkeypatch, consumer
):
    ann, bob = new_players(2)
    link, daily = await desk.challenge(), await desk.challenge(day=7)
    races = [desk.settle({ann: 1, bob: 0})]
    races += [await desk.attempt(challenge, ann, 0) for challenge in (link, daily)]
    beside_a_ghost = QuickLineup(PoolDeal("deal", desk.now + DAY_MS), ghosts={bob: "earlier"})
    ghosts_result = races[0].finishers[bob].result
    races.append(replace(desk.settle({ann: 0}), quick=beside_a_ghost, stand_ins=(ghosts_result,)))
    event = Event(keys.new_id(0), Setup(), ann, Kind.PERSON, desk.now, rounds=1, break_s=0)
    await desk.store.events.create(event, None)
    races.append(replace(desk.settle({ann: 1, bob: 0}), round=event.schedule[0]))

    async def counted_by(*consumers):
        monkeypatch.setattr(ledger, "CONSUMERS", consumers)
        for finished in races:
            desk.put_in_outbox(finished)
        await desk.ledger.count_races_of(ann)
        return contents(desk)

    untouched = await counted_by()
    desk.client.delete(*desk.client.keys("*:counted:*"))
    once = await counted_by(consumer)
    assert once != untouched
    assert await counted_by(consumer) == once


async def test_gateways_that_count_the_same_races_at_once_count_each_once(desk):
    ann, bob = new_players(2)
    races = [desk.settle({ann: 1, bob: 0}, partition).race for partition in (3, 3, 9)]
    await asyncio.gather(*(desk.another_ledger().count_races_of(p) for p in (ann, bob, ann)))
    assert await history_of(desk, bob) == races[::-1]
    assert await rivals_of(desk, ann) == [(bob, 3, 0, 0)]
    assert (await desk.store.ledger.career(ann)).records[0].wins == 3


async def test_a_room_that_reads_at_once_has_its_race_worked_out_once(desk, monkeypatch):
    players, batches = new_players(8), []

    async def note(batch):
        batches.append(batch)

    monkeypatch.setattr(ledger, "CONSUMERS", [note])
    desk.settle(dict.fromkeys(players, 0))
    await asyncio.gather(*map(desk.ledger.count_races_of, players))
    assert (len(batches), desk.uncounted()) == (1, set())


async def test_a_players_races_count_in_the_order_in_which_they_ended(desk):
    ann, bob = new_players(2)
    for partition, score in [(9, 1), (2, 1), (5, -1), (1, 1)]:
        desk.settle({ann: score, bob: 0}, partition)
    await desk.ledger.count_races_of(ann)
    [record] = (await desk.store.ledger.career(ann)).records
    assert (record.wins, record.win_streak, record.best_win_streak) == (3, 1, 2)


async def test_a_read_counts_only_its_callers_races(desk):
    ann, bob = new_players(2)
    earlier, own, elsewhere = desk.settle({bob: 0}), desk.settle({ann: 0}), desk.settle({bob: 0}, 5)
    assert await history_of(desk, ann) == [own.race]
    assert desk.uncounted() == {earlier.race, elsewhere.race}


async def test_a_race_settled_while_its_outbox_is_being_emptied_needs_no_poll(desk, monkeypatch):
    ann, bob = new_players(2)
    late = [bob]

    async def settle_another(batch):
        if late:
            desk.settle({late.pop(): 0})
            desk.ledger.prompt(0)

    monkeypatch.setattr(ledger, "CONSUMERS", [settle_another])
    desk.settle({ann: 0})
    desk.ledger.prompt(0)
    await asyncio.to_thread(wait_for, lambda: not late and not desk.uncounted(), "both races")


async def test_an_unreadable_career_holds_up_none_of_the_races_counted_with_its_own(desk):
    ann, eve = new_players(2)
    desk.client.set(keys.ledger(f"career:{eve}"), '{"records": 2}')
    first, held, last = [desk.settle(dict.fromkeys(ps, 0)) for ps in ([ann], [ann, eve], [ann])]
    assert await history_of(desk, ann) == [last.race, first.race]
    assert desk.uncounted() == {held.race}


async def test_folding_changes_no_head_to_head_and_keeps_unknown_fields(desk):
    ann, bob, cy = new_players(3)
    key, rounds = keys.ledger(f"meetings:{ann}"), MOST_MEETINGS_ROWS
    desk.settle({ann: 0, cy: 0})
    await desk.ledger.count_races_of(ann)
    desk.client.lset(key, 0, pack(unpack(desk.client.lindex(key, 0))[:-1] + ',"later":1}'))
    for _ in range(rounds):
        desk.settle({ann: 1, bob: 0})
        desk.settle({ann: 0, bob: 1})
    assert await rivals_of(desk, ann) == [(bob, rounds, rounds, 0), (cy, 0, 0, 1)]
    assert desk.client.llen(key) < rounds
    assert json.loads(unpack(desk.client.lindex(key, 0)))["later"] == 1


async def test_meetings_through_a_link_outlive_it_and_a_deleted_entrant(desk):
    class NoRooms:
        async def forget(self, player):
            pass

    ann, bob, cy = new_players(3)
    link = await desk.challenge()
    await desk.attempt(link, ann, 2)
    await desk.attempt(link, bob, 1)
    await desk.ledger.count_races_of(link.id)
    await Deletions(desk.store, NoRooms(), desk.ledger).delete(bob)
    await desk.attempt(link, cy, 3)
    assert await rivals_of(desk, cy) == [(ann, 1, 0, 0)]
    assert await rivals_of(desk, ann) == [(cy, 0, 1, 0), (bob, 1, 0, 0)]

    desk.now = link.last_end + 2 * DAY_MS
    desk.settle({ann: 0})
    assert await rivals_of(desk, ann) == [(cy, 0, 1, 0), (bob, 1, 0, 0)]
    desk.client.delete(*desk.client.keys("*:challenge:*"))
    assert await rivals_of(desk, ann) == [(cy, 0, 1, 0), (bob, 1, 0, 0)]


async def test_format_1s_head_to_heads_are_neither_lost_nor_doubled_by_a_new_attempt(desk):
    ann, bob, cy = new_players(3)
    link = await desk.challenge()
    for player, rival, won in [(ann, bob, 1), (bob, ann, 0)]:
        career = {"rivals": {rival: {"wins": won, "losses": 1 - won, "ties": 0}}}
        desk.client.set(keys.ledger(f"career:{player}"), json.dumps(career))
        desk.client.zadd(keys.ledger(f"challenge:{link.id}:standings"), {player: -won * 10**9})
    desk.client.expire(keys.ledger(f"challenge:{link.id}:standings"), 3600)
    desk.client.set(keys.FORMAT_KEY, 1)
    await bring_up_to_date(desk.store._router, desk.store.lifetimes)
    await desk.attempt(link, cy, 1)
    assert await rivals_of(desk, cy) == [(ann, 0, 0, 1), (bob, 1, 0, 0)]
    assert await rivals_of(desk, ann) == [(cy, 0, 0, 1), (bob, 1, 0, 0)]
    desk.settle({ann: 1, bob: 0})
    assert await rivals_of(desk, ann) == [(bob, 2, 0, 0), (cy, 0, 0, 1)]
    assert await rivals_of(desk, bob) == [(ann, 0, 2, 0), (cy, 0, 1, 0)]


async def test_a_race_costs_no_more_for_a_player_with_many_rivals(desk, own_redis):
    newcomer, veteran, bob = new_players(3)
    for _ in range(MOST_RIVALS // 10):
        desk.settle(dict.fromkeys([veteran, *new_players(10)], 0))
    desk.settle({newcomer: 0, bob: 0})
    await desk.ledger.count_races_of(newcomer, veteran)
    costs = []
    for player in (newcomer, veteran):
        desk.settle({player: 1, bob: 0})
        costs.append(await cost_of(own_redis, desk.ledger.count_races_of(player)))
    assert costs[1] == pytest.approx(costs[0], rel=0.1)


async def test_a_challenges_200th_attempt_costs_at_most_twice_its_10th(desk, own_redis, launch):
    links = {number: await desk.challenge() for number in (10, 200)}
    for number, link in links.items():
        for player in new_players(number - 1):
            await desk.attempt(link, player, 0)
        await desk.ledger.count_races_of(link.id)
    async with Table(launch("--redis-url", own_redis.url)) as table:
        ann, bob = await table.person("Ann"), await table.person("Bob")
        commands, written = await cost_of(own_redis, challenges.attempt(ann, links[10].id))
        late = await cost_of(own_redis, challenges.attempt(bob, links[200].id))
        assert (await bob.get("/v1/players/me/rivals"))["total"] == 100
    assert late[0] <= 2 * commands
    assert late[1] <= 2 * written


async def test_a_race_that_meets_a_bug_holds_up_no_other(desk, monkeypatch, caplog):
    ann, bob = new_players(2)
    cursed, later = desk.settle({ann: 0}), desk.settle({ann: 1, bob: 0})

    async def buggy(batch):
        if cursed in batch.races:
            raise ZeroDivisionError

    with monkeypatch.context() as patch:
        patch.setattr(ledger, "CONSUMERS", [*ledger.CONSUMERS, buggy])
        await desk.ledger.count_all()
        assert desk.uncounted() == {cursed.race}
        assert await history_of(desk, ann) == [later.race]
        assert [record.race for record in caplog.records] == [cursed.race]

    await desk.another_ledger().count_all()
    assert await history_of(desk, ann) == [cursed.race, later.race]


async def test_at_a_busy_link_you_meet_the_best_and_only_a_few_lines_are_read(desk):
    link, (best, worst), others = await desk.challenge(), new_players(2), new_players(250)
    scores = {best: 1000, worst: -1000} | {player: n for n, player in enumerate(others)}
    for player, score in scores.items():
        await desk.attempt(link, player, score)
    await desk.ledger.count_all()
    # Were any of the early lines read, this one would fail the read.
    desk.client.lset(keys.ledger(f"challenge:{link.id}:log"), 40, "unreadable")

    assert await rivals_of(desk, best) == [(p, 1, 0, 0) for p in others[::-1][:MOST_RIVALS]]
    assert (best, 0, 1, 0) in await rivals_of(desk, worst)
    assert len(await rivals_of(desk, others[-1])) == 100
