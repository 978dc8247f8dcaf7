"""A socket whose peer leaves a ping unanswered is cut off, and no other is."""

import asyncio

import pytest

from tripeaks_server.gateway.sockets import pings


class Peer:
    was_heard = False

    def __init__(self):
        self.events = asyncio.Queue()

    def ping(self, payload):
        self.events.put_nowait(payload)

    def cut_off(self):
        self.events.put_nowait("cut off")

    async def next(self):
        return await asyncio.wait_for(self.events.get(), 10)


@pytest.fixture(autouse=True)
def _hurry(monkeypatch):
    monkeypatch.setattr(pings, "_FRESH_S", 0)
    for name in ("_QUICK_INTERVAL_S", "_SLOW_INTERVAL_S"):
        monkeypatch.setattr(pings, name, 0.01)


@pytest.mark.parametrize("is_racing", [False, True])
async def test_a_peer_is_pinged_until_it_stops_answering(monkeypatch, is_racing):
    peer = Peer()
    keepalive = pings.Keepalive(peer)
    for _ in range(5):
        assert keepalive.note_pong(await peer.next()) is not None
        if is_racing:
            peer.was_heard = True
            keepalive.refresh()
    assert len(await peer.next()) == pings.PING_BYTES
    monkeypatch.setattr(pings, "PATIENCE_S", 0)
    assert await peer.next() == "cut off"


async def test_when_every_ping_changes_few_are_reported_at_once_and_the_rest_later():
    reports, meters, started = pings.PingReports(), [pings.PingMeter() for _ in range(20)], []

    def report():
        started.append(asyncio.create_task(asyncio.sleep(0)))
        return started[-1]

    for meter in meters:
        meter.add(0.3)
    for told in (8, 16, 20, 20):
        for meter in meters:
            reports.add(meter, 0.01, report)
        assert len(started) == [meter.ms for meter in meters].count(10) == told
        assert {meter.least_ms for meter in meters} == {10}
        await asyncio.wait(started)
