"""The blocking wrapper. A thread serves each connection; under gevent it is a greenlet."""

import contextlib
import threading
import time
from collections.abc import Callable, Iterator
from functools import cached_property, partial
from typing import Self

import httpx
from websockets.exceptions import ConnectionClosed, WebSocketException
from websockets.sync.client import ClientConnection, connect

from tripeaks_client.address import Address
from tripeaks_client.client import BaseClient
from tripeaks_client.connection import BaseConnection, Wait
from tripeaks_client.core import Core
from tripeaks_client.rest import Step
from tripeaks_client.rounds import even_if_unseated, is_hurried, your_status
from tripeaks_client.verbs import Blocking
from tripeaks_protocol.rooms import FinishedRace


class Connection(BaseConnection, Blocking[Wait]):
    """A connection to a room, from `Client.join` or `Client.spectate`. Any thread may use it."""

    def __init__(
        self,
        address: Address,
        code: str,
        core: Core,
        fetch_races: Callable[[range], list[FinishedRace]],
    ) -> None:
        super().__init__(address, code, core)
        self._fetch_races = fetch_races
        self._fetcher: threading.Thread | None = None
        self._lock = threading.RLock()
        self._closing = threading.Event()
        self._socket: ClientConnection | None = None
        self._thread = threading.Thread(target=self._stay_connected, name="tripeaks", daemon=True)
        self._thread.start()
        try:
            self._run(self._joined())
        except BaseException:
            self.close()
            raise

    def finished_races(self) -> Iterator[FinishedRace]:
        """Each race of the room's as it finishes, until you close the connection or leave."""
        while race := self._run(self._next_race_until_closed()):
            yield race

    def close(self) -> None:
        """End the connection, and keep the seat. Unanswered commands fail with `Closed`."""
        self._end()
        self._closing.set()
        if not self._is_own_thread():
            if socket := self._socket:
                socket.close()
            # A socket that is still opening is closed by the thread, in its own time.
            self._thread.join(self._socket_options["close_timeout"])

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def _perform(self, step: Wait) -> object:
        if self._is_own_thread():
            raise RuntimeError("a listener or a condition can't wait: use submit or submit_move")
        return step.future.result(step.timeout)

    def _is_own_thread(self) -> bool:
        return threading.current_thread() in (self._thread, self._fetcher)

    @contextlib.contextmanager
    def _using_core(self) -> Iterator[None]:
        with self._lock:
            yield
            if self._socket:
                # The thread hears of a closed socket too, and the core then resends.
                with contextlib.suppress(ConnectionClosed):
                    for frame in self._core.frames_due():
                        self._socket.send(frame)
            if not self._fetcher and self._is_behind:
                self._fetcher = threading.Thread(
                    target=self._catch_up, args=[self._core.races.missing], daemon=True
                )
                self._fetcher.start()

    def _catch_up(self, numbers: range) -> None:
        """Fetches missed races on a thread of its own, so that a slow answer holds up no move."""
        outcome: list[FinishedRace] | Exception
        try:
            outcome = self._fetch_races(numbers)
        except Exception as error:
            outcome = error
        with self._using_core():
            self._core.fetched(numbers, outcome)
            self._fetcher = None

    def _stay_connected(self) -> None:
        try:
            while not self._core.error:
                failure = self._use_one_socket()
                with self._lock:
                    self._socket = None
                    pause = self._socket_lost(failure)
                self._closing.wait(pause)
        except Exception as error:
            with self._lock:
                self._core.end(error)

    def _use_one_socket(self) -> Exception | None:
        try:
            with connect(**self._socket_options) as socket:
                with self._using_core():
                    self._socket = socket
                    self._socket_opened()
                while self._core.wants_socket:
                    frame = None
                    with contextlib.suppress(TimeoutError):
                        frame = socket.recv(self._core.idle_s())
                    with self._using_core():
                        if frame is not None:
                            self._core.received(frame)
        except (OSError, WebSocketException) as error:
            return error
        return None


class Client(BaseClient[Connection], Blocking[Step]):
    """A blocking client. Use it in a `with` block, or `close` it."""

    def event_races(self, event: str) -> Iterator[Connection]:
        """Enter an event, and get your seat in each round that is left, as its board is dealt.

        Play the board inside the loop, which ends once the event's standings are final.
        """
        code, must_hurry = None, is_hurried(self.get_event(event, limit=1))
        while code := self.next_heat(event, code):
            with even_if_unseated(), self.join(code) as seat:
                if seat.wait_until(partial(your_status, seat)) == "playing":
                    if must_hurry:
                        self.next_heat(event, code)
                    yield seat
        self._wait_until_over(event)

    def close(self) -> None:
        """Close the client and its connections."""
        self._closed = True
        for connection in list(self._connections):
            connection.close()
        self._http.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def _new_connection(self, code: str, core: Core) -> Connection:
        return Connection(self._address, code, core, partial(self._fetch_races, code))

    @cached_property
    def _http(self) -> httpx.Client:
        return httpx.Client(**self._address.http_options())

    def _perform(self, step: Step) -> object:
        if isinstance(step, httpx.Request):
            return self._http.send(step)
        time.sleep(step)
        return None
