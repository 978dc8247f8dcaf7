"""`tripeaks deal`"""

import json

import click

from tripeaks_protocol.games import GameName
from tripeaks_server.cli.options import game_option
from tripeaks_server.games.catalog import GAMES
from tripeaks_server.games.shuffle import shuffled


# Unknown options pass as the seed, so that a negative number is one.
@click.command("deal", context_settings={"ignore_unknown_options": True})
@click.argument("seed")
@game_option
@click.option("--json", "as_json", is_flag=True, help="Print a JSON object.")
def command(seed: str, game: GameName, as_json: bool) -> None:
    """Print the deck that SEED shuffles to, in dealing order. SEED may be a seed's link."""
    if not seed.isalnum():
        from tripeaks_server.cli.deals.sources import seed_link_in  # The client is slow to import.

        if link := seed_link_in(seed):
            seed, game = link.seed, link.game
    try:
        deck = shuffled(seed, GAMES[game].packs)
    except ValueError as error:
        raise click.BadParameter(str(error), param_hint="SEED") from None
    click.echo(
        json.dumps({"seed": seed, "game": game, "deck": deck}) if as_json else " ".join(deck)
    )
