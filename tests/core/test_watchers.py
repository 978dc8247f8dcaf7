"""What watching costs a gateway and the racers, and how it meets slow readers and failovers."""

import asyncio
from dataclasses import replace

import pytest

from tests.support.core import Spy, seated
from tests.support.decks import DRAW
from tripeaks_protocol.commands import HeadStart, MakeMove, Resign
from tripeaks_protocol.refusal import Refusal
from tripeaks_server.domain.room import watching
from tripeaks_server.domain.room.origins import AttemptAt


def steps_seen(screen):
    return [frame["board"]["n"] for frame in screen.of("rival_board")]


async def watcher_of(racer):
    screen = await racer.join("spectator")
    await racer.service.delivery.watch(screen.viewer, racer.id)
    await screen.until(steps_seen)
    return screen


async def test_only_a_watched_board_is_read_and_once_for_all_who_watch(service):
    ann, bob = await seated(service, open_boards="everyone")
    race = await ann.start()
    await ann.move(race, 1, DRAW)
    await bob.move(race, 1, DRAW)
    screens = [await watcher_of(ann) for _ in range(3)]
    loads = Spy(service._store.races, "load")
    await bob.move(race, 2, DRAW)
    await ann.move(race, 2, DRAW)
    for screen in screens:
        await screen.until(lambda s: steps_seen(s) == [1, 2])
    assert loads.calls == [(race, ann.id)]


async def test_a_read_that_a_move_overtakes_leaves_the_next_move_its_one_round_trip(service):
    [ann] = await seated(service, 1)
    race = await ann.start()
    await ann.move(race, 1, DRAW)
    hold = Spy(service._store.races, "_under_way")
    await service._store.races.load(race, ann.id)
    await ann.move(race, 2, DRAW)
    await service._store.races._under_way(*hold.calls[0])
    loads = Spy(service._store.races, "load")
    await service.play.move(ann.sender, MakeMove(race=race, n=3, move=DRAW))
    assert loads.calls == []


async def test_a_racers_read_passes_those_of_a_crowd_of_spectators(service):
    [ann] = await seated(service, 1)
    race, load = await ann.start(), service._store.races.load
    crowd = [asyncio.create_task(load(race)) for _ in range(200)]
    await asyncio.create_task(load(race, ann.id))
    assert sum(read.done() for read in crowd) < 100
    await asyncio.gather(*crowd)


async def test_a_slow_reader_skips_to_the_newest_board(service):
    [ann] = await seated(service, 1, open_boards="everyone")
    race = await ann.start()
    slow, quick = await watcher_of(ann), await watcher_of(ann)
    slow.is_behind = True
    for n in (1, 2, 3):
        await ann.move(race, n, DRAW)
        await quick.until(lambda s, n=n: n in steps_seen(s))
    slow.is_behind = False
    await slow.until(lambda s: 3 in steps_seen(s))
    assert steps_seen(slow) == [0, 3]


async def test_a_racer_who_waits_out_a_head_start_has_no_board_to_watch(service):
    ann, bob = await seated(service, open_boards="everyone")
    await ann.do(HeadStart(player=ann.id, seconds=200))
    race = await ann.start()
    screen = await watcher_of(ann)
    await service.delivery.watch(screen.viewer, bob.id)
    for n in (1, 2):
        await ann.move(race, n, DRAW)
        await screen.until(lambda s, n=n: n in steps_seen(s))
    assert {frame["player"] for frame in screen.of("rival_board")} == {ann.id}


async def test_a_finisher_whose_run_a_failover_brings_back_stops_watching(service, monkeypatch):
    ann, bob = await seated(service)
    race = await ann.start()
    screen = await bob.join()
    earlier = await service._store.races.load(race, bob.id)
    await service.play.resign(bob.sender, Resign(race=race))
    await service.delivery.watch(screen.viewer, ann.id)
    await screen.until(steps_seen)

    async def as_it_was(*_):
        return earlier

    monkeypatch.setattr(service.rooms, "race_to_show", as_it_was)
    await service.delivery.show(screen.viewer)
    assert not screen.viewer.watched


async def test_a_rooms_origin_closes_its_boards_whatever_its_settings_say(service):
    [ann] = await seated(service, 1, open_boards="everyone")
    state = await service._store.races.load(await ann.start())
    room = replace(await ann.room(), origin=AttemptAt(challenge="any", player=ann.id))
    with pytest.raises(Refusal, match="nobody may watch"):
        watching.race_to_watch(room, state, None, ann.id)
