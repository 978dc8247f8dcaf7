"""The verbs of the REST API. A new route is one more method here."""

import ssl
import time
from collections.abc import Generator
from dataclasses import dataclass
from typing import Any, Generic, TypeVar
from weakref import WeakSet

import httpx
from pydantic import ValidationError

from tripeaks_client.address import Address, path_segment, room_code
from tripeaks_client.connection import BaseConnection
from tripeaks_client.core import Core
from tripeaks_client.errors import BadResponse, Closed, Refused, TripeaksError, Unreachable
from tripeaks_client.events import Listener, Retrying, tell
from tripeaks_client.outbox import new_key
from tripeaks_client.timing import Backoff, Timing
from tripeaks_client.verbs import verb
from tripeaks_client.wire import checked, encode, plain
from tripeaks_protocol.analysis import Analysis
from tripeaks_protocol.base import Model
from tripeaks_protocol.commands import Join
from tripeaks_protocol.errors import ErrorCode
from tripeaks_protocol.messages import Problem, Snapshot
from tripeaks_protocol.players import Credentials, NewPlayer, Player, PlayerChange
from tripeaks_protocol.replays import Replay
from tripeaks_protocol.rooms import Room
from tripeaks_protocol.server import ServerInfo
from tripeaks_protocol.settings import SettingsChange

T = TypeVar("T")
M = TypeVar("M", bound=Model)
C = TypeVar("C", bound=BaseConnection)

Step = httpx.Request | float
"""A request to send, or seconds to sleep."""
Steps = Generator[Step, Any, T]

# What a proxy or a load balancer answers while it has no gateway to offer.
_PASSING_STATUSES = (429, 502, 503, 504)


@dataclass
class _Setback(Exception):
    """A failed attempt that is worth repeating."""

    error: Refused | Unreachable
    retry_after_s: float = 0


