"""The subcommands that change something."""

import signal
import sys

import click

from tripeaks_protocol.refusal import in_utc, quoted
from tripeaks_protocol.text import is_room_code
from tripeaks_server.cli import signals
from tripeaks_server.cli.admin import arguments
from tripeaks_server.cli.admin.running import Report, as_text, on_the_store
from tripeaks_server.cli.server.units import duration
from tripeaks_server.games.catalog import GAMES
from tripeaks_server.service.admin_queries import is_local
from tripeaks_server.service.service import Service

_LOCAL_BAN = (
    "Warning: that address is the server's own machine. Behind a proxy that is not in "
    "--trusted-proxies it is everybody's. `tripeaks admin unban {player}` lifts the ban."
)


@click.command(cls=arguments.TakingAName)
@arguments.player_id
@arguments.new_name
@on_the_store
async def rename(service: Service, player_id: str, name: str) -> Report:
    """Change a name, in rooms, replays and leaderboards too."""
    was = (await service.admin_queries.player(player_id)).name
    await service.moderation.rename(player_id, name)
    return Report({"id": player_id, "name": name, "was": was}, [f"Renamed {was} to {name}."])


@click.command()
@arguments.player_id
@click.option("--yes", "-y", is_flag=True, help="Don't ask first. Only a terminal is asked.")
@on_the_store
async def delete(service: Service, player_id: str, yes: bool) -> Report:
    """Delete a player for good, with their records."""
    name = (await service.admin_queries.player(player_id)).name
    if sys.stdin.isatty() and not yes:
        # Under asyncio, the first Ctrl-C would not end the wait for an answer.
        with signals.handling(signal.default_int_handler, ["SIGINT"]):
            click.confirm(as_text(f"Delete {name}, with all their records?"), abort=True, err=True)
    await service.deletions.delete(player_id)
    return Report({"id": player_id, "name": name}, [f"Deleted {name}."])


@click.command()
@arguments.player_id
@arguments.leaderboard
@on_the_store
async def strike(service: Service, player_id: str, leaderboard: str | None) -> Report:
    """Take a player's entry off today's leaderboards.

    LEADERBOARD is a game, for its daily deal alone, or a challenge's id or link. The player gets
    no second attempt.
    """
    name = (await service.admin_queries.player(player_id)).name
    meant = await arguments.challenges_meant(service, leaderboard)
    struck = [each for each in meant if await service.moderation.strike(player_id, each)]
    if not struck:
        raise click.ClickException(
            f"that player is not listed in {' or '.join(meant) or 'a daily deal today'}. "
            "For the leaderboards of ratings, use `tripeaks admin unrate`."
        )
    lines = [f"Struck from {each}: {name}" for each in struck]
    return Report({"id": player_id, "name": name, "struck_from": struck}, lines)


@click.command()
@arguments.player_id
@on_the_store
async def unrate(service: Service, player_id: str) -> Report:
    """Wipe a player's ratings, which takes them off those leaderboards."""
    name = (await service.admin_queries.player(player_id)).name
    wiped = [game for game in GAMES if await service.moderation.reset_rating(player_id, game)]
    if not wiped:
        raise click.ClickException("that player has no rating")
    lines = [f"Wiped the {GAMES[game].title} rating of: {name}" for game in wiped]
    return Report({"id": player_id, "name": name, "games": wiped}, lines)


@click.command()
@arguments.room_or_event
@on_the_store
async def close(service: Service, room_or_event: str) -> Report:
    """Close a room or an event, given its code, id or link.

    Its sockets close, its chat goes, and a race that is still on counts for nothing. An event
    goes with its standings.
    """
    is_room = is_room_code(room_or_event)
    await (service.moderation.close_room if is_room else service.organising.close)(room_or_event)
    return Report({"code" if is_room else "id": room_or_event}, [f"Closed {room_or_event}."])


@click.command()
@arguments.player_id
@click.option(
    "--for", "for_ms", type=duration, default="7d", show_default=True, help="How long, from now."
)
@click.option("--address", is_flag=True, help="Ban everybody at the player's last address too.")
@on_the_store
async def ban(service: Service, player_id: str, for_ms: int, address: bool) -> Report:
    """Keep a player from playing for a time.

    They lose their seats and their lines of chat. Their name and their records stay.
    """
    name = (await service.admin_queries.player(player_id)).name
    imposed = await service.moderation.ban(player_id, for_ms, with_address=address)
    if is_local(imposed):
        click.echo(_LOCAL_BAN.format(player=player_id), err=True)
    addresses = len(imposed.addresses)
    return Report(
        {"id": player_id, "name": name, "banned_until": imposed.until, "addresses": addresses},
        [f"Banned until {in_utc(imposed.until)}{', with their address' * bool(addresses)}: {name}"],
    )


@click.command()
@arguments.player_id
@on_the_store
async def unban(service: Service, player_id: str) -> Report:
    """Lift a player's ban, and their address's."""
    if not await service.moderation.unban(player_id):
        raise click.ClickException(f"no banned player has the id {quoted(player_id)}")
    return Report({"id": player_id}, [f"Lifted the ban on {player_id}."])


COMMANDS = [rename, delete, strike, unrate, close, ban, unban]
