"""Prints the figures of each game's solver and bots: `python -m loadtest.figures.solvers`.

Deals are seeded, so all but the times repeat exactly. Times are mean CPU time.
"""

from collections.abc import Iterable, Iterator, Sequence
from itertools import count, islice
from math import sqrt
from random import Random
from statistics import NormalDist, fmean
from time import process_time
from typing import TypeVar

import click

from tripeaks_protocol.games import GameName
from tripeaks_protocol.settings import Settings
from tripeaks_server.domain.race import views
from tripeaks_server.domain.race.board import Board
from tripeaks_server.games.cards import Deck
from tripeaks_server.games.catalog import GAMES
from tripeaks_server.games.interface import Bot, Policy, Winnable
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
# How many shuffles of each variant are solved, and how many deals of each difficulty are played.
_SAMPLES = {"tri_peaks": (2000, 25), "golf": (800, 25), "triple_scorpion": (40, 12)}
_GAMES_A_DEAL = 5
_Z = NormalDist().inv_cdf(0.975)


def wins(policy: Policy, deck: Deck, settings: Settings) -> bool:
    """Plays a game through the boards that a racer is sent."""
    board = Board.dealt(settings, deck)
    while board.status == "playing" and (move := policy(views.board("", board))):
        board = board.after(move)
    return board.status == "won"


def _shuffles(name: GameName, shuffles: int) -> Iterator[Row]:
    game = GAMES[name]
    decks = [shuffled(seed, game.packs) for seed in range(shuffles)]
    for variant, chosen in VARIANTS[name].items():
        options = Settings.model_validate({"game": name, "options": chosen}).options
        studies, time_each = _timed(game.study(deck, options) for deck in decks)
        verdicts = [study.winnable for study in studies]
        pars = [study.par for study in studies if study.par]
        won = verdicts.count(True)
        low, high = _wilson_interval(won, shuffles)
        yield {
            "variant": variant,
            "shuffles proven won": f"{won:,} of {shuffles:,} ({won / shuffles:.1%})",
            "95% interval": f"{low:.1%} to {high:.1%}",
            "proven lost": f"{verdicts.count(False):,}",
            "mean par": f"{fmean(pars):.1f}" if pars else "",
            "time to solve": time_each,
        }


def _difficulties(name: GameName, deals: int) -> Iterator[Row]:
    game, settings = GAMES[name], Settings.model_validate({"game": name, "options": {}})
    for difficulty in game.difficulties:
        tries = (game.find(settings.options, difficulty, str(n)) for n in count())
        found, finding = _timed(islice(filter(None, tries), deals))
        built, building = _timed(
            game.build(settings.options, difficulty, str(n)) for n in range(deals)
        )
        row = {"difficulty": difficulty, "time to find (build)": f"{finding} ({building})"}
        for strength, bot in game.bots.items():
            on_found, on_built = (_win_rate(bot, each, settings) for each in (found, built))
            row[f"{strength} wins"] = f"{on_found:.0%} ({on_built:.0%})"
        yield row


def _win_rate(bot: Bot, deals: list[Winnable], settings: Settings) -> float:
    chance, games = Random(0), deals * _GAMES_A_DEAL
    return fmean(wins(bot.new_policy(settings.options, chance), g.deck, settings) for g in games)


def _wilson_interval(won: int, tries: int) -> tuple[float, float]:
    """The 95% confidence interval of a share."""
    middle = won + _Z**2 / 2
    spread = _Z * sqrt(won * (tries - won) / tries + _Z**2 / 4)
    return max(middle - spread, 0) / (tries + _Z**2), (middle + spread) / (tries + _Z**2)


def _timed(work: Iterable[T]) -> tuple[list[T], str]:
    """All that a lazy iterable gives, and the time that each item took."""
    started = process_time()
    results = list(work)
    return results, f"{(process_time() - started) * 1000 / len(results):,.0f} ms"


@click.command()
@click.argument("games", nargs=-1, type=click.Choice(list(VARIANTS)))
def main(games: Sequence[GameName]) -> None:
    """Measure the solver, the deals and the bots of the named games, or of all."""
    for name in games or VARIANTS:
        shuffles, deals = _SAMPLES[name]
        for rows in (list(_shuffles(name, shuffles)), list(_difficulties(name, deals))):
            click.echo(f"\n{GAMES[name].title}\n")
            for cells in [rows[0], ["---"] * len(rows[0]), *(row.values() for row in rows)]:
                click.echo(f"| {' | '.join(cells)} |")


if __name__ == "__main__":
    main()
