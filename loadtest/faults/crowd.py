"""Filling rooms with clients, keeping them racing, and bringing them to rest."""

import asyncio
import contextlib
from collections.abc import AsyncIterator

from loadtest.faults.clients import Entrant, Programme, QuickRacer, Racer, Watcher
from loadtest.faults.evidence import History
from loadtest.faults.processes import wait_for
from tripeaks_client import AsyncClient, TripeaksError

# A run takes about 40 turns, so fast rooms end by the cards and the others by the clock.
_TURNS_A_RACE = (60, 15, 8, 8)
_QUICK_START_S = 5


class Crowd:
    def __init__(self, url: str, seed: int, race_s: int) -> None:
        self.racers: list[Racer] = []
        self.everyone: list[Watcher] = []
        self.programme = Programme(race_s)
        self._url = url
        self._seed = seed
        self._race_s = race_s
        self._clients: list[AsyncClient] = []

    async def open_room(self, number: int) -> None:
        """Two or three racers; in some rooms also a bot, a spectator, or a second tab."""
        clients = [self._new_client() for _ in range(2 + (number % 3 == 0))]
        players = [
            await client.sign_up(f"Racer {number}-{seat}") for seat, client in enumerate(clients)
        ]
        room = await clients[0].create_room(
            deal={"kind": "random"},
            countdown_s=1,
            time_limit_s=self._race_s,
            finish_window_s=1,
            lag_credit=number % 2 == 0,
        )
        think_s = self._race_s / _TURNS_A_RACE[number % len(_TURNS_A_RACE)]
        racers = [
            Racer(
                client,
                History(player.name, room.code, player.id, plays=True),
                think_s,
                seed=f"{self._seed} {player.name}",
            )
            for client, player in zip(clients, players, strict=True)
        ]
        present: list[Watcher] = [*racers]
        if number % 5 == 0:
            history = History(f"Spectator {number}", room.code, None, plays=False)
            present.append(Watcher(self._new_client(), history))
        if number % 5 == 1:
            history = History(f"Second tab {number}", room.code, players[0].id, plays=False)
            present.append(Watcher(clients[0], history))
        for watcher in present:
            await watcher.join()
        if number % 10 == 2:
            await racers[0].connection.add_bot("casual")
        self.racers += racers
        self.everyone += present

    async def add_quick_racer(self, number: int) -> None:
        """Every second one comes a race late, and so finds runs to race against."""
        client = self._new_client()
        player = await client.sign_up(f"Stranger {number}")
        history = History(player.name, "", player.id, plays=True)
        late_s = number % 2 * (_QUICK_START_S + self._race_s)
        racer = QuickRacer(client, history, self._race_s, late_s, f"{self._seed} {player.name}")
        self.racers.append(racer)
        self.everyone.append(racer)

    async def add_entrant(self, number: int) -> None:
        client = self._new_client()
        player = await client.sign_up(f"Entrant {number}")
        history = History(player.name, "", player.id, plays=True)
        racer = Entrant(client, history, self.programme, f"{self._seed} {player.name}")
        self.racers.append(racer)
        self.everyone.append(racer)

    @contextlib.asynccontextmanager
    async def racing(self) -> AsyncIterator[None]:
        """Enters once every room has its boards, and exits once the last races have ended."""
        seated = [racer.history for racer in self.racers if racer.history.room]
        playing = [asyncio.create_task(_play(racer)) for racer in self.racers]
        try:
            await wait_for(lambda: all(history.boards for history in seated), "the first races")
            yield
            for racer in self.racers:
                racer.wants_more = False
            await wait_for(lambda: all(w.is_at_rest for w in self.everyone), "the last races")
        finally:
            for watcher in self.everyone:
                watcher.note_last_view()
            for task in playing:
                task.cancel()
            await asyncio.wait(playing)

    async def aclose(self) -> None:
        await asyncio.gather(*(client.close() for client in self._clients))

    def _new_client(self) -> AsyncClient:
        self._clients.append(AsyncClient(self._url))
        return self._clients[-1]


async def _play(racer: Racer) -> None:
    # If the SDK gives up, the racer ends with no view, which the checker reports.
    with contextlib.suppress(TripeaksError):
        await racer.play()
