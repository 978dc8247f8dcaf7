"""The asyncio protocol of a WebSocket, which uvicorn hands each upgraded connection to.

Sending never waits: the transport's buffer is the socket's queue, and a socket that overfills it
is cut off. Whole text frames, plain or small and compressed, are read here, since nearly every
command is one. All other frames go to websockets' sans-I/O protocol.
"""

import asyncio
from collections.abc import Sequence
from enum import Enum, auto
from functools import partial
from typing import Any, Protocol, cast

from starlette.websockets import WebSocket
from uvicorn import Config
from uvicorn.server import ServerState
from websockets.extensions import Extension
from websockets.extensions.permessage_deflate import PerMessageDeflate
from websockets.frames import Frame, Opcode, apply_mask  # type: ignore[attr-defined]
from websockets.protocol import Protocol as Framing
from websockets.protocol import Side

from tripeaks_protocol.errors import CloseCode
from tripeaks_server.gateway.call_queue import CallQueue
from tripeaks_server.gateway.config import MAX_MESSAGE_BYTES
from tripeaks_server.gateway.sockets import frames, limits
from tripeaks_server.gateway.sockets.frames import (
    FINAL_DEFLATED_TEXT,
    FINAL_TEXT,
    BadFrame,
    payload_span,
    server_frame,
)
from tripeaks_server.gateway.sockets.handshake import QUIET_LOGGER, shake_hands
from tripeaks_server.gateway.sockets.pings import PING_BYTES, Keepalive

MAX_QUEUED_BYTES = 512 * 1024
LEAST_BYTES_TO_DEFLATE = 4096
"""Boards, and the frames of small rooms, would cost more to compress than they do to send."""
_INFLATED_BYTES_A_STRAY = 256
_CLOSE_TIMEOUT_S = 2.0
_SCOPE_KEY = "tripeaks.wire"


class Listener(Protocol):
    """Whoever an open socket belongs to. None of these may raise."""

    def on_message(self, text: str | None) -> None:
        """None stands for a binary message."""

    def on_round_trip(self, seconds: float) -> None: ...

    def on_drain(self) -> None:
        """The gateway is stopping. Close the socket once the command in hand is answered."""

    def on_close(self, *, by_peer: bool) -> None:
        """Nothing more can be sent or received. It is called once, and never inside a `send`."""


class _State(Enum):
    SHAKING_HANDS = auto()
    OPEN = auto()
    CLOSING = auto()
    """We have sent a close frame, and read on for the peer's."""
    CLOSED = auto()


# Every frame looks at these, and an enum is slow to give its members.
_OPEN, _CLOSED = _State.OPEN, _State.CLOSED


