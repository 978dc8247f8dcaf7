"""`tripeaks backup`"""

import asyncio
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO

import click

from tripeaks_server.cli.data.drafts import replacing
from tripeaks_server.cli.data.stores import Location, reach, shown, store_options
from tripeaks_server.cli.options import HomePath
from tripeaks_server.store.backup.file import BadFile, is_backup, read_pieces
from tripeaks_server.store.backup.keyspace import Keyspace, open_keyspace
from tripeaks_server.store.backup.saving import has_players, is_same_server, save

_RESTLESS = "The data changed too quickly to be caught at one instant"


@click.command("backup")
@click.argument("file", type=HomePath(dir_okay=False, readable=False))
@store_options
@click.option("--best-effort", is_flag=True, help="Keep it even if the data would not hold still.")
def command(file: Path, location: Location, best_effort: bool) -> None:
    """Save all of a server's data to FILE. The server may be running."""
    name = click.format_filename(file)
    if name == "-":
        raise click.UsageError("FILE must be a file; a backup can't go to standard output")
    try:
        if not _may_replace(file):
            raise click.ClickException(
                f"{name} exists, and is not a Tri Peaks backup. Choose another name, or remove it."
            )
        with reach(location) as url, replacing(file.resolve()) as draft:
            if not asyncio.run(_save(url, draft, file, shown(location))):
                _accept_or_refuse_restless(best_effort)
            size = draft.tell()
    except OSError as error:
        raise click.ClickException(f"Cannot write {name}: {error.strerror or error}.") from None
    click.echo(f"Backed up {shown(location)} to {name} ({size:,} bytes).")


async def _save(url: str, draft: BinaryIO, file: Path, place: str) -> bool:
    async with open_keyspace(url) as keyspace:
        is_settled = await save(keyspace, draft)
        await _refuse_the_wrong_data(keyspace, file, place)
        return is_settled


async def _refuse_the_wrong_data(keyspace: Keyspace, file: Path, place: str) -> None:
    """A mistyped folder, or a server that has lost its data, must not cost a good backup."""
    advice = "Pass the --data-dir or the --redis-url that `tripeaks serve` is given"
    if not await has_players(keyspace):
        raise click.ClickException(f"{place} holds no players, so nothing was saved. {advice}.")
    # An earlier backup that is missing, empty or unreadable has nothing to compare.
    with suppress(FileNotFoundError, BadFile), file.open("rb") as earlier:
        if not await is_same_server(keyspace, read_pieces(earlier)):
            raise click.ClickException(
                f"{click.format_filename(file)} is a backup of other data: none of its players is "
                f"in {place}, so nothing was saved. {advice}, or choose another name."
            )


def _accept_or_refuse_restless(best_effort: bool) -> None:
    if not best_effort:
        raise click.ClickException(
            f"{_RESTLESS}, so nothing was saved. Try when it is quieter, or from nearer to Redis, "
            "or pass --best-effort."
        )
    click.echo(f"{_RESTLESS}: races that ended meanwhile may be counted wrongly.", err=True)


def _may_replace(file: Path) -> bool:
    if not file.is_file():
        return not file.exists()
    with file.open("rb") as earlier:
        return not earlier.peek() or is_backup(earlier)
