"""Reading a request: who is calling, and with what token, room code, query and body."""

import hmac
import re
from functools import cached_property, lru_cache
from ipaddress import IPv6Address, IPv6Network, ip_address
from time import monotonic
from typing import TypeVar

from pydantic import TypeAdapter
from starlette.requests import HTTPConnection, Request

from tripeaks_protocol.commands import LEAST_SECRET_KEY_LENGTH, MAX_KEY_LENGTH
from tripeaks_protocol.games import GameName
from tripeaks_protocol.paging import PageQuery
from tripeaks_protocol.players import Player
from tripeaks_protocol.reading import parse_object, read
from tripeaks_protocol.refusal import Refusal
from tripeaks_protocol.server import LOAD_TEST_HEADER
from tripeaks_protocol.text import clean_room_code, is_room_code
from tripeaks_server.games.catalog import GAMES
from tripeaks_server.gateway.config import MAX_MESSAGE_BYTES, Config
from tripeaks_server.service.limits.allowances import Allowance
from tripeaks_server.service.limits.limits import Caller
from tripeaks_server.service.rooms.committing import room_not_found
from tripeaks_server.service.service import Service

T = TypeVar("T")

# One home or phone is given a whole /64.
_IPV6_PREFIX = 64
_PAGE = TypeAdapter(PageQuery)
_NUMBER = re.compile(r"-?[0-9]{1,18}")


def room_code(typed: str) -> str:
    code = clean_room_code(typed)
    if not is_room_code(code):
        raise room_not_found(typed)
    return code


class Call:
    """One REST request."""

    def __init__(self, request: Request) -> None:
        self.request = request
        self.service: Service = request.scope["state"]["service"]
        self.began_at = monotonic()
        self._headers = _headers_of(request)
        self._player: str | None = None
        self._text: bytes | None = None
        self.key = self._headers.get("idempotency-key") or None

    @property
    def caller(self) -> Caller:
        """Who is calling. Its player is set once the token has been checked."""
        return Caller(_counted_address(self.request, self._headers), self._player)

    async def spend(self, *allowances: Allowance) -> None:
        await self.service.limits.spend(self.caller, *allowances)

    async def check_code(self) -> None:
        await self.service.limits.check_room_code(self.caller, self.code)

    @cached_property
    def code(self) -> str:
        return room_code(self.request.path_params["code"])

    @property
    def secret_key(self) -> str | None:
        """The key, if it is too long to guess. A repeat of it may be answered with a secret."""
        return self.key if len(self.key or "") >= LEAST_SECRET_KEY_LENGTH else None

    def check_key(self) -> None:
        if len(self.key or "") > MAX_KEY_LENGTH:
            raise Refusal("key_too_long", most=MAX_KEY_LENGTH)

    @property
    def id(self) -> str:
        return str(self.request.path_params["id"])

    @property
    def game(self) -> GameName:
        game: GameName = self.request.path_params["game"]
        if game not in GAMES:
            raise Refusal("no_such_game", game=game, offered=", ".join(GAMES))
        return game

    @property
    def token(self) -> str:
        scheme, _, token = self._headers.get("authorization", "").partition(" ")
        if scheme and scheme.lower() != "bearer":
            raise Refusal("not_a_bearer_token")
        return token.strip()

    def page(self) -> PageQuery:
        query = self.request.query_params
        numbers = {
            name: int(text) if _NUMBER.fullmatch(text) else text for name, text in query.items()
        }
        return read(_PAGE, numbers)

    async def player(self, *, even_if_banned: bool = False) -> Player:
        player = await self.service.players.authenticate(
            self.token, self.caller.address, even_if_banned=even_if_banned
        )
        self._player = player.id
        return player

    async def player_if_any(self) -> Player | None:
        """A token is optional, but a wrong one is refused."""
        return await self.player() if "authorization" in self._headers else None

    async def body(self, adapter: TypeAdapter[T]) -> T:
        return read(adapter, parse_object(await self.text() or b"{}"))

    async def text(self) -> bytes:
        if self._text is None:
            self._text = await self._receive()
        return self._text

    async def _receive(self) -> bytes:
        raw, has_more = bytearray(), True
        while has_more:
            message = await self.request.receive()
            if message["type"] == "http.disconnect":
                raise Refusal("body_cut_short")
            raw += message["body"]
            if len(raw) > MAX_MESSAGE_BYTES:
                raise Refusal("body_too_large", most=MAX_MESSAGE_BYTES)
            has_more = message["more_body"]
        # Windows tools put a byte-order mark before a file's JSON.
        return bytes(raw).removeprefix(b"\xef\xbb\xbf").strip()


def caller_of(connection: HTTPConnection) -> Caller:
    return Caller(_counted_address(connection, _headers_of(connection)))


def _headers_of(connection: HTTPConnection) -> dict[str, str]:
    """The first value of each header. Starlette's own mapping searches them all at each look-up."""
    lines = reversed(connection.scope["headers"])
    return {name.decode("latin-1"): value.decode("latin-1") for name, value in lines}


def _counted_address(connection: HTTPConnection, headers: dict[str, str]) -> str | None:
    """uvicorn has already put a trusted proxy's client in the proxy's place."""
    offered = headers.get(LOAD_TEST_HEADER.lower())
    if offered is None:
        client = connection.scope["client"]
        return address_of(client[0] if client else "")
    config: Config = connection.state.config
    key = config.load_test_key
    if key is None or not hmac.compare_digest(offered.strip().encode(), key.encode()):
        raise Refusal("wrong_load_test_key")
    return None


@lru_cache(maxsize=4096)
def address_of(host: str) -> str:
    try:
        address = ip_address(host)
    except ValueError:
        return "unknown"
    if isinstance(address, IPv6Address):
        return str(address.ipv4_mapped or IPv6Network((int(address), _IPV6_PREFIX), strict=False))
    return str(address)
