"""Making the deal for a race, and the runs of its bots. Neither waits for a search."""

import asyncio
from random import Random

from tripeaks_protocol.settings import DeckDeal, SeedDeal, Settings, Strength, WinnableDeal
from tripeaks_server.domain import playback
from tripeaks_server.domain.board import Board
from tripeaks_server.domain.deal import Deal, proven
from tripeaks_server.domain.race import Run
from tripeaks_server.domain.settings import Setup
from tripeaks_server.games.catalog import GAMES
from tripeaks_server.games.shuffle import shuffled
from tripeaks_server.service.background import Background
from tripeaks_server.service.chance import new_secret
from tripeaks_server.service.solving import Solving
from tripeaks_server.store.stock import shelf_of
from tripeaks_server.store.store import Store


class Dealer:
    def __init__(
        self, store: Store, solving: Solving, background: Background, bot_speed: float
    ) -> None:
        self.bot_speed = bot_speed
        self._store = store
        self._solving = solving
        self._background = background
        self._filling: set[str] = set()

    async def deal(self, setup: Setup) -> Deal:
        choice, settings, salt = setup.deal, setup.settings, new_secret()
        if isinstance(choice, WinnableDeal):
            stocked = await self._store.stock.take(shelf_of(settings))
            self.stock_up(settings)
            return stocked or _build(settings, salt)
        if isinstance(choice, DeckDeal):
            return Deal(tuple(choice.deck.split()), salt)
        seed = choice.seed if isinstance(choice, SeedDeal) else new_secret()
        return Deal(shuffled(seed, GAMES[settings.game].packs), salt, seed)

    def stock_up(self, settings: Settings) -> None:
        """Has the shelf for these settings filled in the background."""
        shelf = shelf_of(settings)
        if settings.deal.kind == "winnable" and shelf not in self._filling:
            self._filling.add(shelf)
            self._background.start(self._fill(shelf, settings))

    async def _fill(self, shelf: str, settings: Settings) -> None:
        try:
            while not await self._store.stock.is_full(shelf):
                if deal := await self._solving.find(settings):
                    await self._store.stock.add(shelf, deal)
        finally:
            self._filling.remove(shelf)


def _build(settings: Settings, salt: str) -> Deal:
    difficulty = settings.deal.difficulty or "any"
    built = GAMES[settings.game].build(settings.options, difficulty, new_secret())
    return proven(settings, built, salt)


async def bot_run(dealt: Board, strength: Strength, speed: float) -> Run:
    run = Run()
    for run in playback.bot_runs(dealt, strength, Random(new_secret()), speed):  # noqa: B007
        # Other rooms go on between a bot's moves.
        await asyncio.sleep(0)
    return run
