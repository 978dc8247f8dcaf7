"""Getting into a room: the right server, the right player, and a seat."""

import contextlib
import re
from collections.abc import AsyncIterator, Callable
from dataclasses import dataclass, replace
from urllib.parse import urlsplit

from tripeaks_client import (
    AsyncClient,
    AsyncConnection,
    Event,
    Listener,
    Refused,
    Timing,
    TripeaksError,
)
from tripeaks_client.terminal.games import DEFAULT_GAME
from tripeaks_client.terminal.players import KnownPlayer, Players
from tripeaks_client.terminal.seed_links import find_seed_link
from tripeaks_client.terminal.trouble import Trouble, at_the_door, signed_out
from tripeaks_client.terminal.words import printable
from tripeaks_protocol.errors import ErrorCode
from tripeaks_protocol.games import GameName, Options
from tripeaks_protocol.settings import DealChoice, SeedDeal

_LINK = re.compile(r"""[^\s<("'“]+/r/[^\s>)"'”]+""", re.IGNORECASE)
_LOOPBACK = re.compile(r"localhost|.*\.localhost|127\.[\d.]+|0\.0\.0\.0|::1?")
# A quick heartbeat, so that a silent drop shows even while no key is pressed.
_TIMING = Timing(heartbeat_s=2)


@dataclass(frozen=True, kw_only=True)
class Wish:
    """What the player asked for."""

    url: str
    room: str | None = None
    """A code or a link, as typed. None, or a seed's link, asks for a new room."""
    name: str | None = None
    game: GameName = DEFAULT_GAME
    options: Options | None = None
    deal: DealChoice | None = None
    watch: bool = False
    new_player: bool = False
    """Consent to replace a player who has been signed out."""


class Visit:
    """A connection to a room, and the ways in which others and the player can get there."""

    seat: AsyncConnection

    def __init__(self, client: AsyncClient, code: str, shared_origin: str | None) -> None:
        self.client = client
        self.origin = printable(shared_origin or client.url)
        self.link = client.invite_link(code)
        self.invite = shared_origin and f"{self.origin}/r/{code}"
        """The link that works on a friend's device, if any does."""
        self.listener: Listener = lambda event: None

    def hear(self, event: Event) -> None:
        self.listener(event)


@contextlib.asynccontextmanager
async def enter(wish: Wish, players: Players, ask_name: Callable[[], str]) -> AsyncIterator[Visit]:
    """Raises `Trouble` if there is no way in. A seat is kept after the block."""
    wish = _with_link_read(wish)
    async with contextlib.AsyncExitStack() as stack:
        try:
            client = await stack.enter_async_context(AsyncClient(wish.url, timing=_TIMING))
            # Nobody should be asked for a name, only to hear that the address or code is wrong.
            origin = await _shared_origin(client)
            room = None if wish.room is None else await client.get_room(wish.room)
            if not wish.watch:
                await _sign_in(client, wish, players, ask_name)
            settings = {"game": wish.game, "options": wish.options, "deal": wish.deal}
            code = (room or await client.create_room(**settings)).code
            visit = Visit(client, code, origin)
            connect = client.spectate if wish.watch else client.join
            visit.seat = await connect(code, on_event=visit.hear)
        except TripeaksError as error:
            raise at_the_door(error) from None
        yield visit


def _with_link_read(wish: Wish) -> Wish:
    if seeded := find_seed_link(wish.room or ""):
        deal, options = SeedDeal(seed=seeded.seed), seeded.options
        return replace(
            wish, url=seeded.server, room=None, game=seeded.game, options=options, deal=deal
        )
    link = _LINK.search(wish.room or "")
    return replace(wish, url=link[0], room=link[0]) if link else wish


async def _shared_origin(client: AsyncClient) -> str | None:
    server = await client.get_server()
    is_local = _LOOPBACK.fullmatch(urlsplit(client.url).hostname or "")
    return server.public_url or (server.network_url if is_local else client.url)


async def _sign_in(
    client: AsyncClient, wish: Wish, players: Players, ask_name: Callable[[], str]
) -> None:
    known = players.find(client.url, wish.name)
    if known and await _is_still_known(client, known.token):
        if wish.new_player:
            raise Trouble(
                f"you are still signed in as {known.name}, and a new player would replace them",
                "Leave out --new-player, or choose another --name.",
            )
        name = known.name
    elif known and not wish.new_player:
        raise signed_out(known.name)
    else:
        name = (await client.sign_up(wish.name or ask_name())).name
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
