"""Searches, in a process of low priority: a thread would fight the event loop for the GIL."""

import os
from collections.abc import Callable, Sequence
from functools import cache, partial
from typing import TypeVar

from anyio import CapacityLimiter, to_process

from tripeaks_protocol.settings import Settings
from tripeaks_server.domain.deal import Deal, proven
from tripeaks_server.games.cards import Deck
from tripeaks_server.games.catalog import GAMES
from tripeaks_server.games.interface import Line, Study
from tripeaks_server.service.chance import new_secret

T = TypeVar("T")

# A third of a gateway's share of a busy core: low, and yet an analysis is never starved.
_NICENESS = 5


class Solving:
    """One search at a time for the stock, and one for people, who should not wait behind it."""

    def __init__(self) -> None:
        self._finding = CapacityLimiter(1)
        self._studying = CapacityLimiter(1)

    async def find(self, settings: Settings) -> Deal | None:
        return await _run(partial(_find, settings), self._finding)

    async def study(self, settings: Settings, deck: Deck, lines: Sequence[Line]) -> Study:
        return await _run(partial(_study, settings, deck, lines), self._studying)


async def _run(job: Callable[[], T], turns: CapacityLimiter) -> T:
    return await to_process.run_sync(job, cancellable=True, limiter=turns)


def _find(settings: Settings) -> Deal | None:
    _give_way()
    solver = GAMES[settings.game].solver()
    found = solver.find(settings.options, settings.deal.difficulty or "any", new_secret())
    return proven(settings, found, new_secret()) if found else None


def _study(settings: Settings, deck: Deck, lines: Sequence[Line]) -> Study:
    _give_way()
    return GAMES[settings.game].solver().study(deck, settings.options, lines)


@cache
def _give_way() -> None:
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    if hasattr(os, "nice"):
        os.nice(_NICENESS)
