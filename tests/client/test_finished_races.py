"""Each finished race is given once and in order, as an event and in a loop."""

from itertools import islice

import pytest

from tests.client.bench import Bench, room
from tripeaks_client import Closed, RaceFinished, Refused, TimedOut, Unreachable
from tripeaks_client.races import fetch
from tripeaks_protocol.rooms import FinishedRace, RoomRaces

QUICK = {"countdown_s": 0, "deal": {"kind": "random"}}


def race_once(host, **ending):
    host.start()
    host.wait_for_board(30)
    host.end_race(**ending)


def told(events):
    return [event.race for event in events if isinstance(event, RaceFinished)]


def test_races_come_once_through_rematches_and_an_absence(new_client, server, proxy):
    ann = new_client(server.url, "Ann")
    code = ann.create_room(**QUICK, series={"kind": "points", "races": 9}).code
    host = ann.join(code)
    host.add_bot("casual")
    race_once(host)

    events = []
    visitor = new_client(proxy.url, on_event=events.append)
    watcher = visitor.spectate(code)
    with pytest.raises(TimedOut):
        watcher.wait_for_finished_race(0)
    race_once(host)
    race_once(host, call_off=True)
    host.start()
    heard = [watcher.wait_for_finished_race(30) for _ in range(2)]

    proxy.refused = b"/ws"
    proxy.drop()
    host.end_race()
    race_once(host)
    host.start()
    proxy.lose(b'"next_offset"')
    proxy.refused = None
    watcher.sync()
    host.end_race()
    heard += islice(watcher.finished_races(), 3)
    watcher.sync()
    watcher.close()

    listed = ann.get_room_races(code).races[::-1]
    assert (heard, told(events), list(watcher.finished_races())) == (listed[1:], listed[1:], [])
    assert [race.series and race.series.races for race in heard] == [2, None, 3, 4, 5]
    assert "Ann" in [result.name for result in heard[0].results]
    assert proxy.lost

    resumed = visitor.spectate(code, after_race=4)
    assert list(islice(resumed.finished_races(), 2)) == listed[4:]
    with pytest.raises(Refused, match="after_race"):
        visitor.spectate(code, after_race="4")


def test_a_loop_that_is_sent_away_gets_its_races_and_then_the_cause(new_client, server):
    ann = new_client(server.url, "Ann")
    host = ann.join(ann.create_room(**QUICK).code)
    guest = new_client(server.url, "Bo").join(host.room.code)
    race_once(host)
    guest.wait_for_results(30)
    host.remove_player(guest.you)
    races = guest.finished_races()
    assert next(races).number == 1
    with pytest.raises(Closed):
        next(races)


def kept(number, id=None):
    return FinishedRace.model_construct(number=number, id=id or f"r{number}")


def test_a_failed_fetch_is_reported_and_made_again_and_a_failover_repeats_no_race():
    bench = Bench()
    bench.join()
    feed = bench.core.races

    def snapshot(count):
        shown = room() | {"finished_races": count}
        bench.hear("snapshot", now=0, you="ann", room=shown, board=None, progress=[])

    bench.hear("room", room=room(version=9) | {"finished_races": 2})
    bench.core.fetched(feed.missing, Unreachable("gone"))
    assert not feed.missing
    with pytest.raises(Unreachable):
        feed.take()
    assert feed.missing == range(1, 3)
    bench.core.fetched(feed.missing, [kept(1), kept(2)])

    snapshot(0)
    snapshot(2)
    bench.core.fetched(feed.missing, [kept(1), kept(2, "another")])
    assert [race.id for race in told(bench.events)] == ["r1", "r2", "another"]


@pytest.mark.parametrize(("oldest_kept", "first_given"), [(1, 20), (90, 90)])
def test_a_long_absence_is_fetched_in_pages_while_more_races_end(oldest_kept, first_given):
    latest = 250

    def get_page(offset, limit):
        nonlocal latest
        latest += 1
        races = [kept(number) for number in range(latest, oldest_kept - 1, -1)]
        rest = offset + limit if offset + limit < len(races) else None
        return RoomRaces(races=races[offset:][:limit], total=len(races), next_offset=rest)
        yield

    with pytest.raises(StopIteration) as done:
        next(fetch(get_page, range(20, 251)))
    assert [race.number for race in done.value.value] == list(range(first_given, 251))
