"""Sorts one process's users into rooms. A room never spans workers, so it has one clock."""

import threading
from collections import deque
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field

from tripeaks_client import Refused
from tripeaks_client.wire import checked, plain
from tripeaks_loadtest.witnessed import Witnessed
from tripeaks_protocol.games import GameName
from tripeaks_protocol.refusal import Refusal
from tripeaks_protocol.settings import SettingsChange
from tripeaks_server.domain.room.settings import Setup, changed

# A viewer may still be checking one race when the next has begun.
_RACES_KEPT = 4


@dataclass
class Party:
    """The users of one room."""

    game: GameName | None = None
    code: str | None = None
    """Both are for a room that the party makes itself."""
    has_strangers: bool = False
    """Others may race there too: the server's bots, or the users of another process."""
    creating: threading.Lock = field(default_factory=threading.Lock)
    _witnessed: dict[str, Witnessed] = field(default_factory=dict)

    def witnessed(self, race: str) -> Witnessed:
        if race not in self._witnessed:
            self._witnessed[race] = Witnessed(self.has_strangers)
            if len(self._witnessed) > _RACES_KEPT:
                del self._witnessed[next(iter(self._witnessed))]
        return self._witnessed[race]


@dataclass(frozen=True)
class Place:
    party: Party
    races: bool


def games_with(
    settings: Mapping[str, object], games: Mapping[GameName, float]
) -> Mapping[GameName, float]:
    """The games that can have these settings. If none can, all of them: the refusals say why."""
    fitting = {}
    for game, weight in games.items():
        with suppress(Refusal, Refused):
            changed(Setup(), checked(SettingsChange, **plain({"game": game, **settings})))
            fitting[game] = weight
    return fitting if any(fitting.values()) else games


class Parties:
    """Fills one room after another: its racers first, then its spectators."""

    def __init__(self, racers: int, spectators: int, games: Mapping[GameName, float]) -> None:
        self.racers = racers
        self._roles = [True] * racers + [False] * spectators
        self._games = games
        self._turns_owed = dict.fromkeys(games, 0.0)
        self._free: deque[Place] = deque()

    def take_place(self) -> Place:
        if not self._free:
            party = Party(self._next_game())
            self._free.extend(Place(party, races) for races in self._roles)
        return self._free.popleft()

    def give_back(self, place: Place) -> None:
        self._free.appendleft(place)

    def _next_game(self) -> GameName:
        # Spread the games evenly and not by chance, so that small runs have the mix too.
        for game, weight in self._games.items():
            self._turns_owed[game] += weight / sum(self._games.values())
        game = max(self._games, key=self._turns_owed.__getitem__)
        self._turns_owed[game] -= 1
        return game
