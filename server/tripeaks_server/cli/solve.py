"""`tripeaks solve`"""

import json
import sys
from collections.abc import Iterator
from typing import BinaryIO

import click
from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress

from tripeaks_protocol.refusal import quoted
from tripeaks_protocol.tri_peaks import Play, TriPeaksOptions
from tripeaks_server.cli.inputs import name_of, read_text
from tripeaks_server.games import tri_peaks
from tripeaks_server.games.cards import Deck
from tripeaks_server.games.decks import DeckError, Passage, check_deck, split_decks
from tripeaks_server.games.interface import Study
from tripeaks_server.games.tri_peaks.rules import layout_of


@click.command("solve")
@click.argument("file", type=click.File("rb"), metavar="FILE|-")
@click.option("--extra-row", is_flag=True, help="Deal a fifth row of 11 cards.")
@click.option("--alternate-colors", is_flag=True, help="Plays must alternate red and black.")
@click.option("--json", "as_json", is_flag=True, help="Print a JSON object for each deck.")
def command(file: BinaryIO, extra_row: bool, alternate_colors: bool, as_json: bool) -> None:
    """Find the shortest win of each Tri Peaks deck in FILE, or in standard input for "-".

    Give one deck a line, or one deck over several lines. Exits with 1 if a deck can't be read;
    one that can't be won is no error.
    """
    options = TriPeaksOptions(extra_row=extra_row, alternate_colors=alternate_colors)
    passages = _read_passages(file)
    solver = tri_peaks.GAME.solver()
    failed = False
    for number, passage in enumerate(_with_progress(passages), start=1):
        try:
            deck = check_deck(passage.words)
        except DeckError as error:
            failed = True
            fault = f"{passage.place}: {error}"
            click.echo(f"Error: {name_of(file)}, {fault}", sys.stderr)
            if as_json:
                click.echo(json.dumps({"error": fault}), sys.stdout)
            continue
        study = solver.study(deck, options, ())
        label = f"Deck {number}: " if len(passages) > 1 else ""
        click.echo(_json(study) if as_json else label + _text(study, deck, options), sys.stdout)
    if failed:
        sys.exit(1)


def _read_passages(file: BinaryIO) -> list[Passage]:
    titles, passages = split_decks(read_text(file))
    if not passages:
        raise click.ClickException(f"{name_of(file)} holds no cards; a deck has 52")
    for title in titles:
        click.echo(f"Took {title.place} for a title: {quoted(' '.join(title.words))}", err=True)
    return passages


def _with_progress(passages: list[Passage]) -> Iterator[Passage]:
    """While the bar shows, it replaces sys.stdout and sys.stderr to keep output above itself."""
    with Progress(
        *Progress.get_default_columns(),
        MofNCompleteColumn(),
        console=Console(stderr=True, soft_wrap=True),
        transient=True,
        redirect_stdout=sys.stdout.isatty(),
        disable=len(passages) == 1 or not sys.stderr.isatty(),
    ) as progress:
        yield from progress.track(passages, description="Solving")


def _json(study: Study) -> str:
    moves = study.line and [move.model_dump() for move in study.line]
    return json.dumps(
        {
            "winnable": study.winnable,
            "par": study.par,
            "moves": moves,
            "most_cards": study.most_cards,
        }
    )


def _text(study: Study, deck: Deck, options: TriPeaksOptions) -> str:
    if study.line is None:
        size = layout_of(options).size
        return f"Not winnable: at most {study.most_cards} of {size} cards can be cleared."
    moves = (deck[move.slot] if isinstance(move, Play) else "draw" for move in study.line)
    return f"Winnable, par {study.par}: {' '.join(moves)}"
