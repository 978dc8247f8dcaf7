"""`tripeaks play`: the terminal client."""

import asyncio
import signal
import sys
from pathlib import Path

import click
import platformdirs
from click.core import ParameterSource

from tripeaks_client.terminal.door import Wish, enter
from tripeaks_client.terminal.players import Players
from tripeaks_client.terminal.trouble import Trouble
from tripeaks_client.terminal.words import printable
from tripeaks_protocol.games import GameName
from tripeaks_protocol.text import clean_name
from tripeaks_server.cli.inputs import game_option


def _read_name(text: str) -> str:
    try:
        return clean_name(text)
    except ValueError as error:
        raise click.BadParameter(f"the name {error}") from None


@click.command("play")
@click.argument("room", metavar="[CODE_OR_LINK]", nargs=-1)
@click.option(
    "--url",
    default="http://127.0.0.1:8000",
    envvar="TRIPEAKS_URL",
    show_default=True,
    show_envvar=True,
    help="The server. An invite link names its own.",
)
@click.option(
    "--name",
    type=_read_name,
    metavar="NAME",
    help="Who to play as. By default, whoever you last were on this server.",
)
@game_option
@click.option("--watch", is_flag=True, help="Look on, and take no seat.")
@click.option(
    "--config-dir",
    type=click.Path(file_okay=False, path_type=Path),
    default=lambda: platformdirs.user_config_path("tripeaks"),
    envvar="TRIPEAKS_CONFIG_DIR",
    show_envvar=True,
    help="Where your players' tokens are kept. By default, your config folder.",
)
def command(
    room: tuple[str, ...], url: str, name: str | None, game: GameName, watch: bool, config_dir: Path
) -> None:
    """Play in the terminal: join a room by its code or link, or open a new one."""
    if watch and not room:
        raise click.UsageError("--watch needs the code or link of a room.")
    if room and click.get_current_context().get_parameter_source("game") != ParameterSource.DEFAULT:
        raise click.UsageError("--game is for a new room. Leave it out to join one.")
    if not (sys.stdin.isatty() and sys.stdout.isatty()):
        raise click.ClickException(
            "Playing needs a terminal, but the input or the output is not one.\n"
            "Run it with no pipe or redirection; over ssh or in Docker, add -t."
        )
    wish = Wish(url=url, room=" ".join(room) or None, name=name, game=game, watch=watch)
    try:
        asyncio.run(_play(wish, Players(config_dir.expanduser())))
    except Trouble as trouble:
        raise click.ClickException(str(trouble)) from None


async def _play(wish: Wish, players: Players) -> None:
    # Textual is slow to import, and `tripeaks --help` loads this module.
    from tripeaks_client.terminal.app import PlayApp

    async with enter(wish, players, _ask_name) as visit:
        app = PlayApp(visit)
        if trouble := await app.run_async():
            raise trouble
    if app.return_code:
        sys.exit(app.return_code)
    if not (wish.watch or app.desk.has_left):
        click.echo(f"Your seat is kept. To go back, run: tripeaks play {printable(visit.link)}")


def _ask_name() -> str:
    # asyncio's own handler would put off a Ctrl+C until the prompt had been answered.
    handler = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        name: str = click.prompt("Your name", value_proc=_read_name)
    finally:
        signal.signal(signal.SIGINT, handler)
    return name
