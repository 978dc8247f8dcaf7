"""Winnable deals with no search.

A simple player plays a game whose cards are chosen only as they turn face up, and now and then
luck chooses one that helps. If the game is won, its moves are the proof.
"""

from collections.abc import Iterable
from random import Random

from tripeaks_protocol.games import AnyMove
from tripeaks_protocol.settings import Difficulty
from tripeaks_protocol.tri_peaks import TriPeaksOptions
from tripeaks_server.games.cards import PACK, Card
from tripeaks_server.games.interface import Winnable
from tripeaks_server.games.tri_peaks.difficulty import SimplePlayer, band_of
from tripeaks_server.games.tri_peaks.rules import DRAW, PLAYS, fitting, lay_out, layout_of

# The chance that a card is chosen to help, by (extra_row, alternate_colors).
_LUCK = {(False, False): 0.0, (True, False): 0.4, (False, True): 0.4, (True, True): 0.8}
_CANDIDATES = 6
_GAMES_PER_CANDIDATE = 16


def build(options: TriPeaksOptions, difficulty: Difficulty, secret: str) -> Winnable:
    """The first of a few deals that a rough rating puts in the band, or else the nearest."""
    chance, band = Random(secret), band_of(options, difficulty)
    misses: dict[Winnable, float] = {}
    for _ in range(_CANDIDATES):
        deal = lucky_deal(options, chance)
        player = SimplePlayer(lay_out(deal.deck, options).table, chance)
        misses[deal] = band.miss(player.win_rate(_GAMES_PER_CANDIDATE))
        if not misses[deal]:
            break
    return min(misses, key=misses.__getitem__)


def lucky_deal(options: TriPeaksOptions, chance: Random) -> Winnable:
    while True:
        if deal := _LuckyGame(options, chance).play():
            return deal


class _LuckyGame:
    def __init__(self, options: TriPeaksOptions, chance: Random) -> None:
        self._chance = chance
        self._luck = _LUCK[options.extra_row, options.alternate_colors]
        self._fit = fitting(options.alternate_colors)
        self._layout = layout_of(options)
        self._remaining = self._layout.full
        self._undealt = dict.fromkeys(sorted(PACK, key=lambda _: chance.random()))
        self._cards: dict[int, Card] = {}
        self._face_up: dict[Card, int] = {}
        for slot in self._layout.uncovered(self._remaining):
            self._turn_up(slot, ())

    def play(self) -> Winnable | None:
        wastes: list[Card] = []
        line: list[AnyMove] = []
        for _ in range(len(PACK) - self._layout.size):
            wastes.append(self._deal(self._face_up))
            line += self._run(wastes[-1])
            if not self._remaining:
                peaks = [self._cards[slot] for slot in range(self._layout.size)]
                return Winnable((*peaks, *wastes, *self._undealt), tuple(line))
            line.append(DRAW)
        return None

    def _run(self, waste: Card) -> list[AnyMove]:
        plays: list[AnyMove] = []
        while choices := [card for card in self._fit[waste] if card in self._face_up]:
            waste = self._chance.choice(choices)
            slot = self._face_up.pop(waste)
            self._remaining ^= 1 << slot
            plays.append(PLAYS[slot])
            for other in self._layout.beneath[slot]:
                if not self._remaining & self._layout.covers[other]:
                    self._turn_up(other, (waste,))
        return plays

    def _turn_up(self, slot: int, to_fit: Iterable[Card]) -> None:
        self._cards[slot] = card = self._deal(to_fit)
        self._face_up[card] = slot

    def _deal(self, to_fit: Iterable[Card]) -> Card:
        """The next card of the pack or, with luck, one that fits one of these."""
        card = next(iter(self._undealt))
        if self._chance.random() < self._luck and (
            helpful := [c for other in to_fit for c in self._fit[other] if c in self._undealt]
        ):
            card = self._chance.choice(helpful)
        del self._undealt[card]
        return card
