"""All that the rest of the server knows of a game."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from random import Random
from typing import Any, Literal, Protocol, Self

from tripeaks_protocol.games import AnyBoard, AnyMove
from tripeaks_protocol.settings import Difficulty, Scoring, Strength
from tripeaks_server.games.cards import Card, Deck

ScoreRule = Scoring | Literal["streak with free draws"]


class IllegalMove(Exception):
    """The rules forbid the move. The message says why, and names no face-down card."""


class Position(Protocol):
    """Where the cards lie, hidden ones included. It is immutable, and knows nothing of undo."""

    @property
    def cards_left(self) -> int:
        """Cards still in the layout; none means won."""

    @property
    def hidden(self) -> int:
        """The cards that the player can't see, as a mask with a bit for each place in the deck."""

    def depends_on(self, move: AnyMove, cards: int) -> bool:
        """Whether a legal move could not be chosen without seeing these cards, just shown."""

    def legal(self) -> Sequence[AnyMove]:
        """Exactly the moves that `after` accepts."""

    def has_move(self) -> bool:
        """Whether any move is legal."""

    def after(self, move: AnyMove) -> Self:
        """The next position, or IllegalMove."""

    def score(self, rule: ScoreRule) -> int:
        """Higher is better."""

    def visible(self) -> dict[str, Any]:
        """What the player sees: the game's own fields of its board model."""

    def visible_json(self) -> str:
        """The same as JSON, without the braces. Every move needs it, so it may be worth tuning."""

    def legal_json(self) -> str:
        """`legal` as JSON, without the brackets. Every move needs this too."""


Line = tuple[AnyMove, ...]
"""Moves from the start of a game, with no undo among them."""


@dataclass(frozen=True, slots=True)
class Winnable:
    deck: Deck
    line: Line
    """Moves that win the deck."""
    seed: str | None = None
    """The seed that shuffles to the deck, unless it was built."""


@dataclass(frozen=True, slots=True)
class Slip:
    """The move of a line after which its deal could no longer be won."""

    index: int
    better: AnyMove
    """A move in its place that would have kept the win alive."""
    card: Card | None
    """The card that `better` moves, if the player could see it."""


@dataclass(frozen=True, slots=True)
class Study:
    """What a solver that sees every card knows of a deal. None means that it can't tell."""

    winnable: bool | None
    line: Line | None = None
    par: int | None = None
    most_cards: int | None = None
    slips: tuple[Slip | None, ...] = ()
    """One for each line that was asked about, or none at all."""


class Solver(Protocol):
    """A game's solver module. All its chance comes from `secret`, which is 128 random bits."""

    def find(self, options: Any, difficulty: Difficulty, secret: str) -> Winnable | None:
        """One try, of about a second at most, at a deal that is measured to be in the band."""

    def study(self, deck: Deck, options: Any, lines: Sequence[Line]) -> Study:
        """Studies a deal and the lines played on it, in about a second at most."""


Policy = Callable[[Any], AnyMove | None]
"""Plays one game. It gets each board as its wire model, and gives a move, or None to resign."""


@dataclass(frozen=True)
class Bot:
    new_policy: Callable[[Any, Random], Policy]
    """Makes a policy from the game's options. Keep a move to a millisecond or so."""
    move_ms: int
    """How long the bot thinks about a move, on average."""


@dataclass(frozen=True)
class Game:
    title: str
    packs: int
    scorings: tuple[Scoring, ...]
    time_limit_s: int
    board: type[AnyBoard]
    lay_out: Callable[[Deck, Any], Position]
    """Deals a deck under the game's own options."""
    difficulties: tuple[Difficulty, ...]
    """The difficulties on offer. The first is the default."""
    build: Callable[[Any, Difficulty, str], Winnable]
    """Makes a deal from a secret with no search, in milliseconds. It only aims at the band."""
    solver: Callable[[], Solver]
    """Imports the solver, which only the solving process should pay for."""
    bots: Mapping[Strength, Bot]
    """The bots, weakest first. The strongest also gives hints."""
