"""HTTP connections: uvicorn's h11 protocol, with the limits on time and pace that it lacks."""

import asyncio
from http import HTTPStatus

import h11
from starlette.responses import PlainTextResponse, Response
from uvicorn.protocols.http.h11_impl import H11Protocol

from tripeaks_protocol.refusal import Refusal
from tripeaks_server.gateway.problems import problem
from tripeaks_server.gateway.sockets.wire import Wire

MAX_HEAD_BYTES = 65_536
"""The most in a request's headers, or in its trailers."""
_MOST_PIPELINED = 16
PARSING_S_A_TURN = 0.002
"""A rush of requests is parsed over many turns of the event loop, so that moves pass between."""
# h11 parses all that it is given, and one read of tiny chunks would take it half a second.
_PORTION_BYTES = 4096


class _Exchanges(h11.Connection):
    """Keeps an answer's head until its body begins, so that both go out in one system call."""

    _head = b""

    def send(self, event: h11.Event) -> bytes:  # type: ignore[override]
        data = b"".join([self._head, *(self.send_with_data_passthrough(event) or ())])
        self._head = data if type(event) is h11.Response else b""
        return b"" if self._head else data


class HttpConnection(H11Protocol):
    """A connection from its first byte until it closes or becomes a WebSocket."""

    _unparsed = b""
    _pipelined = 0
    """How many requests in a row were sent before the one ahead of them had been answered."""
    _patience: asyncio.TimerHandle | None = None
    """Runs while a request is arriving, and on a new connection."""

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        self.conn = _Exchanges(h11.SERVER, MAX_HEAD_BYTES)
        self._start_patience()
        self.app_state["reserve"].note_opened(transport, self._turn_away)
        if transport in self.app_state["reserve"]:
            self._close_after_next_answer()

    def connection_lost(self, exc: Exception | None) -> None:
        super().connection_lost(exc)
        self._stop_patience()
        self.app_state["reserve"].note_closed(self.transport)

    def data_received(self, data: bytes) -> None:
        if self._unparsed:
            self.transport.pause_reading()
        else:
            self.app_state["parsing"].add(self._parse)
        self._unparsed += data

    def on_response_complete(self) -> None:
        if self.conn.their_state is h11.DONE:
            # If the next request has begun to arrive, it waits in the queue like any other.
            self._unparsed = self.conn.trailing_data[0] + self._unparsed
            self.conn = _Exchanges(h11.SERVER, MAX_HEAD_BYTES)
        super().on_response_complete()
        self._pipelined = self._pipelined + 1 if self._unparsed else 0
        if self._pipelined == _MOST_PIPELINED:
            self._close_after_next_answer()
        if self._unparsed:
            self.app_state["parsing"].add(self._parse)

    def handle_websocket_upgrade(self, event: h11.Request) -> None:
        """uvicorn would have websockets parse the request again, under tighter limits on size."""
        self._unparsed = b""
        if self.transport in self.app_state["reserve"]:
            self._turn_away()
            return
        self.connections.discard(self)
        wire = Wire(self.config, self.server_state, self.app_state)
        wire.connection_made(self.transport)
        self.transport.set_protocol(wire)
        wire.shake_hands(dict(self.scope))

    def send_400_response(self, msg: str) -> None:
        if len(self.conn.trailing_data[0]) > MAX_HEAD_BYTES:
            self._refuse(Refusal("headers_too_large", most=MAX_HEAD_BYTES))
        else:
            self._close_with(PlainTextResponse(msg, HTTPStatus.BAD_REQUEST))

    def timeout_keep_alive_handler(self) -> None:
        if not self._unparsed.lstrip(b"\r\n"):
            self.transport.close()

    def _parse(self) -> None:
        """Gives h11 the next portion, unless a whole request is still waiting for its answer."""
        if self.transport.is_closing() or self.conn.their_state not in (h11.IDLE, h11.SEND_BODY):
            return
        if not self._is_arriving():
            # HTTP tells servers to ignore blank lines between requests, and h11 refuses them.
            self._unparsed = self._unparsed.lstrip(b"\r\n")
        portion, self._unparsed = self._unparsed[:_PORTION_BYTES], self._unparsed[_PORTION_BYTES:]
        if portion:
            super().data_received(portion)
            self._set_timers()
        if self._unparsed:
            self.app_state["parsing"].add(self._parse)
        elif not (self.flow.read_paused or self.transport.is_closing()):
            self.transport.resume_reading()

    def _is_arriving(self) -> bool:
        """Whether a request has begun and has not ended."""
        if self.conn.their_state is h11.IDLE:
            return bool(self.conn.trailing_data[0])
        return self.conn.their_state is h11.SEND_BODY and self in self.connections

    def _set_timers(self) -> None:
        if self._is_arriving():
            self._start_patience()
            return
        self._stop_patience()
        if self.conn.their_state is h11.IDLE:
            # This was the end of a request that has been answered, after which uvicorn sets none.
            self.timeout_keep_alive_task = self.loop.call_later(
                self.timeout_keep_alive, self.timeout_keep_alive_handler
            )

    def _start_patience(self) -> None:
        if not self._patience:
            # The verdict joins the queue, behind whatever came in time and is not yet parsed.
            self._patience = self.loop.call_later(
                self.app_state["config"].patience_s, self.app_state["parsing"].add, self._time_out
            )

    def _stop_patience(self) -> None:
        if self._patience:
            self._patience.cancel()
            self._patience = None

    def _time_out(self) -> None:
        if not self._patience:
            return
        if self._is_arriving():
            seconds = self.app_state["config"].patience_s
            self._refuse(Refusal("request_too_slow", seconds=f"{seconds:g}"))
        else:
            # A browser opens connections ahead of need, and would take a refusal for an answer.
            self.transport.close()

    def _close_after_next_answer(self) -> None:
        self.retire(within=0)

    def _turn_away(self) -> None:
        """Frees this connection's file at once, even if the peer never reads."""
        self._refuse(Refusal("out_of_files", retry_after_s=5))
        self.transport.abort()

    def _refuse(self, refusal: Refusal) -> None:
        self.app_state["tally"].refusals[refusal.code] += 1
        self._close_with(problem(refusal))

    def _close_with(self, response: Response) -> None:
        """Sends the response first, unless the application has begun one of its own."""
        if self.conn.our_state in (h11.IDLE, h11.SEND_RESPONSE) and not self.transport.is_closing():
            status = HTTPStatus(response.status_code)
            start = b"HTTP/1.1 %d %b\r\n" % (status, status.phrase.encode())
            lines = b"".join(b"%b: %b\r\n" % header for header in response.raw_headers)
            self.transport.write(start + lines + b"connection: close\r\n\r\n" + response.body)
        if self.cycle:
            self.cycle.disconnected = True
        self.transport.close()
