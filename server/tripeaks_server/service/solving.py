"""Searches and bots' games, in a process of low priority: a thread would fight for the GIL."""

import os
import time
from collections.abc import Callable, Mapping, Sequence
from functools import cache, partial
from random import Random
from typing import TypeVar

from anyio import CapacityLimiter, to_process

from tripeaks_protocol.errors import ErrorCode
from tripeaks_protocol.refusal import Refusal
from tripeaks_protocol.settings import Settings, Strength
from tripeaks_server.domain import playback
from tripeaks_server.domain.board import Board
from tripeaks_server.domain.deal import Deal, proven
from tripeaks_server.domain.race import RunLog
from tripeaks_server.games.cards import Deck
from tripeaks_server.games.catalog import GAMES
from tripeaks_server.games.interface import Line, Study
from tripeaks_server.service.chance import new_secret

T = TypeVar("T")

# A third of a gateway's share of a busy core: low, and yet an analysis is never starved.
_NICENESS = 5
MOST_STUDIES_WAITING = 100


class Solving:
    """One job at a time for each of the stock, analyses and bots, so none waits for another."""

    def __init__(self) -> None:
        self._finding = CapacityLimiter(1)
        self._studying = CapacityLimiter(1)
        self._playing = CapacityLimiter(1)

    async def find(self, settings: Settings) -> Deal | None:
        return await _run(partial(_find, settings), self._finding)

    async def play_bots(
        self, settings: Settings, deck: Deck, bots: Mapping[str, Strength], speed: float
    ) -> dict[str, RunLog]:
        return await _run(partial(_play_bots, settings, deck, bots, speed), self._playing)

    async def warm_up(self) -> None:
        await _run(_give_way, self._playing)

    async def study(
        self, settings: Settings, deck: Deck, lines: Sequence[Line]
    ) -> tuple[Study, float]:
        """The solver's study of these lines, and the seconds of CPU that it took."""
        if self._studying.statistics().tasks_waiting >= MOST_STUDIES_WAITING:
            why = "the solver is busy with other races; try again in a moment"
            raise Refusal(ErrorCode.UNAVAILABLE, why, retry_after_s=5)
        return await _run(partial(_study, settings, deck, lines), self._studying)


async def _run(job: Callable[[], T], turns: CapacityLimiter) -> T:
    return await to_process.run_sync(job, cancellable=True, limiter=turns)


def _find(settings: Settings) -> Deal | None:
    _give_way()
    solver = GAMES[settings.game].solver()
    found = solver.find(settings.options, settings.deal.difficulty or "any", new_secret())
    return proven(settings, found, new_secret()) if found else None


def _play_bots(
    settings: Settings, deck: Deck, bots: Mapping[str, Strength], speed: float
) -> dict[str, RunLog]:
    _give_way()
    dealt = Board.dealt(settings, deck)
    return {
        bot: playback.bot_run(dealt, strength, Random(new_secret()), speed)
        for bot, strength in bots.items()
    }


def _study(settings: Settings, deck: Deck, lines: Sequence[Line]) -> tuple[Study, float]:
    _give_way()
    solver, began = GAMES[settings.game].solver(), time.process_time()
    return solver.study(deck, settings.options, lines), time.process_time() - began


@cache
def _give_way() -> None:
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    if hasattr(os, "nice"):
        os.nice(_NICENESS)
