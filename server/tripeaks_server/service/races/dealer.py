"""Making the deal for a race, and the runs of its bots."""

import asyncio
from collections.abc import Mapping
from contextlib import suppress

from tripeaks_protocol.settings import DeckDeal, SeedDeal, Settings, Strength, WinnableDeal
from tripeaks_server.domain.race.deal import Deal, proven
from tripeaks_server.domain.race.race import RunLog
from tripeaks_server.domain.room.lineup import Lineup, bots_of
from tripeaks_server.domain.room.room import Room
from tripeaks_server.domain.room.settings import Setup
from tripeaks_server.games.catalog import GAMES
from tripeaks_server.games.shuffle import shuffled
from tripeaks_server.service.background import Background
from tripeaks_server.service.races.solving import Asker, Solving
from tripeaks_server.slices import give_way
from tripeaks_server.store import keys
from tripeaks_server.store.keys import new_secret
from tripeaks_server.store.race.stock import shelf_of
from tripeaks_server.store.store import Store

_MOST_SEARCHES_A_FILL = 1000


class Dealer:
    def __init__(
        self, store: Store, solving: Solving, background: Background, bot_speed: float
    ) -> None:
        self._bot_speed = bot_speed
        self._store = store
        self._solving = solving
        self._background = background
        self._filling: set[str] = set()
        self._searched = asyncio.Event()
        self._races_waiting = 0
        self._warming_up: asyncio.Task[None] | None = None

    async def deal(self, setup: Setup) -> Deal:
        choice, settings, salt = setup.deal, setup.settings, new_secret()
        if isinstance(choice, WinnableDeal):
            stocked = await self._store.stock.take(shelf_of(settings))
            self.stock_up(settings)
            return stocked or await self._next_found(settings) or await _build(settings, salt)
        if isinstance(choice, DeckDeal):
            return Deal(tuple(choice.deck.split()), salt)
        seed = choice.seed if isinstance(choice, SeedDeal) else new_secret()
        return Deal(shuffled(seed, GAMES[settings.game].packs), salt, seed)

    async def line_up(self, room: Room, repeat: Deal | None = None) -> Lineup:
        """A new deal, unless one is to be repeated, and the runs of the room's bots on it."""
        deal = repeat or await self.deal(room.setup)
        runs = await self.bots_runs(room, deal, bots_of(room))
        race_id = keys.new_id(keys.partition_of_text(room.code))
        return Lineup(room, race_id, deal, runs, is_repeat=repeat is not None)

    async def bots_runs(
        self, room: Room, deal: Deal, bots: Mapping[str, Strength]
    ) -> dict[str, RunLog]:
        if not bots:
            return {}
        player = room.host or room.seats[0].id
        asker = Asker(await self._store.bans.last_address(player), player)
        settings = room.setup.settings
        return await self._solving.play_bots(settings, deal.deck, bots, self._bot_speed, asker)

    def expect_bots(self) -> None:
        """Starts the process that plays bots, so that their first race need not wait for it."""
        if self._warming_up is None or self._warming_up.done():
            self._warming_up = self._background.start(self._solving.warm_up())

    def stock_up(self, settings: Settings) -> None:
        """Has the shelf for these settings filled in the background."""
        shelf = shelf_of(settings)
        if settings.deal.kind == "winnable" and shelf not in self._filling:
            self._filling.add(shelf)
            self._background.start(self._fill(shelf, settings))

    async def _fill(self, shelf: str, settings: Settings) -> None:
        size = GAMES[settings.game].shelf_size
        try:
            for _ in range(_MOST_SEARCHES_A_FILL):
                if await self._store.stock.is_full(shelf, size):
                    break
                if deal := await self._solving.find(settings):
                    await self._store.stock.add(shelf, deal, size)
                    self._wake_waiting_races()
        finally:
            self._filling.remove(shelf)
            self._wake_waiting_races()

    def _wake_waiting_races(self) -> None:
        self._searched.set()
        self._searched = asyncio.Event()

    async def _next_found(self, settings: Settings) -> Deal | None:
        """The next deal to reach an empty shelf, if the game is patient and it comes in time."""
        game, shelf = GAMES[settings.game], shelf_of(settings)
        is_worth_waiting = game.patience_s and settings.deal.difficulty != "any"
        # In a rush, those at the back would wait in vain.
        if not is_worth_waiting or self._races_waiting >= game.shelf_size:
            return None
        deadline = asyncio.get_running_loop().time() + game.patience_s
        self._races_waiting += 1
        try:
            with suppress(TimeoutError):
                while shelf in self._filling:
                    async with asyncio.timeout_at(deadline):
                        await self._searched.wait()
                    if deal := await self._store.stock.take(shelf):
                        return deal
            return None
        finally:
            self._races_waiting -= 1


async def _build(settings: Settings, salt: str) -> Deal:
    difficulty = settings.deal.difficulty or "any"
    built = GAMES[settings.game].build(settings.options, difficulty, new_secret())
    await give_way()
    return proven(settings, built, salt)
