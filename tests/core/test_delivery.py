"""The contract at the top of `service/live`, in its order."""

import asyncio

from tests.support.core import Screen, Spy, let_ready_work_run, seated
from tests.support.decks import DRAW, LADDER_WIN
from tripeaks_protocol.commands import EndRace, Lock, Ready, RemovePlayer, Resign, Say
from tripeaks_protocol.errors import CloseCode
from tripeaks_server.service.live import audience
from tripeaks_server.service.live import viewer as viewers
from tripeaks_server.service.live.viewer import Viewer


def steps_of(screen, player):
    told = (each for frame in screen.of("progress") for each in frame["players"])
    return [each["n"] for each in told if each["player"] == player]


async def sync(guest, screen):
    async with screen.viewer:
        await guest.service.delivery.show(screen.viewer)


async def begin_slow_sync(guest, screen):
    """Returns once the room and the race have been read for a snapshot that has yet to be sent."""
    hold = Spy(guest.service.rooms, "race_to_show").hold_next_answer()
    syncing = asyncio.create_task(sync(guest, screen))
    await hold.reached.wait()
    screen.frames.clear()

    async def finish():
        hold.released.set()
        await syncing
        del screen.frames[: screen.kinds.index("snapshot")]

    return finish


async def test_what_happens_while_a_first_snapshot_is_read_follows_it(service):
    ann, bob = await seated(service)
    race = await ann.start()
    hold = Spy(service.rooms, "race_to_show").hold_next_answer()
    seatings = Spy(service.rooms, "join_on_socket").hold_next_answer()
    joining = asyncio.create_task(bob.join())
    await asyncio.gather(hold.reached.wait(), seatings.reached.wait())
    await asyncio.gather(ann.move(race, 1, DRAW), ann.do(Lock()), ann.do(Say(text="hello")))
    hold.released.set()
    seatings.released.set()
    screen = await joining
    assert screen.kinds[0] == "snapshot"
    assert sorted(screen.kinds[1:]) == ["chat", "progress", "room"]
    assert (screen.rooms[-1]["locked"], steps_of(screen, ann.id)) == (True, [1])


async def test_a_race_that_starts_during_a_join_is_in_its_snapshot(service):
    ann, bob = await seated(service)
    hold = Spy(service.rooms, "glance").hold_next_answer()
    joining = asyncio.create_task(bob.join())
    await hold.reached.wait()
    race = await ann.start()
    hold.released.set()
    assert (await joining).frames[0]["board"]["race"] == race


async def test_a_broken_subscription_brings_a_snapshot_with_what_was_missed(service, redis):
    [ann] = await seated(service, 1)
    screen = await ann.join()
    redis.client.client_kill_filter(_type="pubsub")
    await ann.do(Lock())
    await screen.until(lambda s: s.kinds.count("snapshot") == 2 and s.rooms[-1]["locked"])


async def test_nothing_that_was_held_back_follows_a_newer_snapshot(service):
    ann, bob = await seated(service)
    screen = await bob.join()
    race = await ann.start()
    await ann.hear_all()
    screen.frames.clear()
    screen.is_behind = True
    await asyncio.gather(ann.move(race, 1, DRAW), ann.do(Lock()))
    await sync(bob, screen)
    screen.is_behind = False
    service.delivery._audiences[bob.code]._send_owed()
    assert screen.kinds == ["snapshot"]


async def test_a_socket_gets_its_own_boards_and_only_the_counts_of_others(service):
    ann, bob = await seated(service)
    anns, bobs, watchers = await ann.join(), await bob.join(), await ann.join("spectator")
    race = await ann.start()
    await ann.move(race, 1, DRAW)
    await anns.until(lambda s: len(s.of("board")) == 2)
    assert [frame["board"]["n"] for frame in bobs.of("board")] == [0]
    assert watchers.of("board") == []
    assert steps_of(bobs, ann.id) == steps_of(watchers, ann.id) == [0, 1]
    assert steps_of(anns, ann.id) == []


async def test_every_move_of_one_batch_reaches_the_room(service):
    ann, bob = await seated(service)
    watchers = await ann.join("spectator")
    race = await ann.start()
    for n in (1, 2):
        await asyncio.gather(ann.move(race, n, DRAW), bob.move(race, n, DRAW))
        await ann.hear_all()
    assert steps_of(watchers, ann.id) == steps_of(watchers, bob.id) == [0, 1, 2]


