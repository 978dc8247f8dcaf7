"""Winnable deals with no search.

A game is played whose cards are chosen only as they turn face up, and luck tilts each choice
towards a card that helps. If the game is won, its moves are the proof.
"""

from dataclasses import dataclass
from itertools import islice
from random import Random

from tripeaks_protocol.games import AnyMove
from tripeaks_protocol.settings import Difficulty
from tripeaks_protocol.tri_peaks import TriPeaksOptions
from tripeaks_server.games.cards import PACK, Card
from tripeaks_server.games.interface import Winnable
from tripeaks_server.games.tri_peaks.difficulty import SimplePlayer, band_of
from tripeaks_server.games.tri_peaks.rules import DRAW, PLAYS, fitting, lay_out, layout_of


@dataclass(frozen=True, slots=True)
class _Luck:
    best_of: int
    """A draw is whichever of this many cards starts the longest run."""
    run_goes_on: float
    """The chance that a card turned up is chosen to lengthen the run."""


# The luck for each (extra_row, alternate_colors). More builds sooner, but makes games shorter.
_LUCK = {
    (False, False): _Luck(1, 0.0),
    (True, False): _Luck(3, 0.4),
    (False, True): _Luck(4, 0.45),
    (True, True): _Luck(13, 0.85),
}
_EASY_EXTRA_ROW = _Luck(8, 0.7)
_CANDIDATES = 4
_GAMES_PER_CANDIDATE = 14


def build(options: TriPeaksOptions, difficulty: Difficulty, secret: str) -> Winnable:
    """The first of a few deals that a rough rating puts in the band, or else the nearest."""
    chance, band = Random(secret), band_of(options, difficulty)
    misses: dict[Winnable, float] = {}
    for _ in range(_CANDIDATES):
        deal = lucky_deal(options, difficulty, chance)
        player = SimplePlayer(lay_out(deal.deck, options).table, chance)
        misses[deal] = band.miss(player.win_rate(_GAMES_PER_CANDIDATE))
        if not misses[deal]:
            break
    return min(misses, key=misses.__getitem__)


def lucky_deal(options: TriPeaksOptions, difficulty: Difficulty, chance: Random) -> Winnable:
    luck = _LUCK[options.extra_row, options.alternate_colors]
    if difficulty == "easy" and options == TriPeaksOptions(extra_row=True):
        luck = _EASY_EXTRA_ROW
    while True:
        if deal := _LuckyGame(options, luck, chance).play():
            return deal


class _LuckyGame:
    def __init__(self, options: TriPeaksOptions, luck: _Luck, chance: Random) -> None:
        self._luck = luck
        self._chance = chance
        self._fit = fitting(options.alternate_colors)
        self._layout = layout_of(options)
        self._remaining = self._layout.full
        self._undealt = sorted(PACK, key=lambda _: chance.random())
        self._cards = {s: self._undealt.pop() for s in self._layout.uncovered(self._remaining)}
        self._face_up = {card: slot for slot, card in self._cards.items()}

    def play(self) -> Winnable | None:
        wastes: list[Card] = []
        line: list[AnyMove] = []
        for _ in range(len(PACK) - self._layout.size):
            wastes.append(self._draw())
            line += self._play_on(wastes[-1])
            if not self._remaining:
                peaks = [self._cards[slot] for slot in range(self._layout.size)]
                return Winnable((*peaks, *wastes, *self._undealt), tuple(line))
            line.append(DRAW)
        return None

    def _draw(self) -> Card:
        offered = self._undealt[: self._luck.best_of]
        card = max(offered, key=lambda waste: len(self._lengthen([waste])))
        self._undealt.remove(card)
        return card

    def _play_on(self, waste: Card) -> list[AnyMove]:
        plays: list[AnyMove] = []
        run = self._lengthen([waste])
        # The run grows while it is played, as cards turn up.
        for card in islice(run, 1, None):
            slot = self._face_up.pop(card)
            self._remaining ^= 1 << slot
            plays.append(PLAYS[slot])
            for other in self._layout.beneath[slot]:
                if not self._remaining & self._layout.covers[other]:
                    self._turn_up(other, run[-1])
                    self._lengthen(run)
        return plays

    def _lengthen(self, run: list[Card]) -> list[Card]:
        """Adds face-up cards to a run for as long as one fits."""
        for card in self._fit[run[-1]]:
            if card in self._face_up and card not in run:
                run.append(card)
                return self._lengthen(run)
        return run

    def _turn_up(self, slot: int, end_of_run: Card) -> None:
        card = self._undealt[0]
        if self._chance.random() < self._luck.run_goes_on:
            card = next(filter(self._fit[end_of_run].__contains__, self._undealt), card)
        self._undealt.remove(card)
        self._cards[slot] = card
        self._face_up[card] = slot
