"""A table of REST routes whose handlers return wire models."""

from collections.abc import AsyncIterator, Awaitable, Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, get_args, get_origin, get_type_hints

from pydantic import BaseModel, TypeAdapter
from starlette.requests import Request
from starlette.responses import Response, StreamingResponse
from starlette.routing import Route
from starlette.types import Receive, Scope, Send

from tripeaks_server.gateway.problems import as_refusal, problem
from tripeaks_server.gateway.requests import Call
from tripeaks_server.service.limits.allowances import NEW_RACES, NEW_ROOMS, REQUESTS, Allowance
from tripeaks_server.service.long_answers import LongAnswer

_CHUNK_BYTES = 2**17

Handler = Callable[..., Awaitable[BaseModel | LongAnswer[Any]]]


@dataclass(frozen=True)
class Endpoint:
    """A handler takes the `call`, and by name whichever of these it needs.

    `player` needs a token and `viewer` takes one if it is there. `page`, which is the query,
    and `body` are read as their annotations say.
    """

    method: str
    path: str
    handler: Handler
    status: int = 200
    spends: tuple[Allowance, ...] = ()
    is_free: bool = False
    """The endpoint is not counted among an address's requests."""
    serves_outsiders: bool = False
    """A private server answers it without the access code."""
    serves_the_banned: bool = False
    serves_apps: bool = False
    """A token that can only play is taken here."""
    shortcut: Callable[[Call], Awaitable[str | None]] | None = None
    """A quicker way to answer, tried before any check. It gives JSON, or None for the usual way."""

    @cached_property
    def types(self) -> dict[str, Any]:
        """The types of the handler's parameters, and of its answer under "return"."""
        types = get_type_hints(self.handler, include_extras=True)
        if get_origin(types["return"]) is LongAnswer:
            [types["return"]] = get_args(types["return"])
        return types

    @cached_property
    def _body(self) -> TypeAdapter[Any]:
        return TypeAdapter(self.types["body"])

    @cached_property
    def _query(self) -> TypeAdapter[Any]:
        return TypeAdapter(self.types["page"])

    async def answer(self, call: Call) -> Response:
        headers = {"Cache-Control": "no-store"}
        try:
            if self.shortcut and (text := await self.shortcut(call)):
                return Response(text, self.status, None, "application/json")
            model = await self.handler(call, **await self._arguments(call))
            if isinstance(model, LongAnswer):
                return await response_of(model.json(), headers, "application/json")
        except Exception as error:
            return problem(as_refusal(error))
        return Response(model.model_dump_json(), self.status, headers, "application/json")

    async def _arguments(self, call: Call) -> dict[str, object]:
        arguments: dict[str, object] = {}
        if self.spends in (NEW_ROOMS, NEW_RACES):
            # First, so that a gateway with no time to spare spends none on the request.
            call.service.limits.check_capacity()
        if not self.is_free:
            await call.service.limits.spend(call.caller, REQUESTS)
        if self.method != "GET":
            call.check_key()
        if "player" in self.types:
            arguments["player"] = await call.player(
                even_if_banned=self.serves_the_banned, even_an_app=self.serves_apps
            )
        if "viewer" in self.types:
            arguments["viewer"] = await call.player_if_any(even_an_app=self.serves_apps)
        if not self.serves_outsiders:
            await call.pass_gate()
        if "page" in self.types:
            arguments["page"] = call.query(self._query)
        if "body" in self.types:
            arguments["body"] = await call.body(self._body)
        if "code" in call.request.path_params:
            await call.check_code()
        if self.spends:
            await call.service.limits.spend(call.caller, *self.spends)
        return arguments


def routes(endpoints: Iterable[Endpoint]) -> list[Route]:
    """One route a path, so that a 405 lists all of its methods."""
    by_path: dict[str, dict[str, Endpoint]] = {}
    # Paths are tried in turn, so the busiest goes first.
    for endpoint in sorted(endpoints, key=lambda each: each.shortcut is None):
        by_path.setdefault(endpoint.path, {})[endpoint.method] = endpoint
    return [Route(path, _Path(each), methods=list(each)) for path, each in by_path.items()]


@dataclass
class _Path:
    """An ASGI app. Starlette would wrap a function in error handling that endpoints don't need."""

    by_method: dict[str, Endpoint]

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        endpoint = self.by_method[scope["method"].replace("HEAD", "GET")]
        response = await endpoint.answer(Call(Request(scope, receive)))
        await response(scope, receive, send)


async def response_of(
    parts: AsyncIterator[str], headers: Mapping[str, str], media_type: str
) -> Response:
    """Streams an answer that is made a part at a time, no faster than the caller reads it.

    Most answers fit in one chunk. Those are sent whole, and any refusal is raised from here.
    """
    first = await _next_chunk(parts)
    if len(first) < _CHUNK_BYTES:
        return Response(first, 200, headers, media_type)

    async def chunks(chunk: bytes) -> AsyncIterator[bytes]:
        while chunk:
            yield chunk
            chunk = await _next_chunk(parts)

    return StreamingResponse(chunks(first), 200, headers, media_type)


async def _next_chunk(parts: AsyncIterator[str]) -> bytes:
    chunk = bytearray()
    async for part in parts:
        chunk += part.encode()
        if len(chunk) >= _CHUNK_BYTES:
            break
    return bytes(chunk)
