"""The people of a run. They use the asyncio SDK as it comes, and record what they see."""

import asyncio
import contextlib
import time
from random import Random

from loadtest.faults.evidence import (
    Ask,
    Drop,
    Exchange,
    History,
    SeenBoard,
    SeenRace,
    Setback,
    View,
    now_ms,
)
from tripeaks_client import (
    Answered,
    AsyncClient,
    AsyncConnection,
    Closed,
    Connected,
    Ended,
    Event,
    Reconnecting,
    Refused,
    Retrying,
)
from tripeaks_protocol.errors import ErrorCode
from tripeaks_protocol.games import AnyBoard
from tripeaks_protocol.messages import Ack, BoardUpdate, ChatUpdate, Error, RoomUpdate, Snapshot
from tripeaks_protocol.rooms import Room
from tripeaks_protocol.tri_peaks import Draw, Play, TriPeaksBoard

_RESIGN_CHANCE = 0.01
_TWO_DRAWS_CHANCE = 0.3
# Reloading also brings sockets back to a gateway that has been restarted.
_RELOAD_CHANCE = 0.5


def is_between_races(room: Room) -> bool:
    return room.phase in ("lobby", "results")


class Watcher:
    """Notes what a room tells it."""

    connection: AsyncConnection

    def __init__(self, client: AsyncClient, history: History) -> None:
        self.client = client
        self.history = history
        self._answered_at = 0.0

    @property
    def is_at_rest(self) -> bool:
        """Whether this client sees everybody connected, and no race running or due."""
        room = self.connection.room
        present = all(s.connected and (s.strength or not s.ready) for s in room.players)
        return self.connection.connected and is_between_races(room) and present

    async def join(self) -> None:
        enter = self.client.join if self.history.player else self.client.spectate
        self.connection = await enter(self.history.room, on_event=self._hear)

    def note_last_view(self) -> None:
        if self.connection.connected:
            self.history.last_view = View(self.connection.room, self.connection.progress)

    def _hear(self, event: Event) -> None:
        history, now = self.history, now_ms()
        if isinstance(event, Snapshot | Ack | Error | BoardUpdate) and event.board:
            history.boards.append(SeenBoard.of(event.board, now))
        if isinstance(event, Snapshot | RoomUpdate):
            race = event.room.race
            if race and not (history.races and history.races[-1].race == race):
                history.races.append(SeenRace(race, now))
        match event:
            case Snapshot():
                history.chat.update((line.number, line.text) for line in event.chat)
            case ChatUpdate():
                history.chat.add((event.line.number, event.line.text))
            case Ended(error) if not isinstance(error, Closed) or error.close_code:
                history.ending = str(error)
            case Ack() | Error():
                # Noted before the SDK times the exchange. Read afterwards, the clock would take
                # any pause of this process for a later sending.
                self._answered_at = now
            case Answered(command, answer, elapsed_s):
                refusal = answer.code if isinstance(answer, Error) else None
                sent_at = self._answered_at - elapsed_s * 1000
                history.exchanges.append(Exchange(command, refusal, sent_at, self._answered_at))


