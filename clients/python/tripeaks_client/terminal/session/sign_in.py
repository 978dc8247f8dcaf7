"""Signing in: as a saved player, as a new one, or with a transfer or recovery code."""

import contextlib
import itertools
import shlex
from collections.abc import Awaitable, Callable
from typing import TypeVar

from tripeaks_client import AsyncClient, Refused
from tripeaks_client.terminal.errors import PlayError, signed_out
from tripeaks_client.terminal.session.saved_players import SavedPlayer, SavedPlayers
from tripeaks_client.terminal.words import printable, refusal
from tripeaks_protocol.errors import ErrorCode
from tripeaks_protocol.players import Arrival
from tripeaks_protocol.text import MAX_NAME_LENGTH

T = TypeVar("T")
Tell = Callable[[str], object]

_TRIES = 5


async def pass_gate(
    client: AsyncClient, known: SavedPlayer | None, code: str | Callable[[str], str], tell: Tell
) -> None:
    """Gets a private server to answer. Its code is asked for only if `known` has yet to give it."""

    async def offer(access_code: str) -> None:
        client.access_code = access_code
        await client.get_ratings(limit=1)

    if known:
        with contextlib.suppress(Refused):
            await offer(known.token)
            return
    if isinstance(code, str):
        await offer(code)
    else:
        await _until_accepted(lambda: offer(code(client.url)), ErrorCode.PRIVATE_SERVER, tell)


async def resume_or_sign_up(
    client: AsyncClient,
    players: SavedPlayers,
    name: str | None,
    ask_name: Callable[[], str],
    tell: Tell,
    *,
    may_replace: bool,
    bot: bool = False,
) -> SavedPlayer:
    known = players.find(client.url, name)
    if known and await _id_of(client, known):
        if may_replace:
            raise PlayError(
                f"you are still signed in as {known.name}, and a new player would replace them",
                "Leave out --new-player, or choose another --name.",
            )
        client.token = known.token
    elif known and not (may_replace or bot):
        raise signed_out(known.name)
    else:
        name = await _sign_up(client, name, ask_name, tell, bot)
        known = SavedPlayer(server=client.url, name=name, token=client.token or "")
    players.keep(known)
    return known


async def _sign_up(
    client: AsyncClient, name: str | None, ask_name: Callable[[], str], tell: Tell, bot: bool
) -> str:
    """The name as the server has it. A server may refuse one for a word that it blocks."""
    wrong = ErrorCode.INVALID_MESSAGE
    try:
        if name:
            return (await client.sign_up(name, bot)).name
        return (await _until_accepted(lambda: client.sign_up(ask_name()), wrong, tell)).name
    except Refused as refused:
        if refused.code != wrong:
            raise
        raise PlayError(refusal(refused), "Choose another with --name.") from None


async def _until_accepted(ask: Callable[[], Awaitable[T]], wrong: ErrorCode, tell: Tell) -> T:
    """Asks again, a few times, while the server refuses the answer as `wrong`."""
    for _ in range(_TRIES - 1):
        try:
            return await ask()
        except Refused as refused:
            if refused.code != wrong:
                raise
            tell(refusal(refused))
    return await ask()


async def _arrive(client: AsyncClient, code: str | Callable[[str], str], tell: Tell) -> Arrival:
    if isinstance(code, str):
        return await client.claim_transfer(code)
    # The link that a browser shows has the code after its "#".
    return await _until_accepted(
        lambda: client.claim_transfer(code(client.url).rpartition("#")[2]),
        ErrorCode.TRANSFER_NOT_FOUND,
        tell,
    )


async def claim(
    client: AsyncClient, players: SavedPlayers, code: str | Callable[[str], str], tell: Tell
) -> tuple[SavedPlayer, str, str | None]:
    """Signs in with a transfer or recovery code, given or asked for. Earlier players are kept.

    Returns the player, a greeting, and the room that the other device was in.
    """
    # A transfer code works once, so whatever may fail comes before it is spent.
    here = {known: await _id_of(client, known) for known in players.on(client.url)}
    players.check_writable()
    arrival = await _arrive(client, code, tell)
    name, token = arrival.player.name, arrival.token
    player = SavedPlayer(server=client.url, name=name, token=token)
    others = []
    for known, player_id in here.items():
        if player_id == arrival.player.id:
            # An app's token must not replace what may be the player's only full one.
            token = known.token if arrival.scope == "play" else token
            player = known.model_copy(update={"name": name, "token": token})
        elif player_id and known.is_called(name):
            others.append(_free_name(known.name, list(here)))
            players.change(known, name=others[-1])
        elif player_id:
            others.append(known.name)
    players.keep(player)
    greeting = f"You are signed in as {name}."
    if others:
        greeting += f" To be who you were before, add --name {shlex.quote(others[0])}"
    return player, printable(greeting), arrival.room


async def _id_of(client: AsyncClient, known: SavedPlayer) -> str | None:
    """None if the server no longer takes their token."""
    client.token = known.token
    try:
        return (await client.get_me()).id
    except Refused as refused:
        if refused.code != ErrorCode.UNAUTHORIZED:
            raise
        return None
    finally:
        client.token = None


def _free_name(name: str, taken: list[SavedPlayer]) -> str:
    """An unused name, such as Ann-2, to save a player under. The server's name is unchanged."""
    endings = (f"-{number}" for number in itertools.count(2))
    names = (name[: MAX_NAME_LENGTH - len(ending)] + ending for ending in endings)
    return next(each for each in names if not any(known.is_called(each) for known in taken))