class Wire(asyncio.Protocol):
    __slots__ = (
        "_app",
        "_close_timer",
        "_fragments",
        "_framing",
        "_keepalive",
        "_server_state",
        "_state",
        "_strays",
        "_transport",
        "_unread",
        "_unsent",
        "_window_bits",
        "is_behind",
        "listener",
        "was_heard",
        "writing",
    )

    listener: Listener
    """The route that accepts the socket sets it."""
    _transport: asyncio.Transport
    _framing: Framing

    def __init__(
        self, config: Config, server_state: ServerState, app_state: dict[str, Any]
    ) -> None:
        self.is_behind = False
        """The peer is reading more slowly than we send."""
        self.was_heard = False
        self.writing: CallQueue = app_state["writing"]
        self._app = config.loaded_app
        self._server_state = server_state
        self._state = _State.SHAKING_HANDS
        self._unread = b""
        """The start of a frame that has yet to arrive whole."""
        self._unsent: list[bytes] = []
        self._fragments: list[Frame] | None = None
        self._window_bits = 0
        """The size of the compression's window, or 0 if no compression was agreed."""
        self._strays = limits.TokenBucket(limits.MOST_STRAY_FRAMES, limits.COMMANDS_PER_SECOND)
        self._keepalive: Keepalive | None = None
        self._close_timer: asyncio.TimerHandle | None = None

    @staticmethod
    def of(websocket: WebSocket) -> "Wire":
        return cast(Wire, websocket.scope[_SCOPE_KEY])

    def send(self, frame: str) -> int:
        """Returns the bytes that the frame takes on the wire."""
        if self._state is not _OPEN:
            return 0
        if len(frame) >= LEAST_BYTES_TO_DEFLATE:
            data = frames.large_frame(frame, self._window_bits)
        else:
            data = server_frame(FINAL_TEXT, frame.encode())
        # The frames of one turn of the event loop share a system call.
        if not self._unsent:
            self.writing.add(self._write_unsent)
        self._unsent.append(data)
        return len(data)

    def ping(self, payload: bytes) -> None:
        self._unsent.append(server_frame(frames.PING, payload))
        self._write_unsent()

    def refresh_round_trip(self) -> None:
        if self._keepalive:
            self._keepalive.refresh()

    def close_with(self, code: CloseCode) -> None:
        if self._state is _OPEN:
            self._framing.send_close(code, code.name.lower())
            self._flush_framing()
            self._end(_State.CLOSING, by_peer=False)

    def cut_off(self) -> None:
        self._end(_State.CLOSED, by_peer=False)
        self._transport.abort()

    def pause_reading(self) -> None:
        if self._state is _OPEN and not self._transport.is_closing():
            self._transport.pause_reading()

    def resume_reading(self) -> None:
        if not self._transport.is_closing():
            self._transport.resume_reading()

    # What uvicorn calls

    def retire(self, within: float) -> None:
        """The gateway will stop soon. A socket has no way to pass that on."""

    def shutdown(self) -> None:
        if self._state is _OPEN:
            self.listener.on_drain()
        elif self._state is not _State.CLOSING:
            self._transport.close()

    # What the event loop calls

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._transport = cast(asyncio.Transport, transport)
        self._server_state.connections.add(cast(Any, self))

    def connection_lost(self, exc: Exception | None) -> None:
        self._server_state.connections.discard(cast(Any, self))
        self._end(_State.CLOSED, by_peer=True)
        if self._close_timer:
            self._close_timer.cancel()

    def pause_writing(self) -> None:
        self.is_behind = True

    def resume_writing(self) -> None:
        self.is_behind = False

    def data_received(self, data: bytes) -> None:
        if self._state is not _OPEN and self._state is not _State.CLOSING:
            # A client must wait for the handshake's answer before it sends a frame.
            return
        if self._unread:
            data, self._unread = self._unread + data, b""
        start, size = 0, len(data)
        while start < size and self._state is not _CLOSED:
            try:
                span = payload_span(data, start, MAX_MESSAGE_BYTES)
            except BadFrame:
                # websockets fails the connection, with the close code that the fault calls for.
                span = size, size
            if span is None:
                self._unread = data[start:]
                return
            first, end = span
            kind, message = data[start], None
            if first < size and not self._fragments:
                payload = apply_mask(data[first:end], data[first - 4 : first])
                if kind == FINAL_TEXT:
                    message = payload
                elif kind == FINAL_DEFLATED_TEXT and self._window_bits:
                    message = frames.inflated(payload, under=_INFLATED_BYTES_A_STRAY)
                elif kind == frames.PONG and len(payload) == PING_BYTES:
                    self._note_pong(payload)
                    start = end
                    continue
            if message is None:
                self._parse(data[start:end])
            else:
                self._deliver(message)
            start = end

    # Opening

    def shake_hands(self, scope: dict[str, Any]) -> None:
        """Answers the HTTP request that asked for this socket."""
        task = asyncio.create_task(self._shake_hands(scope | {_SCOPE_KEY: self}))
        self._server_state.tasks.add(task)
        task.add_done_callback(self._server_state.tasks.discard)

    async def _shake_hands(self, scope: dict[str, Any]) -> None:
        if self._state is _State.SHAKING_HANDS:
            await shake_hands(scope, self._transport, self._app, self._open)

    def _open(self, extensions: Sequence[Extension]) -> None:
        # The protocol that shook hands won't do: its parser still expects a request.
        self._framing = Framing(Side.SERVER, max_size=MAX_MESSAGE_BYTES, logger=QUIET_LOGGER)
        self._framing.extensions = list(extensions)
        for extension in extensions:
            if isinstance(extension, PerMessageDeflate):
                self._window_bits = extension.local_max_window_bits
        self._state = _OPEN
        self._keepalive = Keepalive(self)

    # Receiving

    def _parse(self, frame_bytes: bytes) -> None:
        self._framing.receive_data(frame_bytes)
        for frame in cast(list[Frame], self._framing.events_received()):
            if frame.opcode is Opcode.PONG:
                self._note_pong(bytes(frame.data))
            elif frame.opcode is Opcode.PING:
                self._count_stray()
            elif frame.opcode is not Opcode.CLOSE:
                # Inflation is charged for, since one read of tiny frames could queue 64 MB.
                inflated = len(frame.data) - len(frame_bytes)
                if inflated >= _INFLATED_BYTES_A_STRAY:
                    self._count_stray(inflated // _INFLATED_BYTES_A_STRAY)
                self._add_fragment(frame)
        self._flush_framing()

    def _add_fragment(self, frame: Frame) -> None:
        parts = self._fragments or []
        parts.append(frame)
        self._fragments = None if frame.fin else parts
        if frame.opcode is Opcode.CONT:
            self._count_stray()
        if frame.fin:
            is_text = parts[0].opcode is Opcode.TEXT
            self._deliver(b"".join([part.data for part in parts]) if is_text else None)

    def _deliver(self, message: bytes | None) -> None:
        if self._state is not _OPEN:
            self._count_stray()
            return
        self.was_heard = True
        try:
            text = None if message is None else message.decode()
        except UnicodeDecodeError:
            self.close_with(CloseCode.NOT_UTF8)
        else:
            self.listener.on_message(text)

    def _note_pong(self, payload: bytes) -> None:
        seconds = self._keepalive.note_pong(payload) if self._keepalive else None
        if seconds is None:
            self._count_stray()
        else:
            self.listener.on_round_trip(seconds)

    def _count_stray(self, weight: int = 1) -> None:
        """Charges for a frame that no command's allowance pays for, such as a ping."""
        if not self._strays.take(weight):
            self.cut_off()

    # Sending and closing

    def _write_unsent(self) -> None:
        data, self._unsent, transport = b"".join(self._unsent), [], self._transport
        if not data or transport.is_closing():
            return
        if self.is_behind and transport.get_write_buffer_size() > MAX_QUEUED_BYTES:
            self.cut_off()
        else:
            transport.write(data)

    def _flush_framing(self) -> None:
        """Sends what websockets has to say: pings, pongs, a close frame, the end of the stream."""
        for data in self._framing.data_to_send():
            self._unsent.append(data)
            self._write_unsent()
            if not data:
                # Closing with input unread would reset the connection, and lose our last frames.
                if not self._transport.is_closing():
                    self._transport.write_eof()
                self._end(_State.CLOSED, by_peer=self._framing.parser_exc is None)

    def _end(self, state: _State, *, by_peer: bool) -> None:
        was, self._state = self._state, state
        loop = asyncio.get_running_loop()
        if was is _OPEN:
            assert self._keepalive is not None
            self._keepalive.stop()
            self._keepalive = None
            self.resume_reading()
            # A polite close waits for the peer, which may never read or answer.
            self._close_timer = loop.call_later(_CLOSE_TIMEOUT_S, self._transport.abort)
            loop.call_soon(partial(self.listener.on_close, by_peer=by_peer))
            # The listener refers back to this socket, which would then wait for a full collection.
            del self.listener
        if state is _State.CLOSED and was in (_OPEN, _State.CLOSING):
            # The parser's generator refers back to its protocol, which is another such cycle.
            self._framing.parser.close()
