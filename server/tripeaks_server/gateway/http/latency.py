"""`--simulate-latency`: a long cable between each connection and its protocol.

It delays bytes, beneath HTTP and WebSocket alike, so pings and closes are as late as commands.
"""

import asyncio
from collections import deque
from collections.abc import Callable
from functools import partial
from time import monotonic
from typing import Any, cast

from tripeaks_server.gateway.http.connection import HttpConnection

WINDOW_BYTES = 256 * 1024
"""With more than this on its way in one direction, the sender is told to pause."""
# Roughly what it costs to hold a piece, so that a flood of single bytes fills the window too.
_BYTES_A_PIECE = 256


class _DelayLine:
    """Runs each step a fixed time after it was added, in order."""

    def __init__(self, delay_s: float, on_change: Callable[[], None]) -> None:
        self.size = 0
        self._delay_s = delay_s
        self.on_change = on_change
        self._steps: deque[tuple[float, int, Callable[[], object]]] = deque()
        self._timer: asyncio.TimerHandle | None = None
        self._is_held = False

    @property
    def is_full(self) -> bool:
        return self.size + len(self._steps) * _BYTES_A_PIECE > WINDOW_BYTES

    def add(self, step: Callable[[], object], size: int = 0) -> None:
        self._steps.append((monotonic() + self._delay_s, size, step))
        self.size += size
        self._wait()
        self.on_change()

    def hold(self, is_held: bool) -> None:
        self._is_held = is_held
        self._wait()

    def clear(self) -> None:
        self._steps.clear()
        self.size = 0
        if self._timer:
            self._timer.cancel()
            self._timer = None

    def _wait(self) -> None:
        if self._steps and not self._timer and not self._is_held:
            # uvloop rounds to milliseconds, and would spin on a shorter wait.
            wait_s = max(0.001, self._steps[0][0] - monotonic())
            self._timer = asyncio.get_running_loop().call_later(wait_s, self._run_due)

    def _run_due(self) -> None:
        self._timer = None
        try:
            while self._steps and not self._is_held and self._steps[0][0] <= monotonic():
                _, size, step = self._steps.popleft()
                self.size -= size
                step()
        finally:
            self._wait()
            self.on_change()


class Cable(asyncio.Protocol, asyncio.Transport):
    """The real transport's protocol, and the real protocol's transport."""

    _transport: asyncio.Transport

    def __init__(self, protocol: asyncio.Protocol, round_trip_ms: int) -> None:
        super().__init__()
        self._protocol = protocol
        self._inward = _DelayLine(round_trip_ms / 2000, self._pace_reading)
        self._outward = _DelayLine(round_trip_ms / 2000, self._pace_writing)
        self._details: dict[str, Any] = {}
        self._is_closing = self._has_sent_eof = self._has_read_eof = False
        self._is_peer_behind = self._is_reading_paused = self._is_writing_paused = False

    # What the event loop calls

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._transport = cast(asyncio.Transport, transport)
        names = ("peername", "sockname", "socket")
        self._details = {name: transport.get_extra_info(name) for name in names}
        self._protocol.connection_made(self)
        # A socket forgets a peer who has hung up, and whose request may still be on its way here.
        del self._details["socket"]

    def data_received(self, data: bytes) -> None:
        if not self._is_closing:
            self._inward.add(partial(self._deliver, data), len(data))

    def eof_received(self) -> bool:
        self._has_read_eof = True
        if not self._is_closing:
            self._inward.add(self._deliver_eof)
        return True

    def connection_lost(self, exc: Exception | None) -> None:
        self._outward.clear()
        self._inward.clear()
        self._is_closing = True
        self._protocol.connection_lost(exc)
        # The protocol and the lines refer back to this cable, and would wait for a full collection.
        self._protocol = asyncio.Protocol()
        self._inward.on_change = self._outward.on_change = lambda: None

    def pause_writing(self) -> None:
        self._is_peer_behind = True
        self._pace_writing()

    def resume_writing(self) -> None:
        self._is_peer_behind = False
        self._pace_writing()

    # What the protocol calls

    def get_extra_info(self, name: str, default: Any = None) -> Any:
        return self._details.get(name, default)

    def set_protocol(self, protocol: asyncio.BaseProtocol) -> None:
        self._protocol = cast(asyncio.Protocol, protocol)

    def is_closing(self) -> bool:
        return self._is_closing

    def pause_reading(self) -> None:
        self._inward.hold(True)

    def resume_reading(self) -> None:
        self._inward.hold(False)

    def get_write_buffer_size(self) -> int:
        return self._outward.size + self._transport.get_write_buffer_size()

    def write(self, data: bytes | bytearray | memoryview) -> None:
        self._send(partial(self._transport.write, bytes(data)), len(data))

    def write_eof(self) -> None:
        self._send(self._transport.write_eof)
        self._has_sent_eof = True

    def close(self) -> None:
        if not self._is_closing:
            self._is_closing = True
            self._inward.clear()
            self._outward.add(self._transport.close)

    def abort(self) -> None:
        self._is_closing = True
        self._inward.clear()
        self._transport.abort()

    # The ends of the lines

    def _deliver(self, data: bytes) -> None:
        # Looked up now, since the connection may have become a WebSocket meanwhile.
        self._protocol.data_received(data)

    def _deliver_eof(self) -> None:
        if not self._protocol.eof_received():
            self.close()

    def _send(self, step: Callable[[], None], size: int = 0) -> None:
        if not self._is_closing and not self._has_sent_eof:
            self._outward.add(partial(self._do_if_open, step), size)

    def _do_if_open(self, step: Callable[[], None]) -> None:
        if not self._transport.is_closing():
            step()

    def _pace_reading(self) -> None:
        is_full, transport = self._inward.is_full, self._transport
        if is_full != self._is_reading_paused and not (
            self._has_read_eof or transport.is_closing()
        ):
            self._is_reading_paused = is_full
            (transport.pause_reading if is_full else transport.resume_reading)()

    def _pace_writing(self) -> None:
        is_full = self._is_peer_behind or self._outward.is_full
        if is_full != self._is_writing_paused:
            self._is_writing_paused = is_full
            (self._protocol.pause_writing if is_full else self._protocol.resume_writing)()


class FarConnection(Cable):
    """What uvicorn makes in place of an `HttpConnection`."""

    def __init__(self, app_state: dict[str, Any], **arguments: Any) -> None:
        connection = HttpConnection(app_state=app_state, **arguments)
        super().__init__(connection, app_state["config"].simulated_latency_ms)
