"""Reading a request: who is calling, and with what token, room code, query and body."""

import hmac
import re
from functools import cached_property, lru_cache
from ipaddress import IPv6Address, IPv6Network, ip_address
from time import monotonic
from typing import TypeVar
from urllib.parse import unquote

from pydantic import TypeAdapter
from starlette.requests import HTTPConnection, Request

from tripeaks_protocol.commands import LEAST_SECRET_KEY_LENGTH, MAX_KEY_LENGTH
from tripeaks_protocol.games import GameName
from tripeaks_protocol.players import Player
from tripeaks_protocol.reading import parse_object, read
from tripeaks_protocol.refusal import Refusal
from tripeaks_protocol.server import ACCESS_CODE_HEADER, LOAD_TEST_HEADER, TOKEN_HEADER
from tripeaks_protocol.text import clean_room_code, is_room_code
from tripeaks_server.games.catalog import GAMES
from tripeaks_server.gateway.config import MAX_MESSAGE_BYTES
from tripeaks_server.service.limits.allowances import QR_CODES, Allowance
from tripeaks_server.service.limits.limits import Caller
from tripeaks_server.service.service import Service

T = TypeVar("T")

# One home or phone is given a whole /64.
_IPV6_PREFIX = 64
_LOAD_TEST_HEADER = LOAD_TEST_HEADER.lower().encode()
_ACCESS_CODE_HEADER = ACCESS_CODE_HEADER.lower().encode()
_TOKEN_HEADER = TOKEN_HEADER.lower().encode()
# A proxy that asks for a password passes it on to us, under one of these schemes.
_PROXY_SCHEMES = ("basic", "digest", "negotiate", "ntlm")
_NUMBER = re.compile(r"-?[0-9]{1,18}")


def room_code(typed: str) -> str:
    code = clean_room_code(typed)
    if not is_room_code(code):
        raise Refusal("room_not_found", code=typed)
    return code


class Call:
    """One REST request."""

    def __init__(self, request: Request) -> None:
        self.request = request
        self.service: Service = request.scope["state"]["service"]
        self.began_at = monotonic()
        self._headers: dict[bytes, bytes] = dict(reversed(request.scope["headers"]))
        self._player: str | None = None
        self._received, self._has_more = bytearray(), True
        self.key = self._headers.get(b"idempotency-key", b"").decode("latin-1") or None

    @property
    def caller(self) -> Caller:
        """Who is calling. Its player is set once the token has been checked."""
        return caller_of(self.request, self._player)

    async def spend(self, *allowances: Allowance) -> None:
        """How a page or a file begins: it is counted, and a private server refuses an outsider."""
        await self.service.limits.spend(self.caller, *allowances)
        # An image can't be asked for with a header, and a QR code shows only its own address.
        if allowances != (QR_CODES,):
            await self.pass_gate()

    async def pass_gate(self) -> None:
        if not self.request.state.config.access_code:
            return
        if self._player is None:
            await self.player_if_any(even_an_app=True)
        await self.service.gate.let_in(self.caller, self.access_code)

    @property
    def access_code(self) -> str:
        return unquote(self._headers.get(_ACCESS_CODE_HEADER, b""))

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
        return self._offered_token or ""

    @property
    def _offered_token(self) -> str | None:
        if _TOKEN_HEADER in self._headers:
            return self._headers[_TOKEN_HEADER].decode("latin-1").strip()
        scheme, _, token = self._headers.get(b"authorization", b"").decode("latin-1").partition(" ")
        if b"authorization" not in self._headers or scheme.lower() in _PROXY_SCHEMES:
            return None
        if scheme and scheme.lower() != "bearer":
            raise Refusal("not_a_bearer_token")
        return token.strip()

    def query(self, adapter: TypeAdapter[T]) -> T:
        query = self.request.query_params
        numbers = {
            name: int(text) if _NUMBER.fullmatch(text) else text for name, text in query.items()
        }
        return read(adapter, numbers)

    async def player(self, *, even_if_banned: bool = False, even_an_app: bool = False) -> Player:
        player = await self.service.players.authenticate(
            self.token, self.caller.address, even_if_banned=even_if_banned
        )
        if not even_an_app:
            self.service.players.check_full_scope(self.token)
        self._player = player.id
        return player

    async def player_if_any(self, *, even_an_app: bool = False) -> Player | None:
        """A token is optional, but a wrong one is refused."""
        return None if self._offered_token is None else await self.player(even_an_app=even_an_app)

    async def body(self, adapter: TypeAdapter[T]) -> T:
        return read(adapter, parse_object(await self.text() or b"{}"))

    async def text(self) -> bytes:
        while self._has_more:
            message = await self.request.receive()
            if message["type"] == "http.disconnect":
                raise Refusal("body_cut_short")
            self._received += message["body"]
            if len(self._received) > MAX_MESSAGE_BYTES:
                raise Refusal("body_too_large", most=MAX_MESSAGE_BYTES)
            self._has_more = message["more_body"]
        # Windows tools put a byte-order mark before a file's JSON.
        return bytes(self._received).removeprefix(b"\xef\xbb\xbf").strip()


def caller_of(connection: HTTPConnection, player: str | None = None) -> Caller:
    """uvicorn has already put a trusted proxy's client in the proxy's place."""
    scope = connection.scope
    offered = dict(scope["headers"]).get(_LOAD_TEST_HEADER)
    if offered is None:
        return Caller(address_of(scope["client"][0] if scope["client"] else ""), player)
    key = connection.state.config.load_test_key
    if key is None or not hmac.compare_digest(offered.strip(), key.encode()):
        raise Refusal("wrong_load_test_key")
    return Caller(None, player)


@lru_cache(maxsize=4096)
def address_of(host: str) -> str:
    try:
        address = ip_address(host)
    except ValueError:
        return "unknown"
    if isinstance(address, IPv6Address):
        return str(address.ipv4_mapped or IPv6Network((int(address), _IPV6_PREFIX), strict=False))
    return str(address)
