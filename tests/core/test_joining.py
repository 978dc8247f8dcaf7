"""What a join costs in round trips, what it gives back, and when a gateway takes no more."""

import asyncio

import pytest

from tests.support.core import let_ready_work_run, seated
from tripeaks_protocol.errors import ErrorCode
from tripeaks_protocol.refusal import Refusal
from tripeaks_server.service.limits.overload import MOST_DELAY_S, Overload
from tripeaks_server.store.redis.router import Router
from tripeaks_server.store.redis.subscriber import _Feed


async def round_trips(*work):
    """Runs it in lockstep with Redis: no answer is passed on while anything else can be done."""
    held = []

    def holding(ask):
        def ask_and_hold(*arguments):
            held.append((ask(*arguments), passed_on := asyncio.Future()))
            return passed_on

        return ask_and_hold

    async def pass_on():
        asked, held[:] = held[:], []
        answers = await asyncio.gather(*(answer for answer, _ in asked))
        for answer, (_, passed_on) in zip(answers, asked, strict=True):
            passed_on.set_result(answer)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Router, "ask", holding(Router.ask))
        patch.setattr(_Feed, "_ask", holding(_Feed._ask))
        everything, trips = asyncio.gather(*work), 0
        await let_ready_work_run()
        while not everything.done():
            trips += 1
            await pass_on()
            await let_ready_work_run()
    await pass_on()
    everything.result()
    return trips


@pytest.mark.parametrize(("racers", "most"), [(1, 5), (8, 5), (40, 9)])
async def test_racers_are_back_in_five_round_trips_and_one_more_for_each_eight(
    other_service, limited_service, racers, most
):
    """A race is read for eight at a time, so that a move's reply never waits behind them all."""
    guests = await seated(other_service, racers, max_players=40)
    await guests[0].start()
    joins = (guest.through(limited_service).join() for guest in guests)
    assert await round_trips(*joins) <= most


async def test_a_socket_that_leaves_gives_back_its_counts_its_leases_and_its_room(limited_service):
    [ann] = await seated(limited_service, 1)
    leases = +limited_service.leases._holders
    screen = await ann.join()
    assert limited_service.limits._sockets.total() == 2
    screen.attendance.leave(stays_present=False)
    assert not limited_service.limits._sockets
    assert +limited_service.leases._holders == leases
    assert limited_service.delivery.rooms_watched == 0


def test_new_rooms_are_refused_under_lasting_strain_and_not_for_one_slow_turn():
    overload = Overload()
    overload._delays_s.append(100 * MOST_DELAY_S)
    overload.check_room_for_more()
    overload._delays_s.extend([2 * MOST_DELAY_S] * 20)
    with pytest.raises(Refusal) as refused:
        overload.check_room_for_more()
    assert refused.value.code is ErrorCode.UNAVAILABLE
    overload._delays_s.extend([0] * 20)
    overload.check_room_for_more()
