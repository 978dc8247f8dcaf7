"""A program organises an event, and races it from round to round."""

from concurrent.futures import ThreadPoolExecutor
from queue import SimpleQueue

import pytest

from tests.support.events import LEAD_S, now_ms, skip_to
from tripeaks_client import Connected, Refused


def plan(client, **choices):
    starts_at = now_ms() + LEAD_S * 1000
    usual = {"title": "Friday", "starts_at": starts_at, "countdown_s": 0}
    return client.create_event(**usual | {"deal": {"kind": "random"}} | choices)


class Racer:
    """Races an event on a thread of its own, and gives up each board after one move."""

    def __init__(self, new_client, link, name):
        self._heard = SimpleQueue()
        self.client = client = new_client(link, name, on_event=self._heard.put)
        pool = ThreadPoolExecutor(1)
        self.rounds = pool.submit(self._race, client, link)
        pool.shutdown(wait=False)

    def _race(self, client, link):
        rounds = []
        for seat in client.event_races(link):
            rounds.append(seat.room.heat.round)
            seat.move(seat.board.legal[0])
            seat.resign()
        return rounds

    def wait_for_seat(self):
        while not isinstance(self._heard.get(timeout=20), Connected):
            pass


def test_an_event_is_entered_changed_and_left_by_its_link(new_client, server):
    ann = new_client(server.url, "Ann")
    link = ann.event_link(plan(ann).id)
    bo = new_client(f"Come to <{link}/screen>!")
    me = bo.sign_up("Bo")
    assert bo.enter_event(f"{link}.").entry.standing.name == "Bo"
    assert ann.change_event(link, title="Saturday").title == "Saturday"
    assert [each.title for each in bo.get_my_events().events] == ["Saturday"]
    assert bo.create_heat(link).heat.round == 1
    assert bo.remove_entrant(link, me.id).total == 0
    with pytest.raises(Refused, match="no event id or link"):
        bo.get_event(ann.invite_link("K7M2QX"))


def test_a_program_follows_a_start_that_moves_and_races_every_round(new_client, server, redis):
    ann = new_client(server.url, "Ann")
    event = plan(ann, rounds=2)
    racer = Racer(new_client, ann.event_link(event.id), "Bo")
    racer.wait_for_seat()
    ann.change_event(event.id, starts_at=now_ms() + 500)
    racer.wait_for_seat()
    skip_to(redis, event.id, 2)
    assert racer.rounds.result(20) == [1, 2]
    assert ann.get_event(event.id).over


def test_the_loop_ends_with_a_cancelled_event_and_tells_a_removed_player(new_client, server):
    ann = new_client(server.url, "Ann")
    event = plan(ann)
    stays, goes = (Racer(new_client, ann.event_link(event.id), name) for name in ("Bo", "Cy"))
    stays.wait_for_seat()
    goes.wait_for_seat()
    ann.remove_entrant(event.id, goes.client.get_me().id)
    with pytest.raises(Refused, match="removed you"):
        goes.rounds.result(20)
    ann.cancel_event(event.id)
    assert stays.rounds.result(20) == []


def test_a_restarted_program_goes_back_to_its_board(new_client, server, redis):
    ann = new_client(server.url, "Ann")
    event = plan(ann, rounds=1)
    seat = ann.join(ann.create_heat(event.id).code)
    skip_to(redis, event.id, 1)
    seat.sync()
    race = seat.wait_for_board().race
    seat.close()
    assert next(ann.event_races(event.id)).board.race == race


def test_with_no_break_a_run_that_lasts_its_whole_limit_misses_no_round(new_client, server, redis):
    ann = new_client(server.url, "Ann")
    event = plan(ann, rounds=2, break_s=0)
    ann.create_heat(event.id)
    skip_to(redis, event.id, 1)
    rounds = []
    for seat in ann.event_races(event.id):
        rounds.append(seat.room.heat.round)
        skip_to(redis, event.id, seat.room.heat.round + 1)
    assert rounds == [1, 2]
