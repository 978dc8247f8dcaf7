"""Three players that see only the board that a person sees."""

from collections.abc import Iterator
from random import Random

from tripeaks_protocol.base import FACE_DOWN
from tripeaks_protocol.settings import Strength
from tripeaks_protocol.tri_peaks import Draw, Play, TriPeaksBoard, TriPeaksOptions
from tripeaks_server.games.cards import PACK, Card
from tripeaks_server.games.interface import Bot
from tripeaks_server.games.tri_peaks.rules import DRAW, PLAYS, fitting, layout_of

Chain = tuple[int, ...]
"""Face-up slots that can be played one after another."""

_OVERLOOKS = 0.04
# The expert's weights for a chain's outcomes, in cards cleared.
_TURNED_UP = 0.5
_CHAIN_GOES_ON = 2.0
_NEXT_DRAW_FITS = 2.0
_BURIED = 0.05


class _Player:
    def __init__(self, options: TriPeaksOptions, chance: Random) -> None:
        self._layout = layout_of(options)
        self._fit = fitting(options.alternate_colors)
        self._chance = chance

    def __call__(self, board: TriPeaksBoard) -> Play | Draw | None:
        if plays := [move for move in board.legal if isinstance(move, Play)]:
            return self._choose(board, plays)
        return DRAW if DRAW in board.legal else None

    def _choose(self, board: TriPeaksBoard, plays: list[Play]) -> Play | Draw:
        raise NotImplementedError

    def _chains(self, board: TriPeaksBoard) -> list[Chain]:
        """Every chain that goes as far as it can, leaving out other orders of the same cards."""
        seen: set[tuple[frozenset[int], Card]] = set()
        face_up = _face_up(board)

        def extend(chain: Chain, waste: Card) -> Iterator[Chain]:
            cards = [c for c in self._fit[waste] if c in face_up and face_up[c] not in chain]
            if not cards:
                yield chain
            for card in cards:
                longer = (*chain, face_up[card])
                if (state := (frozenset(longer), card)) not in seen:
                    seen.add(state)
                    yield from extend(longer, card)

        return list(extend((), board.waste))


class Casual(_Player):
    """Plays any card that fits, and now and then overlooks them all."""

    def _choose(self, board: TriPeaksBoard, plays: list[Play]) -> Play | Draw:
        if board.stock and self._chance.random() < _OVERLOOKS:
            return DRAW
        return self._chance.choice(plays)


class Skilled(_Player):
    """Starts the longest chain in sight."""

    def _choose(self, board: TriPeaksBoard, plays: list[Play]) -> Play | Draw:
        chains = self._chains(board)
        self._chance.shuffle(chains)
        return PLAYS[max(chains, key=len)[0]]


class Expert(_Player):
    """Counts cards, and weighs each chain by what it clears, turns up and leaves to play on."""

    def __init__(self, options: TriPeaksOptions, chance: Random) -> None:
        super().__init__(options, chance)
        self._unseen = set(PACK)

    def __call__(self, board: TriPeaksBoard) -> Play | Draw | None:
        self._unseen.difference_update(board.slots, [board.waste])
        return super().__call__(board)

    def _choose(self, board: TriPeaksBoard, plays: list[Play]) -> Play | Draw:
        if len(plays) == 1:
            return plays[0]
        face_up = {slot: card for card, slot in _face_up(board).items()}
        face_down = [slot for slot, card in enumerate(board.slots) if card == FACE_DOWN]
        return PLAYS[max(self._chains(board), key=lambda r: self._worth(r, face_up, face_down))[0]]

    def _worth(self, chain: Chain, face_up: dict[int, Card], face_down: list[int]) -> float:
        left = [slot for slot in face_up if slot not in chain]
        remaining = sum(1 << slot for slot in left + face_down)
        turned_up = sum(not remaining & self._layout.covers[slot] for slot in face_down)
        return (
            len(chain)
            + turned_up * (_TURNED_UP + _CHAIN_GOES_ON * self._odds_of_a_fit([face_up[chain[-1]]]))
            + _NEXT_DRAW_FITS * self._odds_of_a_fit([face_up[slot] for slot in left])
            + _BURIED * sum(self._layout.buried[slot] for slot in chain)
        )

    def _odds_of_a_fit(self, cards: list[Card]) -> float:
        """The chance that an unseen card fits one of `cards`."""
        fits = self._unseen.intersection(other for card in cards for other in self._fit[card])
        return len(fits) / max(len(self._unseen), 1)


def _face_up(board: TriPeaksBoard) -> dict[Card, int]:
    return {card: slot for slot, card in enumerate(board.slots) if card and card != FACE_DOWN}


BOTS: dict[Strength, Bot] = {
    "casual": Bot(Casual, move_ms=2200),
    "skilled": Bot(Skilled, move_ms=1500),
    "expert": Bot(Expert, move_ms=1000),
}
