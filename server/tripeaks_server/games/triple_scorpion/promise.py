"""How promising a position looks. The solver and the bot both steer by it."""

from functools import lru_cache

from tripeaks_server.games.triple_scorpion.piles import ACES, DOWN, KINGS, Piles

W = dict(down=3.0, loose=1.0, ace=1.0, empty=2.0, block=1.0, king=1.0, cover=0.0, end=0.0)


def trouble(piles: Piles) -> float:
    """Lower is better."""
    return sum(map(_pile_trouble, piles))


@lru_cache(maxsize=1 << 14)
def _pile_trouble(pile: bytes) -> float:
    if not pile:
        return -W["empty"]
    total = W["ace"] * (pile[-1] in ACES) - W["king"] * (pile[0] in KINGS)
    below = 0
    loose = 0
    for index, code in enumerate(pile):
        if code & DOWN:
            total += W["down"]
        elif code + 1 != below:
            loose += 1
            total += W["loose"]
            if pile.find(code + 1, 0, index) >= 0:
                total += W["block"]
            if pile[0] & DOWN:
                total += W["cover"]
        below = code
    return total + W["end"] * loose * loose / 10
