"""Making a REST request, and repeating it for as long as that may help."""

import time
from collections.abc import Generator, Mapping
from dataclasses import dataclass
from typing import Any, TypeVar
from urllib.parse import quote

import httpx

from tripeaks_client.address import Address, path_segment
from tripeaks_client.errors import BadResponse, Closed, Refused, TripeaksError, Unreachable
from tripeaks_client.events import Listener, Retrying, tell
from tripeaks_client.outbox import new_key
from tripeaks_client.timing import Backoff, Timing
from tripeaks_client.wire import checked, decode_body, encode
from tripeaks_protocol.base import Model
from tripeaks_protocol.errors import ErrorCode
from tripeaks_protocol.messages import Problem
from tripeaks_protocol.paging import PageQuery
from tripeaks_protocol.server import ACCESS_CODE_HEADER, TOKEN_HEADER

T = TypeVar("T")
M = TypeVar("M", bound=Model)

Step = httpx.Request | float
"""A request to send, or seconds to sleep."""
Steps = Generator[Step, Any, T]

# What a proxy or a load balancer answers while it has no gateway to offer.
# Those from 520 are Cloudflare's, as when a tunnel is down.
PASSING_STATUSES = (429, 502, 503, 504, *range(520, 531))


@dataclass
class _Setback(Exception):
    """A failed attempt that is worth repeating."""

    error: Refused | Unreachable
    retry_after_s: float = 0


class RestCaller:
    """What every verb of the REST API stands on."""

    def __init__(
        self,
        address: Address,
        token: str | None,
        on_event: Listener | None,
        timing: Timing | None,
        access_code: str | None,
    ) -> None:
        self._address = address
        self.token = token
        self.access_code = access_code
        self.on_event = on_event
        self.timing = timing or Timing()
        self._closed = False

    @property
    def url(self) -> str:
        return self._address.url

    def _check_open(self) -> None:
        if self._closed:
            raise Closed("the client is closed")

    def _clean_token(self) -> str | None:
        token = (self.token or "").strip()
        if not (token.isascii() and token.isprintable()):
            raise Refused(ErrorCode.UNAUTHORIZED, "the token holds characters that no token has")
        return token or None

    def _get_page(
        self, route: str, answer: type[M], offset: int, limit: int | None, **parts: str
    ) -> Steps[M]:
        page = checked(PageQuery, offset=offset, **({} if limit is None else {"limit": limit}))
        query = f"{'&' if '?' in route else '?'}offset={page.offset}&limit={page.limit}"
        return (yield from self._call("GET", route + query, answer, None, **parts))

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
        headers = dict(self._address.headers)
        if token := self._clean_token():
            headers[TOKEN_HEADER] = token
        if self.access_code:
            headers[ACCESS_CODE_HEADER] = quote(self.access_code, errors="replace")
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
        expected: type[M | Problem] = answer if response.is_success else Problem
        if (body := decode_body(expected, response.content)) is None:
            raise self._not_ours(response)
        self._address.reached = True
        if isinstance(body, Problem):
            refused = Refused.of(body)
            raise _Setback(refused, retry_after_s(response.headers)) if body.retry else refused
        return body

    def _not_ours(self, response: httpx.Response) -> TripeaksError | _Setback:
        what = f"{response.url} answered {response.status_code} {response.reason_phrase}"
        if self._address.reached and response.status_code in PASSING_STATUSES:
            return _Setback(Unreachable(what), retry_after_s(response.headers))
        if response.status_code == httpx.codes.UNAUTHORIZED:
            return BadResponse(
                f"{what}: give its proxy's password, as in https://user:password@host"
            )
        if response.has_redirect_location:
            return BadResponse(f"{what}: it has moved to {response.headers['Location']}")
        return BadResponse(f"{what}, but not as a Tri Peaks server would")


def retry_after_s(headers: Mapping[str, str]) -> float:
    seconds = headers.get("retry-after", "")
    return float(seconds) if seconds.isdecimal() else 0
