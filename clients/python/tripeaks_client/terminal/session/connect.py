"""Getting into a room: the right server, the right player, and a seat."""

import asyncio
import contextlib
import re
from collections.abc import AsyncIterator, Callable
from dataclasses import dataclass, field, replace
from urllib.parse import urlsplit

from tripeaks_client import (
    AsyncClient,
    AsyncConnection,
    BadUrl,
    Event,
    Listener,
    Refused,
    Timing,
    TripeaksError,
)
from tripeaks_client.address import Address, is_event_link, link_in
from tripeaks_client.passwords import password_header, without_password
from tripeaks_client.rounds import even_if_unseated
from tripeaks_client.terminal.errors import PlayError, no_round_left, while_joining
from tripeaks_client.terminal.games import DEFAULT_GAME
from tripeaks_client.terminal.session import sign_in
from tripeaks_client.terminal.session.saved_players import SavedPlayer, SavedPlayers
from tripeaks_client.terminal.session.seed_links import find_seed_link
from tripeaks_client.terminal.words import printable
from tripeaks_protocol import events
from tripeaks_protocol.errors import ErrorCode
from tripeaks_protocol.games import GameName, Options
from tripeaks_protocol.rooms import Room
from tripeaks_protocol.server import ServerInfo
from tripeaks_protocol.settings import DealChoice, SeedDeal

_TRANSFER_LINK = re.compile(r"""([^\s<("'“]+)/move/?#([\w-]+)""", re.IGNORECASE)
_LOOPBACK = re.compile(r"localhost|.*\.localhost|127\.[\d.]+|0\.0\.0\.0|::1?")
# A quick heartbeat, so that a silent drop shows even while no key is pressed.
_TIMING = Timing(heartbeat_s=2)
# Nobody is there to start a bot again, so it waits out a long outage.
_BOT_TIMING = replace(_TIMING, retry_for_s=3600)
_PARTING_S = 3


@dataclass(frozen=True, kw_only=True)
class PlayOptions:
    """What the player asked for."""

    url: str
    room: str | None = None
    """A room's code, or a link, as typed. None, or a seed's link, asks for a new room."""
    name: str | None = None
    game: GameName = DEFAULT_GAME
    variant: Options | None = None
    deal: DealChoice | None = None
    quick: bool = False
    """A quick race in `game`, in place of a room."""
    watch: bool = False
    bot: bool = False
    """Sign up as a declared bot."""
    new_player: bool = False
    """Consent to replace a player who has been signed out."""
    ask_code: Callable[[str], str] | None = None
    """Given the server's address, it asks for a transfer or recovery code to sign in with."""
    transfer: str | None = None
    """A transfer link's code. Nobody typed it, so a wrong one is not asked for again."""
    access_code: str | Callable[[str], str] = ""
    """For a private server: the code, or how to ask for it, given the server's address."""


@dataclass
class Session:
    """A connection to a room, and the links by which others can get there."""

    client: AsyncClient
    players: SavedPlayers
    player: SavedPlayer
    shared_origin: str | None
    """The server's address as a friend's device would reach it, if one can."""
    greeting: str
    seat: AsyncConnection = field(init=False)
    event: events.Event | None = None
    """The event in which the seat is, as last fetched."""
    listener: Listener = lambda event: None
    recovery_code: str = ""
    """A code made in this session. It is kept to be shown again, as any key hides it."""

    @property
    def link(self) -> str:
        if self.event:
            return self.client.event_link(self.event.id)
        return self.client.invite_link(self.seat.room.code)

    @property
    def origin(self) -> str:
        return printable(self.shared_origin or self.client.url)

    @property
    def invite(self) -> str | None:
        """The link that works on a friend's device, if any does."""
        return self.shared_origin and f"{self.origin}/r/{self.seat.room.code}"

    async def refresh_invite(self) -> None:
        """A tunnel may open after the server has, and gets a new address when it restarts."""
        with contextlib.suppress(TripeaksError):
            self.shared_origin = _shared_origin(self.client, await self.client.get_server())

    async def move_to_a_quick_race(self, game: GameName) -> None:
        """Replaces `seat`, and leaves the earlier one open."""
        code = (await self.client.create_quick_race(game)).code
        self.seat = await self.client.join(code, on_event=self.hear)

    async def move_to_the_next_heat(self, event: str, after: str | None = None) -> None:
        """Replaces `seat`, and leaves any earlier one open."""
        while code := await self.client.next_heat(event, after):
            self.event, after = await self.client.get_event(event), code
            with even_if_unseated():
                self.seat = await self.client.join(code, on_event=self.hear)
                return
        raise no_round_left(await self.client.get_event(event), self.client.event_link(event))

    def remember(self, **fields: object) -> None:
        """Changes and saves `player`. If saving fails, the change holds until the player quits."""
        self.player = self.player.model_copy(update=fields)
        self.players.change(self.player, **fields)

    def hear(self, event: Event) -> None:
        self.listener(event)


