"""uvicorn's WebSocket protocol, with a way to send that never waits.

ASGI's `send` and `close` block on a reader that has stalled. Here the transport's own buffer is
the socket's queue, and a socket that overfills it is cut off.
"""

from collections.abc import Callable
from typing import Any, cast

from starlette.websockets import WebSocket
from uvicorn.protocols.websockets.websockets_sansio_impl import WebSocketsSansIOProtocol
from websockets.frames import Frame
from websockets.http11 import Request
from websockets.protocol import State

from tripeaks_protocol.errors import CloseCode

MAX_QUEUED_BYTES = 512 * 1024
_CLOSE_TIMEOUT_S = 2.0
_EXTENSION = "tripeaks.wire"


class Wire(WebSocketsSansIOProtocol):
    on_round_trip: Callable[[float], None] | None = None
    """Told the seconds that each ping took. Browsers answer pings below the reach of scripts."""

    @staticmethod
    def of(websocket: WebSocket) -> "Wire":
        return cast(Wire, websocket.scope["extensions"][_EXTENSION]["wire"])

    def handle_connect(self, event: Request) -> None:
        super().handle_connect(event)
        if not self.close_sent:
            extensions: dict[str, Any] = self.scope["extensions"]
            extensions[_EXTENSION] = {"wire": self}

    def send_frame(self, frame: str) -> None:
        if not self._is_open():
            return
        if self.transport.get_write_buffer_size() > MAX_QUEUED_BYTES:
            self.transport.abort()
            return
        self.conn.send_text(frame.encode())
        self.transport.writelines(self.conn.data_to_send())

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

    def start_keepalive(self) -> None:
        self.send_keepalive_ping()

    def handle_pong(self, event: Frame) -> None:
        awaited = self.pending_ping_payload
        super().handle_pong(event)
        if awaited and self.pending_ping_payload is None and self.on_round_trip:
            self.on_round_trip(self.last_ping_rtt)

    def send_receive_event_to_app(self) -> None:
        if self.curr_msg_data_type == "text":
            try:
                b"".join(self.frames).decode()
            except UnicodeDecodeError:
                # uvicorn would log a traceback for it.
                self.close_with(CloseCode.NOT_UTF8)
        super().send_receive_event_to_app()

    def keepalive_timeout(self) -> None:
        super().keepalive_timeout()
        # A polite close waits for the buffer to drain, which a dead peer never allows.
        self.transport.abort()

    def _is_open(self) -> bool:
        return self.conn.state is State.OPEN and not self.transport.is_closing()
