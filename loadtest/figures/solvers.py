"""Prints the figures of each game's solver: `python -m loadtest.figures.solvers`.

Deals are seeded, so all but the times repeat exactly. Times are mean CPU time.
"""

from collections.abc import Iterable, Iterator, Sequence
from statistics import fmean
from time import process_time
from typing import TypeVar

import click

from tripeaks_protocol.games import GameName
from tripeaks_protocol.settings import Settings
from tripeaks_server.cli.policies.statistics import share_interval
from tripeaks_server.games.catalog import GAMES
from tripeaks_server.games.shuffle import shuffled

T = TypeVar("T")
Row = dict[str, str]

VARIANTS: dict[GameName, dict[str, dict[str, object]]] = {
    "tri_peaks": {
        "plain": {},
        "extra_row": {"extra_row": True},
        "alternate_colors": {"alternate_colors": True},
        "both": {"extra_row": True, "alternate_colors": True},
    },
    "golf": {"plain": {}, "wrap": {"wrap": True}},
    "triple_scorpion": {"plain": {}, "13 piles": {"piles": 13}},
}
_SHUFFLES = {"tri_peaks": 2000, "golf": 800, "triple_scorpion": 40}


def _shuffles(name: GameName, shuffles: int) -> Iterator[Row]:
    game = GAMES[name]
    decks = [shuffled(seed, game.packs) for seed in range(shuffles)]
    for variant, chosen in VARIANTS[name].items():
        options = Settings.model_validate({"game": name, "options": chosen}).options
        studies, time_each = timed(game.study(deck, options) for deck in decks)
        verdicts = [study.winnable for study in studies]
        pars = [study.par for study in studies if study.par]
        won = verdicts.count(True)
        low, high = share_interval(won, shuffles)
        yield {
            "variant": variant,
            "shuffles proven won": f"{won:,} of {shuffles:,} ({won / shuffles:.1%})",
            "95% interval": f"{low:.1%} to {high:.1%}",
            "proven lost": f"{verdicts.count(False):,}",
            "mean par": f"{fmean(pars):.1f}" if pars else "",
            "time to solve": time_each,
        }


def timed(work: Iterable[T]) -> tuple[list[T], str]:
    """All that a lazy iterable gives, and the time that each item took."""
    started = process_time()
    results = list(work)
    return results, f"{(process_time() - started) * 1000 / len(results):,.0f} ms"


def print_table(name: GameName, rows: Iterable[Row]) -> None:
    click.echo(f"\n{GAMES[name].title}\n")
    for number, row in enumerate(rows):
        heading = [] if number else [list(row), ["---"] * len(row)]
        for cells in [*heading, list(row.values())]:
            click.echo(f"| {' | '.join(cells)} |")


@click.command()
@click.argument("games", nargs=-1, type=click.Choice(list(VARIANTS)))
def main(games: Sequence[GameName]) -> None:
    """Measure the solvers of the named games, or of all."""
    for name in games or VARIANTS:
        print_table(name, _shuffles(name, _SHUFFLES[name]))


if __name__ == "__main__":
    main()
