"""Prints how often our bots win each kind of deal: `python -m loadtest.figures.bots`.

Deals are seeded, so all but the times repeat exactly. Times are mean CPU time.
"""

from collections.abc import Iterator, Sequence
from itertools import count, islice
from statistics import fmean

import click

from loadtest.figures.solvers import Row, print_table, timed
from tripeaks_protocol.games import GameName
from tripeaks_protocol.settings import Settings, Strength
from tripeaks_server.games.catalog import GAMES
from tripeaks_server.offline import Game, deal

# How many shuffles are played, and how many deals of each difficulty, which are slow to find.
_SAMPLES = {"tri_peaks": (1000, 1000), "golf": (1000, 300), "triple_scorpion": (200, 25)}


def _rows(name: GameName, plain: int, deals: int) -> Iterator[Row]:
    game, settings = GAMES[name], Settings.model_validate({"game": name, "options": {}})
    # These are the deals of `tripeaks evaluate`, when it is given no seed.
    shuffles = [deal(f"practice/{n}", name) for n in range(1, plain + 1)]
    row = {"deal": "any shuffle", "deals": f"{plain:,}", "time to find (build)": ""}
    yield row | {bot: f"{_win_rate(bot, shuffles):.1%}" for bot in game.bots}
    for difficulty in game.difficulties:
        if difficulty == "any":
            continue
        tries = (game.find(settings.options, difficulty, str(n)) for n in count())
        found, finding = timed(islice(filter(None, tries), deals))
        built, building = timed(
            game.build(settings.options, difficulty, str(n)) for n in range(deals)
        )
        kinds = [[Game.of_deck(each.deck, settings) for each in kind] for kind in (found, built)]
        row = dict(zip(row, (difficulty, f"{deals:,}", f"{finding} ({building})"), strict=True))
        yield row | {
            bot: "{:.0%} ({:.0%})".format(*(_win_rate(bot, kind) for kind in kinds))
            for bot in game.bots
        }


def _win_rate(bot: Strength, games: Sequence[Game]) -> float:
    return fmean(game.play(game.bot(bot)).board.status == "won" for game in games)


@click.command()
@click.argument("games", nargs=-1, type=click.Choice(list(GAMES)))
@click.option("--deals", type=click.IntRange(1), help="How many deals for each row.")
def main(games: Sequence[GameName], deals: int | None) -> None:
    """Measure the deals and the bots of the named games, or of all."""
    for name in games or GAMES:
        plain, graded = _SAMPLES[name]
        print_table(name, _rows(name, deals or plain, deals or graded))


if __name__ == "__main__":
    main()
