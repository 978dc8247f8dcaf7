"""Decks whose games are known."""

from tripeaks_server.games.cards import PACK, RANKS

DRAW = {"kind": "draw"}
UNDO = {"kind": "undo"}


def play(slot):
    return {"kind": "play", "slot": slot}


def ladder(slots=28):
    """A deck won by playing every slot from the last to the first, in alternating colours."""
    suits = ["CD", "DC", "SH", "HS"]
    line = [RANKS[step % 13] + suits[step // 13][step % 13 % 2] for step in range(slots + 1)]
    return [*reversed(line[1:]), line[0], *(card for card in PACK if card not in line)]


LADDER = ladder()
LADDER_DEAL = {"kind": "deck", "deck": LADDER}
LADDER_WIN = [play(slot) for slot in reversed(range(28))]