@contextlib.asynccontextmanager
async def enter(
    options: PlayOptions,
    players: SavedPlayers,
    ask_name: Callable[[], str],
    tell: Callable[[str], object] = lambda news: None,
) -> AsyncIterator[Session]:
    """Raises `PlayError` if there is no way in. A seat is kept after the block."""
    # The password is set aside first, so that no message can quote it.
    password = password_header(options.room or "")
    own_server, room_typed = options.url, options.room and without_password(options.room)
    options = _with_link_read(replace(options, room=room_typed))
    async with contextlib.AsyncExitStack() as stack:
        try:
            if not password and _is_same_server(options.url, own_server):
                password = password_header(own_server)
            client = AsyncClient(options.url, timing=_TIMING, headers=password)
            await stack.enter_async_context(client)
            # Nobody should be asked for a name, only to hear that the address or code is wrong.
            server = await client.get_server()
            origin = _shared_origin(client, server)
            if server.private:
                is_resuming = not (options.transfer or options.ask_code)
                known = players.find(client.url, options.name) if is_resuming else None
                await sign_in.pass_gate(client, known, options.access_code, tell)
            event = room = None
            if options.room and is_event_link(options.room):
                event = (await client.get_event(options.room, limit=1)).id
            elif options.room is not None:
                room = await client.get_room(options.room)
            greeting = ""
            if options.watch:
                player = _spectator(client, players, options.name)
            elif proof := options.transfer or options.ask_code:
                player, greeting, was_in = await sign_in.claim(client, players, proof, tell)
                tell(greeting)
                if was_in and not (room or event or options.deal or options.quick):
                    room = await _room_if_open(client, was_in)
            else:
                player = await sign_in.resume_or_sign_up(
                    client,
                    players,
                    options.name,
                    ask_name,
                    tell,
                    may_replace=options.new_player,
                    bot=options.bot,
                )
            if options.bot:
                client.timing = _BOT_TIMING
            session = Session(client, players, player, origin, greeting)
            if event:
                await session.move_to_the_next_heat(event)
            else:
                room = room or await _new_room(client, options)
                connect = client.spectate if options.watch else client.join
                session.seat = await connect(room.code, on_event=session.hear)
                if room.heat and not options.watch:
                    session.event = await client.get_event(room.heat.event)
        except TripeaksError as error:
            raise while_joining(error) from None
        yield session


async def _new_room(client: AsyncClient, options: PlayOptions) -> Room:
    if options.quick:
        return await client.create_quick_race(options.game)
    return await client.create_room(game=options.game, options=options.variant, deal=options.deal)


def _is_same_server(link: str, server: str) -> bool:
    with contextlib.suppress(BadUrl):
        return Address(without_password(link)).url == Address(without_password(server)).url
    return False


def _with_link_read(options: PlayOptions) -> PlayOptions:
    if seeded := find_seed_link(options.room or ""):
        options = replace(options, url=seeded.server, room=None, game=seeded.game)
        return replace(options, variant=seeded.options, deal=SeedDeal(seed=seeded.seed))
    if move := _TRANSFER_LINK.search(options.room or ""):
        return replace(options, url=move[1], room=None, watch=False, transfer=move[2])
    link = link_in(options.room or "")
    return replace(options, url=link, room=link) if link else options


def _spectator(client: AsyncClient, players: SavedPlayers, name: str | None) -> SavedPlayer:
    """A spectator needs no player, but has the mutes of the one they would have played as."""
    with contextlib.suppress(PlayError):
        if known := players.find(client.url, name):
            return known
    return SavedPlayer(server=client.url, name="", token="")


async def _room_if_open(client: AsyncClient, code: str) -> Room | None:
    try:
        return await client.get_room(code)
    except Refused as refusal:
        if refusal.code != ErrorCode.ROOM_NOT_FOUND:
            raise
        return None


async def vacate(seat: AsyncConnection) -> None:
    """Frees a seat, except in a quick race or a heat that has begun: it would show you as gone."""
    if not ((seat.room.quick or seat.room.heat) and seat.room.race):
        with contextlib.suppress(TripeaksError, TimeoutError):
            await asyncio.wait_for(seat.leave(), _PARTING_S)
    await seat.close()


def _shared_origin(client: AsyncClient, server: ServerInfo) -> str | None:
    is_local = _LOOPBACK.fullmatch(urlsplit(client.url).hostname or "")
    return server.public_url or (server.network_url if is_local else client.url)
