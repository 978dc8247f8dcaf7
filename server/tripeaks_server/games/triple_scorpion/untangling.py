"""Rearranges a shuffle so that few of its cards wait for each other.

A card can take the next lower one only once its own cover has moved. Games are lost where such
waits form a circle. So each card is given a secret turn in which to move, and cards are swapped
until nearly every cover's turn comes before it is waited for. Then there is no circle, and almost
any order of play wins. This is simulated annealing, and fewer swaps leave a harder deal.
"""

from math import inf
from random import Random

from tripeaks_server.games.cards import PACK, Deck
from tripeaks_server.games.triple_scorpion.piles import (
    CARDS,
    CODE,
    KINGS,
    PACKS,
    is_dealt_face_down,
)

# Turns run from 0 to 1. A King must wait for an empty pile, yet not hold up the cards beneath it.
_KINGS_TURNS = (0.3, 0.6)
_COST_OF_ANY_DELAY = 0.1
_FIRST_TEMPERATURE = 0.2


def untangled(count: int, swaps: int, chance: Random) -> Deck:
    """A deck for `count` piles. It may yet be unwinnable."""
    turn = {
        code: chance.uniform(*_KINGS_TURNS) if code in KINGS else chance.random()
        for code in map(CODE.__getitem__, PACK)
    }
    moves = {card: turn[CODE[card]] for card in PACK}
    takes = {card: turn.get(CODE[card] - 1, inf) for card in PACK}
    # A face-down card must also be uncovered before it can move itself.
    turns_up = {card: min(moves[card], takes[card]) for card in PACK}
    wanted = [turns_up if is_dealt_face_down(place, count) else takes for place in range(CARDS)]
    deck = chance.sample(PACK * PACKS, CARDS)

    def delays(places: set[int]) -> float:
        cost = 0.0
        for place in places:
            if 0 <= place < CARDS - count:
                delay = moves[deck[place + count]] - wanted[place][deck[place]]
                cost += 0 if delay < 0 else _COST_OF_ANY_DELAY + delay
        return cost

    for left in range(swaps, 0, -1):
        one, other = int(chance.random() * CARDS), int(chance.random() * CARDS)
        touched = {one, other, one - count, other - count}
        allowed = delays(touched) + _FIRST_TEMPERATURE * left / swaps * chance.random()
        deck[one], deck[other] = deck[other], deck[one]
        if delays(touched) > allowed:
            deck[one], deck[other] = deck[other], deck[one]
    return tuple(deck)