class Racer(Watcher):
    """Races and rematches."""

    def __init__(self, client: AsyncClient, history: History, think_s: float, seed: str) -> None:
        super().__init__(client, history)
        self.wants_more = True
        self._think_s = think_s
        self._random = Random(seed)
        self._lines_said = 0
        self._is_acting = False
        self._is_connected = False
        self._interrupted = asyncio.Event()
        self._sent_at: float | None = None
        """When the turn under way was sent. None once it has had a setback."""

    @property
    def is_at_rest(self) -> bool:
        return super().is_at_rest and not self._is_acting

    async def play(self) -> None:
        while True:
            await self._think()
            self._is_acting = True
            # A refusal is in the history, for the checker to judge.
            with contextlib.suppress(Refused):
                await self._act()
            self._is_acting, self._sent_at = False, None

    async def _think(self) -> None:
        self._interrupted.clear()
        with contextlib.suppress(TimeoutError):
            async with asyncio.timeout(self._think_s * self._random.uniform(0.5, 1.5)):
                await self._interrupted.wait()

    async def _act(self) -> None:
        room = self.connection.room
        if board := self._board_in_play():
            await self._take_turn(board)
        elif is_between_races(room):
            is_ready = any(seat.ready for seat in room.players if seat.id == self.history.player)
            if self.wants_more and not is_ready:
                await self._rematch()
            elif is_ready and not self.wants_more:
                await self.connection.ready(False)

    async def _take_turn(self, board: AnyBoard) -> None:
        assert isinstance(board, TriPeaksBoard)
        self._sent_at = now_ms() if self._is_connected else None
        if self._random.random() < _RESIGN_CHANCE:
            await self.connection.resign()
        elif plays := [move for move in board.legal if isinstance(move, Play)]:
            await self.connection.move(self._random.choice(plays))
        elif board.stock >= 2 and self._random.random() < _TWO_DRAWS_CHANCE:
            # Two draws in flight test resending hardest: either would be legal a second time.
            await self.connection.moves([Draw(), Draw()])
        else:
            await self.connection.move(Draw())

    async def _rematch(self) -> None:
        if self.connection.room.race and self._random.random() < _RELOAD_CHANCE:
            await self.connection.close()
            await self.join()
        self._lines_said += 1
        await self.connection.say(f"{self.history.name}, line {self._lines_said}")
        await self.connection.ready()

    def _board_in_play(self) -> AnyBoard | None:
        board = self.connection.board
        is_on = self.connection.room.phase == "racing"
        return board if is_on and board and board.status == "playing" else None

    def _hear(self, event: Event) -> None:
        super()._hear(event)
        match event:
            case Connected():
                self._is_connected = True
            case Reconnecting() if self._is_connected:
                self._is_connected, self._sent_at = False, None
                if board := self._board_in_play():
                    self.history.drops.append(Drop(board.race, now_ms()))
                    # Move at once, so that the measured time to resume includes no thinking.
                    self._interrupted.set()
            case Retrying(code=ErrorCode.UNAVAILABLE) if self._sent_at:
                self.history.setbacks.append(Setback(self._sent_at, now_ms()))
                self._sent_at = None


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
        await self._take_a_seat()
        self._has_joined = True

    async def _take_a_seat(self) -> None:
        sent_at = now_ms()
        try:
            self.history.room = (await self.client.create_quick_race()).code
        except Refused as refused:
            self.history.asks.append(Ask(f"no room ({refused.code})", sent_at, now_ms()))
            raise
        self.history.asks.append(Ask(self.history.room, sent_at, now_ms()))
        await self.join()


class Programme:
    """One event after another. The first entrant to find no round left plans the next."""

    def __init__(self, race_s: int) -> None:
        self.race_s = race_s
        self.events: list[str] = []
        self._planning = asyncio.Lock()

    async def next_event(self, client: AsyncClient) -> str:
        """Reading the event has its finished rounds scored, amid the faults."""
        known = self.events[-1:]
        if known and (event := await client.get_event(known[0])).schedule[-1].starts_at > event.now:
            return event.id
        async with self._planning:
            if self.events[-1:] == known:
                times = {"time_limit_s": self.race_s, "break_s": 1, "countdown_s": 1}
                event = await client.create_event(
                    title="Cup", starts_at=round(now_ms()) + 2000, deal={"kind": "random"}, **times
                )
                self.events.append(event.id)
        return self.events[-1]


class Entrant(QuickRacer):
    """Rests as a quick racer does, and so misses some rounds."""

    def __init__(
        self, client: AsyncClient, history: History, programme: Programme, seed: str
    ) -> None:
        super().__init__(client, history, programme.race_s, 0, seed)
        self._programme = programme

    async def _act(self) -> None:
        # If a whole round goes by while the servers are down, its heats send everybody away.
        if self._has_joined and self.history.ending and not self.connection.room.race:
            self._has_joined, self.history.room, self.history.ending = False, "", ""
        await super()._act()

    async def _take_a_seat(self) -> None:
        try:
            event = await self._programme.next_event(self.client)
            self.history.room = (await self.client.create_heat(event)).code
            await self.join()
        except Refused:
            self.history.room = self.history.ending = ""
            raise
