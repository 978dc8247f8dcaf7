"""The moves and scores of Tri Peaks."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any, Final, TypeVar

from tripeaks_protocol.games import AnyMove
from tripeaks_protocol.tri_peaks import Draw, Play, TriPeaksOptions
from tripeaks_server.games.cards import PACK, RANK, RANKS, Card, Deck, is_red
from tripeaks_server.games.interface import IllegalMove, ScoreRule
from tripeaks_server.games.tri_peaks.layout import EXTRA_ROW, PEAKS, STANDARD, Layout

T = TypeVar("T")

DRAW = Draw()
PLAYS = tuple(Play(slot=slot) for slot in range(EXTRA_ROW.size))

_DRAW_JSON = DRAW.model_dump_json()
_PLAYS_JSON = tuple(play.model_dump_json() for play in PLAYS)
_DRAW_COST = 5
_PEAK_BONUS_BY_PEAKS_STANDING = {3: 15, 2: 15, 1: 30}


def are_neighbours(card: Card, other: Card) -> bool:
    return (RANK[card] - RANK[other]) % len(RANKS) in (1, len(RANKS) - 1)


def fits(card: Card, waste: Card, alternate_colors: bool) -> bool:
    return are_neighbours(card, waste) and not (alternate_colors and is_red(card) == is_red(waste))


@cache
def fitting(alternate_colors: bool) -> dict[Card, Deck]:
    """For each card, those that can be played on it, which are also those it can be played on."""
    return {
        waste: tuple(card for card in PACK if fits(card, waste, alternate_colors)) for waste in PACK
    }


# The same as sets, by `alternate_colors`.
_PLAYABLE = {
    alternate: {waste: frozenset(cards) for waste, cards in fitting(alternate).items()}
    for alternate in (False, True)
}


def layout_of(options: TriPeaksOptions) -> Layout:
    return EXTRA_ROW if options.extra_row else STANDARD


@dataclass(frozen=True, slots=True)
class Table:
    """What stays the same through a game."""

    deck: Deck
    layout: Layout
    alternate_colors: bool


# The fields are Final, since a frozen dataclass would double the cost of a move.
@dataclass(slots=True, unsafe_hash=True)
class TriPeaks:
    table: Final[Table]
    remaining: Final[int]
    """The slots that still hold a card."""
    waste: Final[Card]
    stock: Final[int]
    streak: Final[int] = 0
    points: Final[int] = 0

    @property
    def cards_left(self) -> int:
        return self.remaining.bit_count()

    @property
    def hidden(self) -> int:
        table = self.table
        in_stock = (1 << len(table.deck)) - (1 << len(table.deck) - self.stock)
        return table.layout.shape(self.remaining).covered | in_stock

    def depends_on(self, move: AnyMove, cards: int) -> bool:
        # Every move goes on the card just drawn, and nobody draws before they have seen every play.
        was_drawn = cards > self.table.layout.full
        return was_drawn or move.kind != "play" or bool(cards >> move.slot & 1)

    def legal(self) -> list[Play | Draw]:
        return self._legal_of(PLAYS, DRAW)

    def has_move(self) -> bool:
        return bool((self.stock and self.remaining) or self.legal())

    def after(self, move: AnyMove) -> "TriPeaks":
        if type(move) is Play:
            return self._play(move.slot)
        if type(move) is Draw:
            return self._draw()
        raise IllegalMove(f"Tri Peaks has no '{move.kind}' move")

    def score(self, rule: ScoreRule) -> int:
        if rule == "streak with free draws":
            # Refund the cost of the draws made. A win also earns that much for each draw left.
            all_draws = len(self.table.deck) - self.table.layout.size - 1
            return self.points + _DRAW_COST * (all_draws - (self.stock if self.remaining else 0))
        return self.points if rule == "streak" else -self.remaining.bit_count()

    def visible_json(self) -> str:
        shape = self.table.layout.shape(self.remaining)
        slots = shape.json % shape.face_up(self.table.deck)
        return f'"slots":{slots},"waste":"{self.waste}","stock":{self.stock},"streak":{self.streak}'

    def legal_json(self) -> str:
        return ",".join(self._legal_of(_PLAYS_JSON, _DRAW_JSON))

    def visible(self) -> dict[str, Any]:
        shape = self.table.layout.shape(self.remaining)
        slots = list(shape.backs)
        for slot in shape.uncovered:
            slots[slot] = self.table.deck[slot]
        return {"slots": slots, "waste": self.waste, "stock": self.stock, "streak": self.streak}

    def _legal_of(self, plays: Sequence[T], draw: T) -> list[T]:
        """Picks the legal moves out of all the moves, in whatever form those are given."""
        table, remaining = self.table, self.remaining
        deck, playable = table.deck, _PLAYABLE[table.alternate_colors][self.waste]
        moves = []
        for slot in table.layout.shape(remaining).uncovered:
            if deck[slot] in playable:
                moves.append(plays[slot])
        if self.stock and remaining:
            moves.append(draw)
        return moves

    def _play(self, slot: int) -> "TriPeaks":
        layout = self.table.layout
        if not 0 <= slot < len(layout.covers):
            raise IllegalMove(f"there is no such slot: they run from 0 to {layout.size - 1}")
        if not self.remaining >> slot & 1:
            raise IllegalMove(f"slot {slot} is empty")
        if self.remaining & layout.covers[slot]:
            raise IllegalMove(f"the card in slot {slot} is still covered")
        card = self.table.deck[slot]
        if card not in _PLAYABLE[self.table.alternate_colors][self.waste]:
            if not are_neighbours(card, self.waste):
                raise IllegalMove(f"{card} is not one rank above or below {self.waste}")
            raise IllegalMove(f"{card} has the same colour as {self.waste}")
        streak = self.streak + 1
        points = self.points + streak
        if slot < PEAKS:
            points += _PEAK_BONUS_BY_PEAKS_STANDING[(self.remaining % (1 << PEAKS)).bit_count()]
        return TriPeaks(self.table, self.remaining ^ (1 << slot), card, self.stock, streak, points)

    def _draw(self) -> "TriPeaks":
        if not self.remaining:
            raise IllegalMove("the game is won")
        if not self.stock:
            raise IllegalMove("the stock is empty")
        card = self.table.deck[-self.stock]
        points = self.points - _DRAW_COST
        return TriPeaks(self.table, self.remaining, card, self.stock - 1, 0, points)


def lay_out(deck: Deck, options: TriPeaksOptions) -> TriPeaks:
    layout = layout_of(options)
    table = Table(deck, layout, options.alternate_colors)
    return TriPeaks(table, layout.full, deck[layout.size], len(deck) - layout.size - 1)
