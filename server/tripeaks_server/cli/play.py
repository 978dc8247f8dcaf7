"""`tripeaks play`: the terminal client."""

import asyncio
import contextlib
import os
import re
import signal
import sys
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

import click
import platformdirs
from click.core import ParameterSource

from tripeaks_client.address import is_event_link, link_in
from tripeaks_client.passwords import password_header
from tripeaks_client.terminal.errors import PlayError
from tripeaks_client.terminal.session.connect import PlayOptions, enter, vacate
from tripeaks_client.terminal.session.saved_players import SavedPlayers
from tripeaks_client.terminal.session.seed_links import find_seed_link
from tripeaks_client.terminal.words import printable
from tripeaks_protocol.games import GameName
from tripeaks_protocol.settings import DeckDeal, SeedDeal
from tripeaks_protocol.text import clean_name, clean_seed
from tripeaks_server.cli.deals.puzzles import BadPuzzle, Flags, Puzzle, read_puzzles
from tripeaks_server.cli.deals.sources import FileOrLink, read_source, seed_link_in, web_link_in
from tripeaks_server.cli.options import HomePath, game_option, url_option
from tripeaks_server.cli.signals import handling
from tripeaks_server.games.decks import mostly_cards, split_cards

_FILE_NAME = re.compile(r"\S{1,100}|[^{\[]*(?:[/\\].*|\.[a-z]{3,4})", re.IGNORECASE)


def _read_name(text: str) -> str:
    try:
        return clean_name(text)
    except ValueError as error:
        raise click.BadParameter(f"the name {error}") from None


def _read_seed(text: str) -> SeedDeal:
    if seed_link_in(text):
        raise click.BadParameter("that is a seed's link. Give it without --seed.")
    try:
        clean_seed(text)
    except ValueError as error:
        raise click.BadParameter(str(error)) from None
    return SeedDeal(seed=text)


@click.command("play")
@click.argument("room", metavar="[CODE_OR_LINK]", nargs=-1)
@url_option(help="The server. An invite link names its own.")
@click.option(
    "--name",
    type=_read_name,
    metavar="NAME",
    help="Who to play as. By default, whoever you last were on this server.",
)
@click.option("--quick", is_flag=True, help="Race whoever is there, within seconds.")
@game_option
@click.option("--seed", type=_read_seed, metavar="TEXT", help="Deal this seed in every race.")
@click.option(
    "--deck",
    metavar="CARDS|FILE|-",
    help="Deal these cards in every race. Without --game, their number chooses it.",
)
@click.option(
    "--sign-in",
    is_flag=True,
    help="Ask for a transfer code or a recovery code, and play as its player.",
)
@click.option("--new-player", is_flag=True, help="Replace a player who has been signed out.")
@click.option(
    "--access-code",
    envvar="TRIPEAKS_ACCESS_CODE",
    show_envvar=True,
    help="A private server's. Without it, you are asked when it is needed.",
)
@click.option("--watch", is_flag=True, help="Look on, and take no seat.")
@click.option(
    "--config-dir",
    type=HomePath(file_okay=False),
    default=lambda: platformdirs.user_config_path("tripeaks"),
    envvar="TRIPEAKS_CONFIG_DIR",
    show_envvar=True,
    help="Where your players' tokens are kept. By default, your config folder.",
)
def command(
    *,
    room: tuple[str, ...],
    url: str,
    name: str | None,
    quick: bool,
    game: GameName,
    seed: SeedDeal | None,
    deck: str | None,
    sign_in: bool,
    new_player: bool,
    access_code: str | None,
    watch: bool,
    config_dir: Path,
) -> None:
    """Play in the terminal: join a room by its code or link, open a new one, or race at once.

    An event's link takes you from round to round.
    A seed's link, such as http://HOST/seed/GAME?seed=TEXT, opens a new room on that seed.
    """
    typed = " ".join(room)
    options = PlayOptions(
        url=url,
        room=typed if password_header(typed) else link_in(typed) or typed or None,
        name=name,
        game=game,
        deal=seed,
        quick=quick,
        watch=watch,
        new_player=new_player,
        ask_code=_ask_code if sign_in else None,
        access_code=access_code or ask_access_code,
    )
    try:
        _check_flags(options)
        if deck is not None:
            puzzle = _read_deck(deck, Flags(game, f"--game {game}") if _given("game") else Flags())
            deal = DeckDeal(deck=" ".join(puzzle.deck))
            options = replace(options, game=puzzle.game, variant=puzzle.options, deal=deal)
        _require_terminal(was_input_read=deck == "-")
        asyncio.run(_play(options, SavedPlayers(config_dir)))
    except PlayError as error:
        raise click.ClickException(str(error)) from None


def _given(option: str) -> bool:
    return click.get_current_context().get_parameter_source(option) != ParameterSource.DEFAULT


