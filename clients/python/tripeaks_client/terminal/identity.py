"""Becoming a player: one who is remembered, a new one, or one whom a code brings."""

import itertools
import shlex
from collections.abc import Callable
from dataclasses import dataclass

from tripeaks_client import AsyncClient, Refused
from tripeaks_client.terminal.players import KnownPlayer, Players
from tripeaks_client.terminal.trouble import Trouble, signed_out
from tripeaks_client.terminal.words import printable
from tripeaks_protocol.errors import ErrorCode
from tripeaks_protocol.text import MAX_NAME_LENGTH


@dataclass(frozen=True)
class Welcome:
    """What signing in with a code has led to."""

    player: KnownPlayer
    greeting: str
    room: str | None
    """The room that the other device was in."""


async def resume_or_sign_up(
    client: AsyncClient,
    players: Players,
    name: str | None,
    ask_name: Callable[[], str],
    *,
    may_replace: bool,
) -> KnownPlayer:
    known = players.find(client.url, name)
    if known and await _id_of(client, known):
        if may_replace:
            raise Trouble(
                f"you are still signed in as {known.name}, and a new player would replace them",
                "Leave out --new-player, or choose another --name.",
            )
        client.token = known.token
    elif known and not may_replace:
        raise signed_out(known.name)
    else:
        name = (await client.sign_up(name or ask_name())).name
        known = KnownPlayer(server=client.url, name=name, token=client.token or "")
    players.keep(known)
    return known


async def claim(client: AsyncClient, players: Players, ask_code: Callable[[str], str]) -> Welcome:
    """Signs in with a transfer code or a recovery code. Whoever played here before is kept."""
    # A transfer code works once, so whatever may fail comes before it is spent.
    here = {known: await _id_of(client, known) for known in players.on(client.url)}
    players.check_writable()
    # The link that a browser shows has the code after its "#".
    arrival = await client.claim_transfer(ask_code(client.url).rpartition("#")[2])
    name, token = arrival.player.name, arrival.token
    player = KnownPlayer(server=client.url, name=name, token=token)
    others = []
    for known, player_id in here.items():
        if player_id == arrival.player.id:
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
    return Welcome(player, printable(greeting), arrival.room)


async def _id_of(client: AsyncClient, known: KnownPlayer) -> str | None:
    """None if the server no longer takes their token."""
    client.token = known.token
    try:
        return (await client.get_me()).id
    except Refused as refusal:
        if refusal.code != ErrorCode.UNAUTHORIZED:
            raise
        return None
    finally:
        client.token = None


def _free_name(name: str, taken: list[KnownPlayer]) -> str:
    """A name that `--name` accepts. It is only this computer's: the server's stays as it is."""
    endings = (f"-{number}" for number in itertools.count(2))
    names = (name[: MAX_NAME_LENGTH - len(ending)] + ending for ending in endings)
    return next(each for each in names if not any(known.is_called(each) for known in taken))
