"""Tells when a game that still has moves is going nowhere."""

from tripeaks_server.games.triple_scorpion.piles import (
    Piles,
    is_shuttle,
    masked,
    shifted,
    steps,
    turns_or_finishes,
)

# This runs on every move, so it gives up early on a position that is plainly too rich to exhaust.
_MAX_POSITIONS = 64
_MAX_FRESH_STEPS = 2


def is_dead_end(piles: Piles) -> bool:
    """True only if moves are left, and no line of them turns a card or finishes a run."""
    start = masked(piles)
    seen, waiting = {start}, [start]
    while waiting:
        position = waiting.pop()
        choices = steps(position)
        if sum(not is_shuttle(position, step) for step in choices) > _MAX_FRESH_STEPS:
            return False
        for step in choices:
            after = shifted(position, step)
            if turns_or_finishes(position, step, after):
                return False
            if after not in seen:
                seen.add(after)
                waiting.append(after)
        if len(seen) > _MAX_POSITIONS:
            return False
    return bool(steps(start))