class BaseClient(Generic[C]):
    """One player's, or one anonymous visitor's, access to a server."""

    _connection_type: type[C]

    def __init__(
        self,
        url: str,
        token: str | None = None,
        *,
        on_event: Listener | None = None,
        timing: Timing | None = None,
        ssl_context: ssl.SSLContext | None = None,
    ) -> None:
        """`url` is the server's address, or any invite link of it. `token` resumes a player."""
        self._address = Address(url, ssl_context)
        self.token = token
        self.on_event = on_event
        self.timing = timing or Timing()
        self._connections: WeakSet[C] = WeakSet()
        self._closed = False

    @property
    def url(self) -> str:
        return self._address.url

    def invite_link(self, room: str) -> str:
        return f"{self.url}/r/{room_code(room)}"

    def join(self, room: str, *, on_event: Listener | None = None) -> C:
        """Take or resume a seat in a room, given its code or invite link."""
        if (token := self._clean_token()) is None:
            raise Refused(ErrorCode.UNAUTHORIZED, "a seat needs a token: sign up first")
        return self._connect(room, checked(Join, token=token), on_event)

    def spectate(self, room: str, *, on_event: Listener | None = None) -> C:
        """Watch a room. It needs no token."""
        return self._connect(room, checked(Join, role="spectator"), on_event)

    @verb
    def sign_up(self, name: str) -> Steps[Player]:
        """Become a new guest player. Store `token` to be the same player later."""
        body = checked(NewPlayer, name=name)
        credentials = yield from self._call("POST", "/v1/players", Credentials, body)
        self.token = credentials.token
        return credentials.player

    @verb
    def get_me(self) -> Steps[Player]:
        """The player whom the token stands for."""
        return self._call("GET", "/v1/players/me", Player)

    @verb
    def rename(self, name: str) -> Steps[Player]:
        """Change your name. A room shows it from the next time you join."""
        body = checked(PlayerChange, name=name)
        return (yield from self._call("PATCH", "/v1/players/me", Player, body))

    @verb
    def get_server(self) -> Steps[ServerInfo]:
        """The addresses at which others can reach the server."""
        return self._call("GET", "/v1/server", ServerInfo)

    @verb
    def create_room(self, /, **settings: object) -> Steps[Room]:
        """Make a room, with you as its host. Settings are the fields of `SettingsChange`."""
        body = checked(SettingsChange, **plain(settings))
        return (yield from self._call("POST", "/v1/rooms", Room, body))

    @verb
    def get_room(self, room: str) -> Steps[Room]:
        """A room, by its code or invite link."""
        return self._call("GET", "/v1/rooms/{code}", Room, code=room_code(room))

    @verb
    def get_snapshot(self, room: str) -> Steps[Snapshot]:
        """A room with your board and everybody's progress."""
        return self._call("GET", "/v1/rooms/{code}/snapshot", Snapshot, code=room_code(room))

    @verb
    def get_replay(self, race: str) -> Steps[Replay]:
        """A finished race, by its id."""
        return self._call("GET", "/v1/races/{id}", Replay, id=race)

    @verb
    def get_analysis(self, race: str) -> Steps[Analysis]:
        """What the solver makes of a finished race."""
        return self._call("GET", "/v1/races/{id}/analysis", Analysis, id=race)

    def _connect(self, room: str, join: Join, on_event: Listener | None) -> C:
        self._check_open()
        core = Core(join, self.timing, on_event or self.on_event)
        connection = self._connection_type(self._address, room_code(room), core)
        self._connections.add(connection)
        return connection

    def _check_open(self) -> None:
        if self._closed:
            raise Closed("the client is closed")

    def _clean_token(self) -> str | None:
        token = (self.token or "").strip()
        if not (token.isascii() and token.isprintable()):
            raise Refused(ErrorCode.UNAUTHORIZED, "the token holds characters that no token has")
        return token or None

    def _call(
        self, method: str, route: str, answer: type[M], body: Model | None = None, **parts: str
    ) -> Steps[M]:
        """Make a request, and repeat it under the same key for as long as that may help."""
        path = route.format_map({name: path_segment(part) for name, part in parts.items()})
        request = self._request(method, path, body)
        backoff = Backoff(self.timing)
        while True:
            try:
                return (yield from self._attempt(request, answer))
            except _Setback as setback:
                error = setback.error
                pause = backoff.next_pause(time.monotonic(), setback.retry_after_s)
            if pause is None:
                raise error
            code = error.code if isinstance(error, Refused) else "unreachable"
            reason = error.message if isinstance(error, Refused) else str(error)
            tell(self.on_event, Retrying(f"{method} {route}", code, reason, pause))
            yield pause

    def _request(self, method: str, path: str, body: Model | None) -> httpx.Request:
        headers = {}
        if token := self._clean_token():
            headers["Authorization"] = f"Bearer {token}"
        if body:
            headers["Content-Type"] = "application/json"
        if method != "GET":
            headers["Idempotency-Key"] = new_key()
        return httpx.Request(
            method,
            self.url + path,
            headers=headers,
            content=encode(body) if body else None,
            extensions={"timeout": httpx.Timeout(self.timing.answer_timeout_s).as_dict()},
        )

    def _attempt(self, request: httpx.Request, answer: type[M]) -> Steps[M]:
        self._check_open()
        try:
            response: httpx.Response = yield request
        except httpx.RequestError as error:
            unreachable = Unreachable(self._address.describe_failure(error))
            no_way_in = isinstance(error, httpx.ConnectError | httpx.ConnectTimeout)
            if no_way_in and not self._address.reached:
                raise unreachable from None
            raise _Setback(unreachable) from None
        try:
            body = (answer if response.is_success else Problem).model_validate_json(
                response.content
            )
        except ValidationError:
            raise self._not_ours(response) from None
        self._address.reached = True
        if isinstance(body, Problem):
            refused = Refused(body.code, body.detail, body.board)
            raise _Setback(refused, _retry_after_s(response)) if body.retry else refused
        return body

    def _not_ours(self, response: httpx.Response) -> TripeaksError | _Setback:
        what = f"{response.url} answered {response.status_code} {response.reason_phrase}"
        if self._address.reached and response.status_code in _PASSING_STATUSES:
            return _Setback(Unreachable(what), _retry_after_s(response))
        if response.has_redirect_location:
            return BadResponse(f"{what}: it has moved to {response.headers['Location']}")
        return BadResponse(f"{what}, but not as a Tri Peaks server would")


def _retry_after_s(response: httpx.Response) -> float:
    seconds = response.headers.get("Retry-After", "")
    return float(seconds) if seconds.isdecimal() else 0
