"""Whether a board at a dead end can still gain a link, which would raise its rank."""

import functools
from collections.abc import Iterator

from tripeaks_client.terminal.games.triple_scorpion.rules import shifts

Piles = tuple[tuple[str, ...], ...]

_MOST_POSITIONS = 300


@functools.lru_cache(maxsize=1)
def may_gain_a_link(piles: Piles) -> bool:
    """False only if no line of moves does. At a dead end no card turns, so all are known."""
    waiting = [tuple(sorted(piles))]
    seen = set(waiting)
    while waiting and len(seen) < _MOST_POSITIONS:
        for after, gains in _one_move_on(waiting.pop()):
            if gains:
                return True
            if after not in seen:
                seen.add(after)
                waiting.append(after)
    return bool(waiting)


def _one_move_on(piles: Piles) -> Iterator[tuple[Piles, bool]]:
    """Each position one move on, with its piles sorted, and whether that move gains a link."""
    for source, index, target in shifts(piles):
        stays, end = piles[source][:index], piles[target][-1:]
        after = list(piles)
        after[source], after[target] = stays, piles[target] + piles[source][index:]
        yield tuple(sorted(after)), bool(end) and stays[-1:] != end