async def test_a_board_waits_for_the_answer_in_hand_and_is_dropped_if_that_is_as_new(service):
    [ann] = await seated(service, 1)
    waiting, answered = await ann.join(), await ann.join()
    async with waiting.viewer, answered.viewer:
        race = await ann.start()
        await ann.hear_all()
        assert waiting.of("board") == []
        answered.viewer.note_sent(race, 0)
    assert (len(waiting.of("board")), len(answered.of("board"))) == (1, 0)


async def test_a_close_waits_for_the_answer_in_hand(service):
    ann, bob = await seated(service)
    screen = await bob.join()
    async with screen.viewer:
        await ann.do(RemovePlayer(player=bob.id))
        await ann.hear_all()
        assert screen.close_code is None
    assert screen.close_code == CloseCode.REMOVED


async def test_a_turn_passes_on_from_a_taker_who_is_cancelled_as_it_comes():
    viewer = Viewer(Screen(), "CODE", None, "")
    async with viewer:
        taker = asyncio.create_task(viewer.__aenter__())
        await let_ready_work_run()
    taker.cancel()
    await asyncio.wait([taker])
    assert viewer.take_turn()


async def test_room_frames_past_the_allowance_wait_and_only_the_newest_is_sent(
    service, monkeypatch
):
    monkeypatch.setattr(audience, "monotonic", lambda: 1000.0)
    monkeypatch.setattr(viewers, "ROOM_BYTES_AT_ONCE", 1)
    ann, bob = await seated(service)
    screen = await bob.join()
    for command in (Ready(), Ready(ready=False), Lock()):
        await ann.do(command)
    await ann.hear_all()
    assert screen.kinds == ["snapshot", "room"]
    monkeypatch.setattr(audience, "monotonic", lambda: 1001.0)
    await screen.until(lambda s: s.rooms[-1]["locked"])
    assert screen.kinds == ["snapshot", "room", "room"]


async def test_a_socket_that_is_behind_gets_only_the_newest_and_delays_nobody(service):
    ann, bob = await seated(service)
    slow, quick = await bob.join(), await bob.join("spectator")
    race = await ann.start()
    await ann.hear_all()
    slow.frames.clear()
    slow.is_behind = True
    for n in (1, 2, 3):
        await ann.move(race, n, DRAW)
        await ann.do(Lock(locked=n != 2))
    await ann.hear_all()
    assert (slow.frames, steps_of(quick, ann.id)) == ([], [0, 1, 2, 3])
    slow.is_behind = False
    await slow.until(lambda s: s.rooms)
    assert (slow.rooms, steps_of(slow, ann.id)) == (quick.rooms[-1:], [3])


async def test_a_socket_that_is_behind_hears_each_phase_and_the_last_steps_in_order(service):
    ann, bob = await seated(service)
    screen = await bob.join()
    screen.is_behind = True
    race = await ann.start()
    await ann.move(race, 1, LADDER_WIN[0])
    await ann.do(EndRace(race=race))
    await ann.hear_all()
    told = [frame.get("room", {}).get("phase", frame["type"]) for frame in screen.frames]
    assert told[:4] == ["lobby", "countdown", "racing", "board"]
    assert told[-3:] == ["board", "progress", "results"]
    assert screen.of("progress")[-1]["players"][0]["status"] == "timed_out"


async def test_the_last_steps_come_before_results_that_overtook_a_snapshot(service):
    [ann] = await seated(service, 1)
    race = await ann.start()
    screen = await ann.join("spectator")
    finish_sync = await begin_slow_sync(ann, screen)
    await service.play.resign(ann.sender, Resign(race=race))
    await ann.room()
    await finish_sync()
    assert [room["phase"] for room in screen.rooms] == ["racing", "results"]
    assert screen.kinds == ["snapshot", "progress", "room"]


async def test_an_answer_follows_its_change_even_for_a_socket_that_is_behind(service):
    [ann] = await seated(service, 1)
    screen = await ann.join()
    await ann.do(Ready())
    screen.is_behind = True
    async with screen.viewer:
        await ann.do(Lock())
        await service.delivery.bring_up_to_date(screen.viewer)
        assert screen.rooms[-1]["locked"]


async def test_an_answer_follows_its_change_even_if_that_calls_for_a_snapshot(service):
    ann, bob = await seated(service)
    screen = await ann.join()
    await asyncio.gather(bob.do(Say(text="something rude")), bob.do(Ready()))
    screen.is_behind = True
    async with screen.viewer:
        await ann.do(RemovePlayer(player=bob.id))
        await service.delivery.bring_up_to_date(screen.viewer)
        assert len(screen.rooms[-1]["players"]) == 1
