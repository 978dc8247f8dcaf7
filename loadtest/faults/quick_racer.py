"""A person who plays one quick race after another."""

import time

from loadtest.faults.clients import Racer
from loadtest.faults.evidence import Ask, History, now_ms
from tripeaks_client import AsyncClient, Refused

# Slow enough that no run is too fast to be rated and kept.
_THINK_S = 0.4
_WAITS_FOR_RESULTS_CHANCE = 0.7


class QuickRacer(Racer):
    """Resigns within `race_s`, since nobody can shorten a quick race's time limit."""

    def __init__(
        self, client: AsyncClient, history: History, race_s: float, late_s: float, seed: str
    ) -> None:
        super().__init__(client, history, _THINK_S, seed)
        self._race_s = race_s
        self._asks_at: float | None = time.monotonic() + late_s
        self._has_joined = False
        self._resigns_at: float | None = None
        self._waits_for_results = True

    @property
    def is_at_rest(self) -> bool:
        if self._is_acting or not self._has_joined:
            return not self._is_acting
        return self.connection.connected and self.connection.room.phase == "results"

    def note_last_view(self) -> None:
        if self._has_joined:
            super().note_last_view()

    async def _act(self) -> None:
        now = time.monotonic()
        if self._has_joined and (board := self._board_in_play()):
            self._resigns_at = self._resigns_at or now + self._random.uniform(0.5, 1) * self._race_s
            if self.wants_more and now < self._resigns_at:
                await self._take_turn(board)
            else:
                await self.connection.resign()
        elif self.wants_more and self._is_free():
            # Without a rest, the same four would meet every time, and leave no place for a ghost.
            self._asks_at = self._asks_at or now + self._random.random() * self._race_s
            if now >= self._asks_at:
                await self._ask()

    def _is_free(self) -> bool:
        if not self._has_joined or self.connection.room.phase == "results":
            return True
        return self.connection.board is not None and not self._waits_for_results

    async def _ask(self) -> None:
        if self._has_joined:
            self._has_joined = self._is_connected = False
            await self.connection.close()
        self._asks_at = self._resigns_at = None
        self._waits_for_results = self._random.random() < _WAITS_FOR_RESULTS_CHANCE
        sent_at = now_ms()
        try:
            self.history.room = (await self.client.create_quick_race()).code
        except Refused as refused:
            self.history.asks.append(Ask(f"no room ({refused.code})", sent_at, now_ms()))
            raise
        self.history.asks.append(Ask(self.history.room, sent_at, now_ms()))
        await self.join()
        self._has_joined = True
