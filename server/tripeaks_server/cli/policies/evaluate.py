"""`tripeaks evaluate`"""

import json
import signal
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import click
from rich.console import Console

from tripeaks_client.passwords import without_password
from tripeaks_client.terminal.session.seed_links import SeedLink
from tripeaks_client.terminal.words import counted, printable
from tripeaks_protocol.games import OPTIONS, GameName
from tripeaks_protocol.text import clean_seed
from tripeaks_server.cli.deals.solve import option_flags, progress_bar, read_flags
from tripeaks_server.cli.options import GAME_NAMES, POLICY_FILE, timeout_option, url_option
from tripeaks_server.cli.policies import report, trial, worker
from tripeaks_server.cli.policies.jobs import Deal
from tripeaks_server.cli.policies.trial import Entrant
from tripeaks_server.cli.signals import handling
from tripeaks_server.games.catalog import GAMES


@click.command("evaluate", params=list(option_flags()))
@click.argument("files", metavar="FILE...", nargs=-1, required=True, type=POLICY_FILE)
@click.option("--game", type=GAME_NAMES, help="By default, tri_peaks.")
@click.option(
    "--deals",
    "count",
    type=click.IntRange(1, 1_000_000),
    help="How many deals. By default 1,000, or 100 in Triple Scorpion, which is slow.",
)
@click.option("--seed", default="practice", show_default=True, help="Deal n has the seed SEED/n.")
@timeout_option
@click.option("--files-only", is_flag=True, help="Leave out our bots and the solver, for speed.")
@url_option(help="The server that links to deals name. Nothing is sent to it.")
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")
def command(
    *,
    files: tuple[Path, ...],
    game: GameName | None,
    count: int | None,
    seed: str,
    timeout_s: float,
    files_only: bool,
    url: str,
    as_json: bool,
    **flags: bool | int | None,
) -> None:
    """Play each FILE and our own bots on the same deals, with no server, and compare them.

    A FILE defines choose(board), which returns one of board.legal, or None to resign. One that
    raises, hangs or moves illegally loses that deal. Exits with 1 if a file can't be loaded.

    This runs the files' code, with all your rights. It is no sandbox.
    """
    chosen = {name: value for name, value in flags.items() if value is not None}
    game = read_flags(game, chosen).game or "tri_peaks"
    options = OPTIONS[game].model_validate(chosen)
    count = count or (100 if game == "triple_scorpion" else 1000)
    try:
        clean_seed(f"{seed}/{count}")
    except ValueError as error:
        raise click.BadParameter(f"with /{count} added, {error}", param_hint="--seed") from None
    deals = [Deal(f"{seed}/{n}", game, chosen) for n in range(1, count + 1)]
    bots = [] if files_only else [Entrant(name, bot=name) for name in GAMES[game].bots]
    entrants = [*_named(files, taken=list(GAMES[game].bots)), *bots]

    worker.prepare()
    with handling(signal.default_int_handler):
        with _progress("Playing", len(entrants) * count) as advance:
            trial.play(entrants, deals, timeout_s, advance)
        for each in entrants:
            if fault := each.error:
                click.echo(fault.described(f"Error: {each.file} can't be loaded: it"), err=True)
        has_played = any(each.file and not each.error for each in entrants)
        # A win proves that a deal can be won, so the solver is asked only about the rest.
        winnable: dict[str, bool | None] = {won: True for each in entrants for won in each.won}
        if has_played and not files_only:
            unproven = [deal for deal in deals if deal.seed not in winnable]
            with _progress("Solving", len(unproven)) as advance:
                winnable |= trial.solve(unproven, advance)

    server = without_password(url if "://" in url else f"http://{url}").rstrip("/")
    found = {"game": game, "options": options.model_dump(), "seed": seed, "deals": count}
    found |= report.summary(
        entrants, deals, winnable, lambda each: str(SeedLink(server, game, each, options))
    )
    if as_json:
        click.echo(json.dumps(found))
    elif has_played:
        console = Console(markup=False, highlight=False, emoji=False)
        title = f"{GAMES[game].title}, {counted(count, 'deal')} from the seed {printable(seed)}"
        for part in [title, *report.as_text(found)]:
            console.print(part, soft_wrap=isinstance(part, str))
    sys.exit(1 if any(each.error for each in entrants) else 0)


def _named(files: Sequence[Path], taken: list[str]) -> Iterator[Entrant]:
    """A file goes by its bare name, or by its path if another has that name."""
    bare_names = taken + [file.stem for file in files]
    for number, file in enumerate(files, start=1):
        name = printable(file.stem if bare_names.count(file.stem) == 1 else str(file))
        taken.append(f"{name} ({number})" if name in taken else name)
        yield Entrant(taken[-1], file)


@contextmanager
def _progress(doing: str, total: int) -> Iterator[Callable[[], None]]:
    with progress_bar() as progress:
        task = progress.add_task(doing, total=total)
        yield lambda: progress.advance(task)
