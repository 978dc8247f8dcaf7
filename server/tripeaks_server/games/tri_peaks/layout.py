"""The shape of the peaks. A set of slots is a bit mask, with bit i for slot i."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, lru_cache
from operator import itemgetter

from pydantic_core import to_json

from tripeaks_protocol.base import FACE_DOWN
from tripeaks_server.games.cards import Deck

PEAKS = 3
_SHAPES_REMEMBERED = 8192
# Each row's slots, by how far from the left edge they lie, in half card widths.
_ROWS = (
    (4, 10, 16),
    (3, 5, 9, 11, 15, 17),
    tuple(range(2, 19, 2)),
    tuple(range(1, 20, 2)),
    tuple(range(0, 21, 2)),
)
PLACES = [(row, x) for row, xs in enumerate(_ROWS) for x in xs]


@dataclass(frozen=True, slots=True)
class Shape:
    """What can be told from which slots still hold a card, whatever the deck."""

    uncovered: tuple[int, ...]
    covered: int
    backs: tuple[str | None, ...]
    """Every slot as it would look with all its cards face down."""
    json: str
    """The slots as a player sees them, with a `%s` for each uncovered card."""
    face_up: Callable[[Deck], object]
    """Picks those cards out of a deck."""


@dataclass(frozen=True, eq=False)
class Layout:
    covers: tuple[int, ...]
    """For each slot, the slots that lie on it."""

    @classmethod
    def of_rows(cls, rows: int) -> "Layout":
        places = [(row, x) for row, x in PLACES if row < rows]
        bits = {place: 1 << slot for slot, place in enumerate(places)}
        return cls(
            tuple(
                bits.get((row + 1, x - 1), 0) | bits.get((row + 1, x + 1), 0) for row, x in places
            )
        )

    @property
    def size(self) -> int:
        return len(self.covers)

    @property
    def full(self) -> int:
        return (1 << self.size) - 1

    @cached_property
    def beneath(self) -> tuple[tuple[int, ...], ...]:
        """For each slot, the slots that it lies on."""
        return tuple(
            tuple(other for other, covers in enumerate(self.covers) if covers >> slot & 1)
            for slot in range(self.size)
        )

    @cached_property
    def buried(self) -> tuple[int, ...]:
        """For each slot, how many cards can't be played before it is."""
        below: list[set[int]] = []
        for beneath in self.beneath:
            below.append(set(beneath).union(*(below[other] for other in beneath)))
        return tuple(map(len, below))

    def uncovered(self, remaining: int) -> tuple[int, ...]:
        return self.shape(remaining).uncovered

    @lru_cache(maxsize=_SHAPES_REMEMBERED)  # noqa: B019 (layouts live for good)
    def shape(self, remaining: int) -> Shape:
        held = [remaining >> slot & 1 for slot in range(self.size)]
        uncovered = tuple(
            slot for slot, covers in enumerate(self.covers) if held[slot] and not remaining & covers
        )
        backs = tuple(FACE_DOWN if card else None for card in held)
        with_gaps = ["%s" if slot in uncovered else back for slot, back in enumerate(backs)]
        face_up = itemgetter(*uncovered) if uncovered else itemgetter(slice(0))
        covered = remaining - sum(1 << slot for slot in uncovered)
        return Shape(uncovered, covered, backs, to_json(with_gaps).decode(), face_up)


STANDARD = Layout.of_rows(4)
EXTRA_ROW = Layout.of_rows(5)
