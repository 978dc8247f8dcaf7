"""Whether a board at a dead end can still gain a link, which would raise its rank."""

import functools
from collections.abc import Iterator
from itertools import pairwise

from tripeaks_client.terminal.game import RANKS

Piles = tuple[tuple[str, ...], ...]

_PARENT = {low + suit: high + suit for low, high in pairwise(RANKS) for suit in "CDHS"}
_MOST_POSITIONS = 300


@functools.lru_cache(maxsize=1)
def may_gain_a_link(piles: Piles) -> bool:
    """False only if no line of moves does. At a dead end no card turns, so all are known."""
    waiting = [tuple(sorted(piles))]
    seen = set(waiting)
    while waiting and len(seen) < _MOST_POSITIONS:
        for after, gains in _shifts(waiting.pop()):
            if gains:
                return True
            if after not in seen:
                seen.add(after)
                waiting.append(after)
    return bool(waiting)


def _shifts(piles: Piles) -> Iterator[tuple[Piles, bool]]:
    """Each position one move on, with its piles sorted, and whether that move gains a link."""
    ends = [pile[-1] if pile else "" for pile in piles]
    for source, pile in enumerate(piles):
        for index, card in enumerate(pile):
            wanted = "" if card[0] == "K" else _PARENT.get(card)
            for target, end in enumerate(ends):
                if end == wanted and target != source:
                    after = list(piles)
                    after[source], after[target] = pile[:index], piles[target] + pile[index:]
                    yield tuple(sorted(after)), bool(end) and pile[:index][-1:] != (end,)