def _check_flags(options: PlayOptions) -> None:
    seed_link = find_seed_link(options.room or "")
    if re.search(r"/(c|daily)/[^/]+/?$", options.room or "") and not seed_link:
        raise click.UsageError("That is a challenge's link. Open it in a browser.")
    if re.search(r"/(replay|v1/races)/[^/]+/?$", options.room or "") and not seed_link:
        raise click.UsageError(
            "That is a replay's link. Open it in a browser, or race its deal with --deck LINK."
        )
    if options.quick and (options.room or options.watch or _given("seed") or _given("deck")):
        raise click.UsageError(
            "--quick finds its own room and deal. Leave out any code, --watch, --seed and --deck."
        )
    if options.watch and (seed_link or not options.room or is_event_link(options.room)):
        raise click.UsageError("--watch needs the code or link of a room.")
    if options.ask_code and (options.name or options.new_player or options.watch):
        raise click.UsageError(
            "With --sign-in, the code says who you are. Leave out --name, --new-player and --watch."
        )
    if _given("seed") and _given("deck"):
        raise click.UsageError("Give --seed or --deck, not both.")
    for option in filter(_given, ("game", "seed", "deck")):
        if seed_link:
            raise click.UsageError(f"The link names its own game and seed. Leave out --{option}.")
        if options.room:
            raise click.UsageError(f"--{option} is for a new room. Leave it out to join one.")


def _read_deck(typed: str, flags: Flags) -> Puzzle:
    looks_like_a_file = _FILE_NAME.fullmatch(typed) and not mostly_cards(split_cards(typed))
    name, text = "--deck", typed
    # Unlike pathlib, os.path does not raise if a typed deck is too long for a file's name.
    if web_link_in(typed) or looks_like_a_file or os.path.exists(typed):  # noqa: PTH110
        source = FileOrLink("If that is a seed, use --seed.")
        name, text = read_source(source.convert(typed, None, click.get_current_context()))
    puzzles = read_puzzles(text, flags, say=partial(click.echo, err=True))
    for puzzle in puzzles:
        if isinstance(puzzle, BadPuzzle):
            raise click.ClickException(f"{name}, {puzzle.fault}")
    match puzzles:
        case [Puzzle() as only]:
            return only
        case []:
            raise click.ClickException(f"{name} holds no cards")
    raise click.ClickException(f"{name} holds {len(puzzles)} decks, and a room takes one")


def _require_terminal(*, was_input_read: bool) -> None:
    if was_input_read and sys.stdout.isatty() and not sys.stdin.isatty():
        # The deck has used up the pipe, so the keys must come from the terminal itself.
        with contextlib.suppress(OSError), Path("/dev/tty").open("rb") as tty:
            os.dup2(tty.fileno(), sys.stdin.fileno())
    if not (sys.stdin.isatty() and sys.stdout.isatty()):
        raise click.ClickException(
            "Playing needs a terminal, but the input or the output is not one.\n"
            "Run it with no pipe or redirection; over ssh or in Docker, add -t."
        )


async def _play(options: PlayOptions, players: SavedPlayers) -> None:
    # Textual is slow to import, and `tripeaks bot` loads this module too.
    from tripeaks_client.terminal.app import PlayApp

    async with enter(options, players, _ask_name, click.echo) as session:
        app = PlayApp(session)
        error = await app.run_async()
        if parting_words := app.parting_words():
            click.echo(parting_words, err=True)
        if error:
            raise error
        room = session.seat.room
        if room.quick and not (room.race or options.watch):
            # Or the race would start with nobody at the board, and be rated as a loss.
            await vacate(session.seat)
    if app.return_code:
        sys.exit(app.return_code)
    has_more_to_play = not room.quick or room.phase == "countdown" or bool(app.ui.live_board)
    if session.event:
        has_more_to_play = not session.event.over
    if has_more_to_play and not (options.watch or app.ui.has_left):
        click.echo(f"Your seat is kept. To go back, run: tripeaks play {printable(session.link)}")


def _ask_name() -> str:
    return _ask("Your name", _read_name)


def _ask_code(server: str) -> str:
    # Asked for, and not echoed, so that it stays out of the shell's history and the scrollback.
    question = f"Transfer or recovery code for {printable(server)} (it will not show)"
    return _ask(question, str.strip, is_secret=True)


def ask_access_code(server: str) -> str:
    if not sys.stdin.isatty():
        raise click.ClickException(f"{printable(server)} is private: pass --access-code")
    question = f"Access code for {printable(server)} (it will not show)"
    return _ask(question, str.strip, is_secret=True)


def _ask(question: str, read: Callable[[str], str], *, is_secret: bool = False) -> str:
    # asyncio's own handler would put off a Ctrl+C until the prompt had been answered.
    with handling(signal.default_int_handler, ["SIGINT"]):
        answer: str = click.prompt(question, value_proc=read, hide_input=is_secret)
    return answer
