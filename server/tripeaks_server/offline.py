"""The games with no server, for programs that search or train. It is public: see docs/bots.md."""

import hashlib
import reprlib
from collections.abc import Callable
from dataclasses import dataclass, field
from random import Random
from typing import Any

from tripeaks_protocol.games import OPTIONS, AnyBoard, AnyMove, GameName
from tripeaks_protocol.settings import Settings, Strength
from tripeaks_server.domain.race import views
from tripeaks_server.domain.race.board import Board
from tripeaks_server.games.cards import Deck
from tripeaks_server.games.catalog import GAMES
from tripeaks_server.games.interface import IllegalMove, Policy, Study
from tripeaks_server.games.shuffle import shuffled

__all__ = ["Game", "IllegalMove", "deal"]


@dataclass(slots=True)
class Game:
    """One moment of a game, face-down cards included. No method changes it."""

    _state: Board = field(repr=False)
    _deck: Deck = field(repr=False)
    _race: str

    @classmethod
    def of_deck(cls, deck: Deck, settings: Settings) -> "Game":
        # Policies tell one game from the next by `board.race`, which must not give the cards away.
        race = hashlib.blake2s("".join(deck).encode(), digest_size=8).hexdigest()
        return cls(Board.dealt(settings, deck), deck, race)

    @property
    def board(self) -> AnyBoard:
        """What a client is sent. Each is read from JSON, so it shares nothing with the game."""
        return self._reader()(views.board_json(self._race, self._state))

    def after(self, move: AnyMove | None) -> "Game":
        """The game after one of `board.legal`, or after None, which resigns."""
        return Game(_after(self._state, move), self._deck, self._race)

    def play(self, choose: Policy) -> "Game":
        """The game once `choose` has played it to its end."""
        state, read = self._state, self._reader()
        while state.status == "playing":
            state = _after(state, choose(read(views.board_json(self._race, state))))
        return Game(state, self._deck, self._race)

    def bot(self, name: Strength, chance: Random | None = None) -> Policy:
        """The `choose` of one of the server's bots, good for this one game."""
        settings = self._state.settings
        bots = GAMES[settings.game].bots
        if name not in bots:
            raise ValueError(f"{settings.game} has no bot {name!r}, only {', '.join(bots)}")
        return bots[name].new_policy(settings.options, chance or Random(self._race))

    def solve(self) -> Study:
        """What a solver that sees every card makes of the deal, from its first move."""
        settings = self._state.settings
        return GAMES[settings.game].study(self._deck, settings.options)

    def _reader(self) -> Callable[[str], AnyBoard]:
        return GAMES[self._state.settings.game].board.__pydantic_validator__.validate_json


def deal(seed: str | int, game: GameName = "tri_peaks", **options: Any) -> Game:
    """The game that a room deals for this seed. `options` are the game's own, such as `wrap`."""
    if game not in GAMES:
        raise ValueError(f"there is no game {game!r}, only {', '.join(GAMES)}")
    settings = Settings(game=game, options=OPTIONS[game].model_validate(options, extra="forbid"))
    return Game.of_deck(shuffled(seed, GAMES[game].packs), settings)


def not_a_legal_move(move: object) -> str:
    shown = repr(move) if isinstance(move, AnyMove) else reprlib.repr(move)
    return f"{shown} is not one of board.legal"


def _after(state: Board, move: AnyMove | None) -> Board:
    if move is None:
        return state.resigned() if state.status == "playing" else state
    try:
        return state.after(move)
    except (IllegalMove, AttributeError, TypeError) as error:
        # The last two come of something that is no move at all.
        why = f": {error}" if isinstance(error, IllegalMove) else ""
        raise IllegalMove(not_a_legal_move(move) + why) from None
