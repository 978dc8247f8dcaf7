"""All that the rest of the server knows of a game."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Protocol, Self

from tripeaks_protocol.games import AnyBoard, AnyMove
from tripeaks_protocol.settings import Scoring
from tripeaks_server.games.cards import Deck


class IllegalMove(Exception):
    """The rules forbid the move. The message says why, and names no face-down card."""


class Position(Protocol):
    """Where the cards lie, hidden ones included. It is immutable, and knows nothing of undo."""

    @property
    def cards_left(self) -> int:
        """Cards still in the layout; none means won."""

    def legal(self) -> Sequence[AnyMove]:
        """Exactly the moves that `after` accepts."""

    def after(self, move: AnyMove) -> Self:
        """The next position, or IllegalMove."""

    def score(self, scoring: Scoring) -> int:
        """Higher is better."""

    def visible(self) -> dict[str, Any]:
        """What the player sees: the game's own fields of its board model."""


@dataclass(frozen=True)
class Game:
    title: str
    packs: int
    scorings: tuple[Scoring, ...]
    time_limit_s: int
    board: type[AnyBoard]
    lay_out: Callable[[Deck, Any], Position]
    """Deals a deck under the game's own options."""
