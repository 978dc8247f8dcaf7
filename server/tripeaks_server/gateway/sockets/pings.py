"""Pinging a socket's peer, to time the round trip and to find out if it has died."""

import asyncio
import os
from collections.abc import Callable
from time import monotonic
from typing import Protocol

# The first few pings come quickly, to measure the round trip. The rest only watch for a dead peer.
_QUICK_PINGS = 3
_QUICK_INTERVAL_S = 5
_SLOW_INTERVAL_S = 15
_MOST_PINGS_SKIPPED = 3
_FRESH_S = 2
PATIENCE_S = 20
PING_BYTES = 4
_SAMPLES = 3
# Each change in a player's ping is sent to the whole room, so small ones are ignored.
_LEAST_CHANGE_MS = 20
_LEAST_CHANGE_SHARE = 0.25
_FIRST_SAMPLE_PATIENCE_S = 0.1
_MOST_REPORTS_AT_ONCE = 8


class Peer(Protocol):
    was_heard: bool
    """It has sent a message since this was last cleared."""

    def ping(self, payload: bytes) -> None: ...

    def cut_off(self) -> None: ...


class Keepalive:
    """A racer is pinged every few moves, so no ping or pong has a timer of its own."""

    __slots__ = ("_payload", "_peer", "_pings_to_skip", "_pongs", "_sent_at", "_timer")
    _payload: bytes | None
    _sent_at: float

    def __init__(self, peer: Peer) -> None:
        """Sends the first ping at once."""
        self._peer = peer
        self._pongs = self._pings_to_skip = 0
        self._payload = None
        self._check()

    def note_pong(self, payload: bytes) -> float | None:
        """The round trip in seconds, or None for a pong that answers no ping of ours."""
        if payload != self._payload:
            return None
        self._payload = None
        self._pongs += 1
        return monotonic() - self._sent_at

    def refresh(self) -> None:
        """Pings now, unless a ping is unanswered or the last one is recent."""
        if self._payload is None and monotonic() - self._sent_at >= _FRESH_S:
            self._ping()

    def stop(self) -> None:
        self._timer.cancel()

    def _check(self) -> None:
        is_measured = self._pongs >= _QUICK_PINGS - 1
        wait_s: float = _SLOW_INTERVAL_S if is_measured else _QUICK_INTERVAL_S
        was_heard, self._peer.was_heard = self._peer.was_heard, False
        if self._payload:
            wait_s = min(wait_s, self._sent_at + PATIENCE_S - monotonic())
        elif was_heard and self._pings_to_skip:
            # A peer that has just spoken is alive, so it is pinged only to keep its ping current.
            self._pings_to_skip -= 1
        else:
            self._pings_to_skip = _MOST_PINGS_SKIPPED if is_measured else 0
            self._ping()
        then = self._check if wait_s > 0 else self._peer.cut_off
        self._timer = asyncio.get_running_loop().call_later(max(wait_s, 0), then)

    def _ping(self) -> None:
        self._payload = os.urandom(PING_BYTES)
        self._sent_at = monotonic()
        self._peer.ping(self._payload)


class PingMeter:
    """A socket's round trip: exact in `least_ms` for lag credit, and steadied in `ms` to show."""

    __slots__ = ("_first", "_samples", "least_ms", "ms")

    def __init__(self) -> None:
        self.least_ms = 0
        self.ms: int | None = None
        self._samples: tuple[int, ...] = ()
        self._first = asyncio.get_running_loop().create_future()

    def add(self, round_trip_s: float, *, may_change: bool = True) -> bool:
        """Returns whether `ms` has changed. The first sample always sets it."""
        # Queues only ever add to a round trip, so the least is the truest.
        self._samples = (*self._samples, round(round_trip_s * 1000))[-_SAMPLES:]
        least = self.least_ms = min(self._samples)
        if self.ms is None:
            self._first.set_result(None)
        elif not may_change or (
            abs(least - self.ms) < max(_LEAST_CHANGE_MS, self.ms * _LEAST_CHANGE_SHARE)
        ):
            return False
        self.ms = least
        return True

    async def first(self) -> int | None:
        """The first pong travels with the join, so it is rarely more than a moment away."""
        await asyncio.wait([self._first], timeout=_FIRST_SAMPLE_PATIENCE_S)
        return self.ms


class PingReports:
    """Tells rooms of changed pings, a few at a time. The other changes wait for a later pong.

    A busy gateway lengthens every round trip, and a commit for each would make it busier still.
    """

    def __init__(self) -> None:
        self._in_hand: set[asyncio.Task[None]] = set()

    def add(
        self, meter: PingMeter, round_trip_s: float, report: Callable[[], asyncio.Task[None]]
    ) -> None:
        if meter.add(round_trip_s, may_change=len(self._in_hand) < _MOST_REPORTS_AT_ONCE):
            task = report()
            self._in_hand.add(task)
            task.add_done_callback(self._in_hand.discard)
