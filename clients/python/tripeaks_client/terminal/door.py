"""Getting into a room: the right server, the right player, and a seat."""

import contextlib
import re
from collections.abc import AsyncIterator, Callable
from dataclasses import dataclass
from urllib.parse import urlsplit

from tripeaks_client import AsyncClient, AsyncConnection, Event, Listener, Refused, TripeaksError
from tripeaks_client.terminal.games import DEFAULT_GAME
from tripeaks_client.terminal.players import KnownPlayer, Players
from tripeaks_client.terminal.trouble import at_the_door
from tripeaks_client.terminal.words import printable
from tripeaks_protocol.errors import ErrorCode
from tripeaks_protocol.games import GameName

_LINK = re.compile(r"""[^\s<("'“]+/r/[^\s>)"'”]+""", re.IGNORECASE)
_LOOPBACK = re.compile(r"localhost|.*\.localhost|127\.[\d.]+|0\.0\.0\.0|::1?")


@dataclass(frozen=True, kw_only=True)
class Wish:
    """What the player asked for."""

    url: str
    room: str | None = None
    """A code or a link, as typed. None asks for a new room."""
    name: str | None = None
    game: GameName = DEFAULT_GAME
    watch: bool = False


class Visit:
    """A connection to a room, and the ways in which others and the player can get there."""

    seat: AsyncConnection

    def __init__(self, link: str, invite: str | None) -> None:
        self.link = link
        self.invite = invite
        """The link that works on a friend's device, if any does."""
        self.listener: Listener = lambda event: None

    def hear(self, event: Event) -> None:
        self.listener(event)


@contextlib.asynccontextmanager
async def enter(wish: Wish, players: Players, ask_name: Callable[[], str]) -> AsyncIterator[Visit]:
    """Raises `Trouble` if there is no way in. A seat is kept after the block."""
    link = _LINK.search(wish.room or "")
    typed = link[0] if link else wish.room
    async with contextlib.AsyncExitStack() as stack:
        try:
            client = await stack.enter_async_context(AsyncClient(link[0] if link else wish.url))
            # Nobody should be asked for a name, only to hear that the address or code is wrong.
            origin = await _shared_origin(client)
            room = None if typed is None else await client.get_room(typed)
            if not wish.watch:
                await _sign_in(client, wish.name, players, ask_name)
            code = (room or await client.create_room(game=wish.game)).code
            visit = Visit(client.invite_link(code), origin and printable(f"{origin}/r/{code}"))
            connect = client.spectate if wish.watch else client.join
            visit.seat = await connect(code, on_event=visit.hear)
        except TripeaksError as error:
            raise at_the_door(error) from None
        yield visit


async def _shared_origin(client: AsyncClient) -> str | None:
    server = await client.get_server()
    is_local = _LOOPBACK.fullmatch(urlsplit(client.url).hostname or "")
    return server.public_url or (server.network_url if is_local else client.url)


async def _sign_in(
    client: AsyncClient, name: str | None, players: Players, ask_name: Callable[[], str]
) -> None:
    known = players.find(client.url, name)
    if known and await _is_still_known(client, known.token):
        name = known.name
    else:
        name = (await client.sign_up(name or (known.name if known else ask_name()))).name
    players.keep(KnownPlayer(server=client.url, name=name, token=client.token or ""))


async def _is_still_known(client: AsyncClient, token: str) -> bool:
    client.token = token
    try:
        await client.get_me()
    except Refused as refusal:
        if refusal.code != ErrorCode.UNAUTHORIZED:
            raise
        client.token = None
    return client.token is not None
