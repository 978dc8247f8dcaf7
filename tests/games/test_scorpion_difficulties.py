"""Triple Scorpion's difficulties, and how a race comes by such a deal when none is in stock."""

import asyncio
from dataclasses import replace
from itertools import count, islice
from random import Random
from types import SimpleNamespace

import pytest

from tests.support.scorpion import on_the_wire, played
from tripeaks_protocol.settings import SettingsChange
from tripeaks_protocol.triple_scorpion import TripleScorpionOptions
from tripeaks_server.domain.race.deal import Deal
from tripeaks_server.domain.room.settings import Setup, changed
from tripeaks_server.games.catalog import GAMES
from tripeaks_server.games.triple_scorpion import GAME
from tripeaks_server.service.races.dealer import Dealer

FOUND = Deal((), "found")
SETUP = changed(Setup(), SettingsChange(game="triple_scorpion"))


def share_won(options, difficulty, deals):
    """By the bot that rooms get, in other games than those that graded the deals."""
    tries = (GAME.find(options, difficulty, f"secret {number}") for number in count())
    policy, wins = GAME.bots["skilled"].new_policy(options, Random(0)), []
    for deal in islice(filter(None, tries), deals):
        start = GAME.lay_out(deal.deck, options)
        assert played(start, deal.line).cards_left == 0
        for position in [start] * 4:
            while move := policy(on_the_wire(position)):
                position = position.after(move)
            wins.append(position.cards_left == 0)
    return sum(wins) / len(wins)


@pytest.mark.parametrize("piles", [13, 14])
def test_the_bot_wins_most_games_on_easy_deals_and_few_on_hard_ones(piles):
    options = TripleScorpionOptions(piles=piles)
    assert share_won(options, "easy", 4) >= 0.6
    assert share_won(options, "hard", 2) <= 0.25


class Shelf(list):
    async def take(self, shelf):
        return self.pop() if self else None

    async def add(self, shelf, deal, size):
        self.append(deal)

    async def is_full(self, shelf, size):
        return len(self) >= size


@pytest.fixture
async def cold():
    """A dealer with nothing in stock, whose search finds a deal each time that it is let."""
    finds, shelf = asyncio.Semaphore(0), Shelf()

    async def find(settings):
        await finds.acquire()
        return FOUND

    fills = []
    background = SimpleNamespace(start=lambda job: fills.append(asyncio.create_task(job)))
    dealer = Dealer(SimpleNamespace(stock=shelf), SimpleNamespace(find=find), background, 1)
    yield SimpleNamespace(dealer=dealer, finds=finds, shelf=shelf, fills=fills)
    for fill in fills:
        fill.cancel()


async def test_a_first_race_waits_for_a_found_deal_and_few_more_are_stocked(cold):
    for _ in range(24):
        cold.finds.release()
    assert await cold.dealer.deal(SETUP) == FOUND
    await asyncio.gather(*cold.fills)
    assert len(cold.shelf) <= GAME.shelf_size


async def test_a_race_gets_a_built_deal_when_the_search_is_too_slow(cold, monkeypatch):
    monkeypatch.setitem(GAMES, "triple_scorpion", replace(GAME, patience_s=0.01))
    assert (await cold.dealer.deal(SETUP)).line


async def test_in_a_rush_only_the_first_races_wait(cold):
    races = [asyncio.create_task(cold.dealer.deal(SETUP)) for _ in range(GAME.shelf_size + 1)]
    assert (await races.pop()).line
    for _ in races:
        cold.finds.release()
    assert await asyncio.gather(*races) == [FOUND] * GAME.shelf_size
