"""`tripeaks solve`"""

import json
import sys
from collections.abc import Iterator
from functools import partial
from typing import BinaryIO

import click
from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress

from tripeaks_protocol.games import OPTIONS, GameName
from tripeaks_server.cli.deals.puzzles import BadPuzzle, Flags, Puzzle, read_puzzles, what_flags_ask
from tripeaks_server.cli.deals.sources import FileOrLink, read_source
from tripeaks_server.cli.options import GAME_NAMES
from tripeaks_server.games.catalog import GAMES
from tripeaks_server.games.interface import Line, Position, Study

_IF_A_SEED = "If that is a seed, run: tripeaks deal SEED | tripeaks solve -"


def option_flags() -> Iterator[click.Option]:
    """A flag for each option of each game, made from the game's model of its options."""
    for game, model in OPTIONS.items():
        for name, field in model.model_json_schema()["properties"].items():
            flag, words = name.replace("_", "-"), f"{GAMES[game].title}: {field['description']}"
            if field["type"] == "boolean":
                yield click.Option([f"--{flag}/--no-{flag}"], default=None, help=words)
            else:
                allowed = click.IntRange(field.get("minimum"), field.get("maximum"))
                yield click.Option([f"--{flag}"], type=allowed, help=words)


@click.command("solve", params=list(option_flags()))
@click.argument("source", type=FileOrLink(_IF_A_SEED), metavar="FILE|LINK|-")
@click.option("--game", type=GAME_NAMES, help="By default, the first with a deck of that size.")
@click.option("--json", "as_json", is_flag=True, help="Print a JSON object for each deck.")
def command(
    source: BinaryIO | str, game: GameName | None, as_json: bool, **options: bool | int | None
) -> None:
    """Solve each deck in FILE, at a replay's LINK, or in standard input for "-".

    Give one deck a line, one deck over several lines, or JSON: that of `tripeaks deal`, a replay
    or a player's export. A race is solved under its own options, unless flags change them.

    A win that comes with "par" is a shortest one. A game whose search is bounded may answer
    "Unknown". Exits with 1 if a deck can't be read; one that can't be won is no error.
    """
    flags = read_flags(game, {name: value for name, value in options.items() if value is not None})
    name, text = read_source(source)
    puzzles = read_puzzles(text, flags, say=partial(click.echo, err=True))
    if not puzzles:
        raise click.ClickException(f"{name} holds no cards")
    for number, puzzle in enumerate(_with_progress(puzzles), start=1):
        if isinstance(puzzle, BadPuzzle):
            click.echo(f"Error: {name}, {puzzle.fault}", sys.stderr)
            if as_json:
                click.echo(json.dumps({"error": puzzle.fault}), sys.stdout)
            continue
        study = GAMES[puzzle.game].study(puzzle.deck, puzzle.options)
        if as_json:
            click.echo(_as_json(puzzle, study), sys.stdout)
        else:
            label = f"Deck {number}: " if len(puzzles) > 1 else ""
            label = f"Race {puzzle.race}: " if puzzle.race else label
            click.echo(label + _as_text(puzzle, study), sys.stdout)
    if any(isinstance(puzzle, BadPuzzle) for puzzle in puzzles):
        sys.exit(1)


def read_flags(game: GameName | None, options: dict[str, bool | int]) -> Flags:
    """Reads the flags. An option that only one game has chooses that game, as --game does."""
    choices = [Flags(game, f"--game {game}", options)] if game else []
    for name, model in OPTIONS.items():
        for option in filter(options.__contains__, model.model_fields):
            prefix = "--no-" if options[option] is False else "--"
            choices.append(Flags(name, prefix + option.replace("_", "-"), options))
    for other in choices[1:]:
        if other.game != choices[0].game:
            raise click.UsageError(f"{what_flags_ask(choices[0])}, but {what_flags_ask(other)}.")
    return choices[0] if choices else Flags()


def _as_json(puzzle: Puzzle, study: Study) -> str:
    moves = study.line and [move.model_dump() for move in study.line]
    return json.dumps(
        {
            "winnable": study.winnable,
            "par": study.par,
            "moves": moves,
            "most_cards": study.most_cards,
            "game": puzzle.game,
            "options": puzzle.options.model_dump(),
            "race": puzzle.race,
        }
    )


def _as_text(puzzle: Puzzle, study: Study) -> str:
    game = GAMES[puzzle.game]
    dealt = game.lay_out(puzzle.deck, puzzle.options)
    if game.solver is None:
        return f"Unknown: {game.title} has no solver."
    if study.winnable is None:
        return "Unknown: the search reached its bound with no win, and no proof that there is none."
    if study.line is not None:
        moves = " ".join(_described(dealt, study.line))
        if study.par is None:
            return f"Winnable in {len(study.line)} moves, perhaps fewer: {moves}"
        return f"Winnable, par {study.par}: {moves}"
    if study.most_cards is not None:
        size = dealt.cards_left
        return f"Not winnable: at most {study.most_cards} of {size} cards can be cleared."
    return "Not winnable: every position that can be reached was tried."


def _described(position: Position, line: Line) -> Iterator[str]:
    for move in line:
        yield position.describe(move)
        position = position.after(move)


def _with_progress(puzzles: list[Puzzle | BadPuzzle]) -> Iterator[Puzzle | BadPuzzle]:
    with progress_bar(is_wanted=len(puzzles) > 1) as progress:
        yield from progress.track(puzzles, description="Solving")


def progress_bar(*, is_wanted: bool = True) -> Progress:
    """While the bar shows, it replaces sys.stdout and sys.stderr to keep output above itself."""
    return Progress(
        *Progress.get_default_columns(),
        MofNCompleteColumn(),
        console=Console(stderr=True, soft_wrap=True),
        transient=True,
        redirect_stdout=sys.stdout.isatty(),
        disable=not (is_wanted and sys.stderr.isatty()),
    )
