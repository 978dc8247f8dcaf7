"""uvicorn's WebSocket protocol, with a way to send that never waits, and a short way to receive.

ASGI's `send` and `close` block on a reader that has stalled. Here the transport's own buffer is
the socket's queue, and a socket that overfills it is cut off.
"""

import asyncio
from collections.abc import Callable
from typing import Any, cast

from starlette.websockets import WebSocket
from uvicorn.protocols.websockets.websockets_sansio_impl import WebSocketsSansIOProtocol
from websockets.frames import Frame
from websockets.http11 import Request
from websockets.protocol import State

from tripeaks_protocol.errors import CloseCode

MAX_QUEUED_BYTES = 512 * 1024
_MAX_QUEUED_FRAMES = 32
_CLOSE_TIMEOUT_S = 2.0
# The first few pings come quickly, to measure the round trip. The rest only watch for a dead peer.
_QUICK_PINGS = 3
_SLOW_PING_INTERVAL_S = 15
_EXTENSION = "tripeaks.wire"


class Disconnected(Exception):
    pass


class _Inbox:
    """What uvicorn uses of an asyncio.Queue, at a tenth of its memory."""

    __slots__ = ("_waiter", "items")

    def __init__(self) -> None:
        self.items: list[dict[str, Any]] = []
        self._waiter: asyncio.Future[None] | None = None

    def put_nowait(self, item: dict[str, Any]) -> None:
        self.items.append(item)
        if self._waiter and not self._waiter.done():
            self._waiter.set_result(None)

    def empty(self) -> bool:
        return not self.items

    async def get(self) -> dict[str, Any]:
        if not self.items:
            self._waiter = asyncio.get_running_loop().create_future()
            await self._waiter
        return self.items.pop(0)


class Wire(WebSocketsSansIOProtocol):
    on_round_trip: Callable[[float], None] | None = None
    """Told the seconds that each ping took. Browsers answer pings below the reach of scripts."""
    _pongs = 0

    @staticmethod
    def of(websocket: WebSocket) -> "Wire":
        return cast(Wire, websocket.scope["extensions"][_EXTENSION]["wire"])

    async def next_frame(self) -> str | None:
        """Its text, or None for a binary frame."""
        message: Any = await self.receive()
        if message["type"] == "websocket.disconnect" or self.close_sent:
            raise Disconnected
        return cast(str | None, message.get("text"))

    def send_frame(self, frame: str) -> None:
        if not self._is_open():
            return
        if self.transport.get_write_buffer_size() > MAX_QUEUED_BYTES:
            self.transport.abort()
            return
        payload = frame.encode()
        self.transport.write(_text_header(len(payload)) + payload)

    def close_with(self, code: CloseCode) -> None:
        if not self._is_open():
            return
        self.conn.send_close(code, code.name.lower())
        self.transport.writelines(self.conn.data_to_send())
        self.close_sent = True
        self.queue.put_nowait({"type": "websocket.disconnect", "code": code})
        # Closing with input unread would reset the connection, and lose the frames before this.
        if self.read_paused:
            self.read_paused = False
            self.transport.resume_reading()
        self.close_timer = self.loop.call_later(_CLOSE_TIMEOUT_S, self.transport.abort)

    # What uvicorn calls

    def handle_connect(self, event: Request) -> None:
        self._inbox = _Inbox()
        self.queue = cast(Any, self._inbox)
        super().handle_connect(event)
        if not self.close_sent:
            extensions: dict[str, Any] = self.scope["extensions"]
            extensions[_EXTENSION] = {"wire": self}

    def start_keepalive(self) -> None:
        # The handshake is done, and its headers are a good part of an idle socket's memory.
        del self.request, self.response
        self.send_keepalive_ping()

    def handle_pong(self, event: Frame) -> None:
        if event.data != self.pending_ping_payload:
            return
        self._pongs += 1
        if self._pongs == _QUICK_PINGS:
            self.ping_interval = _SLOW_PING_INTERVAL_S
        super().handle_pong(event)
        if self.on_round_trip:
            self.on_round_trip(self.last_ping_rtt)

    def send_receive_event_to_app(self) -> None:
        data, self.frames = b"".join(self.frames), []
        if self.close_sent:
            return
        try:
            text = data.decode() if self.curr_msg_data_type == "text" else None
        except UnicodeDecodeError:
            self.close_with(CloseCode.NOT_UTF8)
            return
        self._inbox.put_nowait({"type": "websocket.receive", "text": text})
        # uvicorn pauses after every frame, which costs two system calls each.
        if len(self._inbox.items) > _MAX_QUEUED_FRAMES and not self.read_paused:
            self.read_paused = True
            self.transport.pause_reading()

    def keepalive_timeout(self) -> None:
        super().keepalive_timeout()
        self.transport.abort()

    def on_task_complete(self, task: asyncio.Task[None]) -> None:
        super().on_task_complete(task)
        # A polite close waits for the buffer to drain, which a peer that never reads prevents.
        if not self.disconnected and self.close_timer is None:
            self.close_timer = self.loop.call_later(_CLOSE_TIMEOUT_S, self.transport.abort)

    def _is_open(self) -> bool:
        return self.conn.state is State.OPEN and not self.transport.is_closing()


def _text_header(size: int) -> bytes:
    """RFC 6455, section 5.2: a final, unmasked text frame."""
    if size < 126:
        return bytes((0x81, size))
    return b"\x81\x7e" + size.to_bytes(2) if size < 65_536 else b"\x81\x7f" + size.to_bytes(8)
