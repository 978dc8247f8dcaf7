"""Making the deal for a race."""

import secrets

from tripeaks_protocol.settings import DeckDeal, SeedDeal
from tripeaks_server.domain.deal import Deal
from tripeaks_server.domain.settings import Setup
from tripeaks_server.games.catalog import GAMES
from tripeaks_server.games.shuffle import shuffled


def new_secret() -> str:
    """128 bits: a few face-up cards would give away any seed that can be guessed."""
    return secrets.token_hex(16)


class Dealer:
    async def deal(self, setup: Setup) -> Deal:
        choice, salt = setup.deal, new_secret()
        if isinstance(choice, DeckDeal):
            return Deal(tuple(choice.deck.split()), salt)
        seed = choice.seed if isinstance(choice, SeedDeal) else new_secret()
        return Deal(shuffled(seed, GAMES[setup.settings.game].packs), salt, seed)
