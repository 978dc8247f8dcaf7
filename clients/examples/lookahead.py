"""A policy for Tri Peaks: `tripeaks evaluate lookahead.py`, or `tripeaks bot lookahead.py LINK`."""

RANKS = "A23456789TJQK"


def fits(card, other):
    return (RANKS.index(card[0]) - RANKS.index(other[0])) % 13 in (1, 12)


def chain(card, others):
    """How many cards could be played in a row, starting with this one."""
    rest = others - {card}
    return 1 + max((chain(other, rest) for other in rest if fits(card, other)), default=0)


def choose(board):
    face_up = {card for card in board.slots if card not in (None, "??")}
    plays = [move for move in board.legal if move.kind == "play"]
    if plays:
        # Of two equal chains, start with the lower card, which has more lying under it.
        return max(plays, key=lambda move: (chain(board.slots[move.slot], face_up), move.slot))
    return next((move for move in board.legal if move.kind == "draw"), None)
