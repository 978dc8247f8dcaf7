"""Builds a winnable deal by playing a game first and naming its cards afterwards.

Blank cards are dealt, each belonging to one of the twelve runs. Any card of a run may go on any
other, once. When all have left, the order in which each run was stacked gives its ranks.
"""

import hashlib
from random import Random

from tripeaks_protocol.settings import Difficulty
from tripeaks_protocol.triple_scorpion import TripleScorpionOptions
from tripeaks_server.games.cards import RANKS, SUITS, Card, Deck
from tripeaks_server.games.interface import IllegalMove, Line, Winnable
from tripeaks_server.games.triple_scorpion.piles import CARDS, RUN, Step, is_dealt_face_down
from tripeaks_server.games.triple_scorpion.rules import as_move, lay_out

_RUNS = CARDS // RUN
_RANDOM_STATE_BYTES = 2496


def chance_from(secret: str) -> Random:
    """Fills the generator's whole state from a hash, so that the cards on show can't predict it."""
    return Random(hashlib.shake_256(secret.encode()).digest(_RANDOM_STATE_BYTES))


def build(options: TripleScorpionOptions, difficulty: Difficulty, secret: str) -> Winnable:
    chance = chance_from(secret)
    # Two or three tries are usual, of a millisecond or two each.
    while True:
        game = _BlankGame(options.piles, chance)
        if game.play():
            deck, line = game.deck(), tuple(map(as_move, game.line))
            if _wins(deck, options, line):
                return Winnable(deck, line)


def _wins(deck: Deck, options: TripleScorpionOptions, line: Line) -> bool:
    # Once named, twins from two runs may happen to form a run that leaves before its turn.
    position = lay_out(deck, options)
    try:
        for move in line:
            position = position.after(move)
    except IllegalMove:
        return False
    return position.cards_left == 0


class _BlankGame:
    """A game of cards that have no names yet. Each is known by its place in the deck."""

    def __init__(self, count: int, chance: Random) -> None:
        self.line: list[Step] = []
        self._chance = chance
        self._piles = [list(range(pile, CARDS, count)) for pile in range(count)]
        self._pile_of = [card % count for card in range(CARDS)]
        self._hidden = {card for card in range(CARDS) if is_dealt_face_down(card, count)}
        order = chance.sample(range(CARDS), CARDS)
        self._unmoved = [order[run::_RUNS] for run in range(_RUNS)]
        self._run_of = {card: run for run, cards in enumerate(self._unmoved) for card in cards}
        self._links = [0] * _RUNS
        self._kingless = list(range(_RUNS))
        self._named: dict[int, Card] = {}

    def play(self) -> bool:
        """Plays at random to the end, and tells whether that was a win."""
        targets = list(range(len(self._piles)))
        while len(self._named) < CARDS:
            self._chance.shuffle(targets)
            for to in targets:
                if cards := self._fitting(to):
                    self._shift(self._pick(cards, to), to)
                    break
            else:
                return False
        return True

    def deck(self) -> Deck:
        return tuple(self._named[card] for card in range(CARDS))

    def _fitting(self, to: int) -> list[int]:
        target = self._piles[to]
        runs = [self._run_of[target[-1]]] if target else self._kingless
        return [
            card
            for run in runs
            for card in self._unmoved[run]
            if card not in self._hidden
            and self._pile_of[card] != to
            and (target or self._piles[self._pile_of[card]][0] != card)
        ]

    def _pick(self, cards: list[int], to: int) -> int:
        # The last cards to be stacked become Aces. Unless it digs early, those are the hidden
        # ones, and a deal whose Aces are all out of the way nearly plays itself.
        digging = [card for card in cards if self._piles[self._pile_of[card]][0] in self._hidden]
        return self._chance.choice(digging if digging and self._piles[to] else cards)

    def _shift(self, card: int, to: int) -> None:
        pile, run = self._pile_of[card], self._run_of[card]
        source, target = self._piles[pile], self._piles[to]
        index = source.index(card)
        self.line.append((pile, index, to))
        self._unmoved[run].remove(card)
        if target:
            self._links[run] += 1
        else:
            self._kingless.remove(run)
        for moved in source[index:]:
            self._pile_of[moved] = to
        target += source[index:]
        del source[index:]
        self._settle(source)
        self._settle(target)

    def _settle(self, pile: list[int]) -> None:
        while pile and self._links[run := self._run_of[pile[-1]]] == RUN - 1:
            self._unmoved[run].clear()
            for rank in RANKS:
                self._named[pile.pop()] = rank + SUITS[run % len(SUITS)]
        if pile:
            self._hidden.discard(pile[-1])
