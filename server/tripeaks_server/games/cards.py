"""Cards. A card is its rank and then its suit, such as "TD"."""

Card = str
Deck = tuple[Card, ...]

RANKS = "A23456789TJQK"
SUITS = "CDHS"
PACK: Deck = tuple(rank + suit for suit in SUITS for rank in RANKS)

RANK = {card: RANKS.index(card[0]) for card in PACK}
"""Each card's rank, from 0 for an Ace to 12 for a King."""


def is_red(card: Card) -> bool:
    return card[1] in "DH"
