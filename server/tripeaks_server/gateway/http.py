"""uvicorn's HTTP protocol, which by itself would take a request of any length at any pace."""

import asyncio

import httptools
from uvicorn.protocols.http.httptools_impl import STATUS_LINE, HttpToolsProtocol

from tripeaks_protocol.errors import ErrorCode
from tripeaks_protocol.refusal import Refusal, invalid
from tripeaks_server.gateway import upgrades
from tripeaks_server.gateway.config import Config
from tripeaks_server.gateway.open_files import Reserve, out_of_files
from tripeaks_server.gateway.problems import problem

MAX_HEAD_BYTES = 65_536
"""For all of a request but its body: the headers, and any chunks' framing and trailers."""
_MOST_PIPELINED = 16
# The parser takes all that it is given, so the limits are checked between two portions.
_PORTION = 4096


class BoundedHttp(HttpToolsProtocol):
    _patience: asyncio.TimerHandle | None = None
    _head_bytes = 0
    _has_begun = False
    _is_in_body = False
    _is_last = False

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        self._reserve.note_opened(transport, self._turn_away)
        self._start_waiting()

    def connection_lost(self, exc: Exception | None) -> None:
        self._stop_waiting()
        self._unset_keepalive_if_required()
        self._reserve.note_closed(self.transport)
        super().connection_lost(exc)

    def data_received(self, data: bytes) -> None:
        for start in range(0, len(data), _PORTION):
            is_ours = not self.transport.is_closing() and self.transport.get_protocol() is self
            if self._is_last or not is_ours:
                return
            portion = data[start : start + _PORTION]
            self._head_bytes += len(portion)
            self._parse(portion)
            if self._head_bytes > MAX_HEAD_BYTES:
                why = f"the headers are larger than {MAX_HEAD_BYTES} bytes"
                self._refuse(Refusal(ErrorCode.TOO_LARGE, why))
            elif len(self.pipeline) > _MOST_PIPELINED:
                # HTTP lets a server close after any answer, and has the client send the rest again.
                self._is_last, self.cycle.keep_alive = True, False

    def on_message_begin(self) -> None:
        # Only a request ends idleness: not a blank line, nor the body of one already answered.
        self._unset_keepalive_if_required()
        self._has_begun = True
        self._start_waiting()
        super().on_message_begin()

    def on_response_complete(self) -> None:
        super().on_response_complete()
        # uvicorn takes the connection for idle even if the next request's head has begun.
        if self._has_begun and not self._is_in_body:
            self._unset_keepalive_if_required()

    def on_headers_complete(self) -> None:
        if not self.parser.should_upgrade():
            self._is_in_body = True
            super().on_headers_complete()
            if self.transport in self._reserve:
                self.cycle.keep_alive = False

    def on_body(self, body: bytes) -> None:
        self._head_bytes -= len(body)
        super().on_body(body)

    def on_message_complete(self) -> None:
        if not self.parser.should_upgrade():
            self._end_request()
            super().on_message_complete()

    def _parse(self, data: bytes) -> None:
        """httptools ends any request that offers an upgrade at its head, and skips its body.

        So the callbacks pass over such a request, and it is taken up here.
        """
        while data:
            try:
                self.parser.feed_data(data)
                return
            except httptools.HttpParserError:
                self.send_400_response("Invalid HTTP request received.")
                return
            except httptools.HttpParserUpgrade as stop:
                data = data[stop.args[0] :]
            method = self.parser.get_method()
            if method == b"CONNECT":
                self.send_400_response("This server is not a proxy.")
                return
            if upgrades.offers_websocket(method, self.headers):
                self._open_socket()
                return
            version = self.parser.get_http_version()
            data = upgrades.head_without_offer(method, self.url, version, self.headers) + data
            # After `Connection: close`, the old parser would ignore whatever came next.
            self.parser = httptools.HttpRequestParser(self)
            self.parser.set_dangerous_leniencies(lenient_data_after_close=True)

    def _open_socket(self) -> None:
        if self.transport in self._reserve:
            self._turn_away()
            return
        self._end_request()
        # A socket reads no query, which could make its line too long for websockets.
        self.url = self.url.partition(b"?")[0]
        self.scope["method"] = "GET"
        self.scope["headers"] = upgrades.handshake_headers(self.headers)
        self.handle_websocket_upgrade()

    def _end_request(self) -> None:
        self._head_bytes, self._has_begun, self._is_in_body = 0, False, False
        self._stop_waiting()

    @property
    def _reserve(self) -> Reserve:
        reserve: Reserve = self.app_state["reserve"]
        return reserve

    @property
    def _patience_s(self) -> float:
        config: Config = self.app_state["config"]
        return config.patience_s

    def _start_waiting(self) -> None:
        if self._patience is None:
            self._patience = self.loop.call_later(self._patience_s, self._lose_patience)

    def _stop_waiting(self) -> None:
        if self._patience:
            self._patience.cancel()
            self._patience = None

    def _lose_patience(self) -> None:
        self._refuse(invalid(f"the request did not arrive whole within {self._patience_s:g} s"))

    def _refuse(self, refusal: Refusal) -> None:
        is_answered = self._is_in_body and self.cycle and self.cycle.response_started
        # A browser opens connections that it may never use, and would take this for an answer.
        if self._has_begun and not is_answered and not self.transport.is_closing():
            self._answer(refusal)
        self.transport.close()

    def _turn_away(self) -> None:
        """Frees this connection's file. In a rush, its request may not have been read yet."""
        if self.cycle or self.transport.is_closing():
            # A polite close would wait for a peer that may never read.
            self.transport.abort()
        else:
            self._answer(out_of_files())
            self.transport.close()

    def _answer(self, refusal: Refusal) -> None:
        self.app_state["tally"].refusals[refusal.code] += 1
        response = problem(refusal)
        lines = (b"%b: %b\r\n" % header for header in response.raw_headers)
        head = [STATUS_LINE[response.status_code], *lines, b"connection: close\r\n\r\n"]
        self.transport.write(b"".join(head) + response.body)
