"""A bounded best-first search that sees every card. It proves what it says, or says "unknown"."""

from collections.abc import Sequence
from heapq import heappop, heappush

from tripeaks_protocol.settings import Difficulty
from tripeaks_protocol.triple_scorpion import TripleScorpionOptions
from tripeaks_server.games.cards import Deck
from tripeaks_server.games.interface import Line, Study, Winnable
from tripeaks_server.games.shuffle import shuffled
from tripeaks_server.games.triple_scorpion.piles import (
    CARDS,
    PACKS,
    Piles,
    Step,
    deal,
    shifted,
    steps,
)
from tripeaks_server.games.triple_scorpion.promise import trouble
from tripeaks_server.games.triple_scorpion.rules import as_move

MAX_POSITIONS = 80_000

# The steps that led to a position, latest first, as nested pairs.
_Trail = tuple[Step, "_Trail"] | None


def find(options: TripleScorpionOptions, difficulty: Difficulty, secret: str) -> Winnable | None:
    deck = shuffled(secret, PACKS)
    line = solve(deal(deck, options.piles)).line
    return None if line is None else Winnable(deck, line, secret)


def study(deck: Deck, options: TripleScorpionOptions, lines: Sequence[Line]) -> Study:
    return solve(deal(deck, options.piles))


def solve(start: Piles, max_positions: int = MAX_POSITIONS) -> Study:
    """It prunes nothing but repeats, so running out of positions proves a loss."""
    seen = {tuple(sorted(start))}
    waiting: list[tuple[float, int, Piles, _Trail]] = [(0, 0, start, None)]
    while waiting:
        _, _, piles, trail = heappop(waiting)
        if not any(piles):
            return Study(winnable=True, line=_line(trail), most_cards=CARDS)
        if len(seen) > max_positions:
            return Study(winnable=None)
        for step in steps(piles):
            after = shifted(piles, step)
            key = tuple(sorted(after))
            if key not in seen:
                seen.add(key)
                heappush(waiting, (trouble(after), -len(seen), after, (step, trail)))
    return Study(winnable=False)


def _line(trail: _Trail) -> Line:
    moves = []
    while trail:
        step, trail = trail
        moves.append(as_move(step))
    return tuple(reversed(moves))
