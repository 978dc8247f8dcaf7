"""`tripeaks restore`"""

import asyncio
from datetime import UTC, datetime
from pathlib import Path

import click

from tripeaks_server.cli.data.stores import Location, reach, shown, store_options
from tripeaks_server.cli.options import HomePath
from tripeaks_server.store.backup import restoring
from tripeaks_server.store.backup.file import Backup, BadFile
from tripeaks_server.store.backup.keyspace import Keyspace, open_keyspace
from tripeaks_server.store.redis.router import Full
from tripeaks_server.store.redis_checks import has_gateways


@click.command("restore")
@click.argument("file", type=HomePath(dir_okay=False))
@store_options
@click.option("--replace", is_flag=True, help="Delete the Tri Peaks data that is there now.")
@click.option("--servers-stopped", is_flag=True, help="Take it on trust that no server is running.")
def command(file: Path, location: Location, replace: bool, servers_stopped: bool) -> None:
    """Put a backup's data back. Stop the server first."""
    name, place = click.format_filename(file), shown(location)

    async def restore(url: str, backup: Backup) -> None:
        async with open_keyspace(url) as keyspace:
            if not servers_stopped:
                await _refuse_if_in_use(keyspace, location)
            await _refuse_a_loss(keyspace, backup, place, replace)
            await _write(keyspace, backup, place)

    try:
        with file.open("rb") as opened:
            if not opened.seekable():
                raise BadFile("is a pipe, and a backup is read twice. Save it to a file first")
            backup = Backup(opened)
            with reach(location, create=True) as url:
                asyncio.run(restore(url, backup))
    except BadFile as error:
        raise click.ClickException(f"{name} {error}.") from None
    except OSError as error:
        raise click.ClickException(f"Cannot read {name}: {error.strerror or error}.") from None
    made_at = datetime.fromtimestamp(backup.head.made_at / 1000, UTC)
    click.echo(f"Restored the backup of {made_at:%Y-%m-%d %H:%M} UTC to {place}.")


async def _refuse_if_in_use(keyspace: Keyspace, location: Location) -> None:
    in_use = await has_gateways(keyspace.router)
    if in_use is None:
        raise click.ClickException(
            f"{shown(location)} does not say whether a server is using it. "
            "Stop every server, and pass --servers-stopped."
        )
    if in_use:
        advice = "Stop it first."
        if isinstance(location, str):
            advice += " If it uses another database of that Redis, pass --servers-stopped."
        raise click.ClickException(f"A server is running on {shown(location)}. {advice}")


async def _refuse_a_loss(keyspace: Keyspace, backup: Backup, place: str, replace: bool) -> None:
    if not replace and await restoring.has_data(keyspace):
        raise click.ClickException(
            f"{place} already holds Tri Peaks data. "
            "Restore somewhere else, or pass --replace to delete that data."
        )
    if not restoring.could_hold(keyspace, backup):
        raise click.ClickException(
            f"The backup holds {backup.size:,} bytes, which is more than the maxmemory of {place}. "
            "Raise that first. Nothing was changed."
        )


async def _write(keyspace: Keyspace, backup: Backup, place: str) -> None:
    mark = await restoring.begin(keyspace)
    try:
        await restoring.restore(keyspace, backup, mark)
    except BaseException as error:
        click.echo(
            f"The restore did not finish. No server will start on {place} until one does.", err=True
        )
        if isinstance(error, Full):
            raise click.ClickException("Redis is full. Raise its maxmemory.") from None
        raise
