"""What a game's view does: it draws a board, and turns keys and clicks into moves."""

from abc import ABC, abstractmethod
from typing import ClassVar, Generic, Self, TypeVar

from rich.console import RenderableType

from tripeaks_client.terminal.look import Space
from tripeaks_protocol.base import BaseBoard
from tripeaks_protocol.games import AnyMove

B = TypeVar("B", bound=BaseBoard)
Spot = tuple[int, int]
"""Where a click fell, in the view's own terms."""

RANKS = "A23456789TJQK"
RANK_KEYS = {rank.lower(): rank for rank in RANKS} | {"0": "T", "1": "A"}


class Illegal(Exception):
    """The move can't be made. The text tells the player why."""

    @classmethod
    def no_such(cls, rank: str) -> Self:
        return cls(f"No {rank.replace('T', '10')} is face up.")


class GameView(ABC, Generic[B]):
    """One race's view. It knows only enough of the rules to explain the server's `legal`."""

    keys: ClassVar[tuple[tuple[str, str, str], ...]]
    """For the key bar: what a click there presses, the key's name, and what it does."""

    @abstractmethod
    def press(self, board: B, key: str) -> AnyMove | None: ...

    @abstractmethod
    def click(self, board: B, spot: Spot) -> AnyMove | None: ...

    @abstractmethod
    def advice(self, board: B) -> str:
        """What the player should know while there is no other notice."""

    @abstractmethod
    def standings_space(self, board: B, space: Space) -> Space: ...

    @abstractmethod
    def draw(self, board: B, standings: RenderableType, space: Space) -> RenderableType: ...


def rank_of(card: str) -> int:
    return RANKS.index(card[0])
