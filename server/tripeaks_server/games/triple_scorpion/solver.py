"""A bounded best-first search that sees every card. It proves what it says, or says "unknown"."""

from collections.abc import Sequence
from functools import partial
from heapq import heappop, heappush
from itertools import count
from random import Random

from tripeaks_protocol.settings import Difficulty
from tripeaks_protocol.triple_scorpion import TripleScorpionOptions
from tripeaks_server.games.cards import Deck
from tripeaks_server.games.difficulty import band_between
from tripeaks_server.games.interface import Line, Study, Winnable
from tripeaks_server.games.shuffle import shuffled
from tripeaks_server.games.triple_scorpion.bot import winning_line
from tripeaks_server.games.triple_scorpion.builder import build, chance_from
from tripeaks_server.games.triple_scorpion.piles import (
    CARDS,
    PACKS,
    Piles,
    Step,
    deal,
    is_shuttle,
    shifted,
    steps,
)
from tripeaks_server.games.triple_scorpion.rules import as_move
from tripeaks_server.games.triple_scorpion.trouble import added_trouble, trouble
from tripeaks_server.games.triple_scorpion.untangling import untangled

MAX_POSITIONS = 4000

_FLOORS = (0.60, 0.25, 0.0)
_SWAPS = {"easy": 30_000, "medium": 8_000}
_DEALS_A_SEARCH = 10
# A game takes about 15 ms, so the trials are few. The single game weeds out many deals cheaply: an
# easy deal must be won in it, and a hard one lost.
_TRIALS = ((1, -1.0), (6, 0.1), (6, 0.1))

# Each shift but a shuttle links a card or grounds a King, which each card can do only once.
_STAGES = CARDS + 1

# The steps that led to a position, latest first, as nested pairs.
_Trail = tuple[Step, "_Trail"] | None
# Trouble, a tie-break, the position before the trail's latest step, and the trail.
_Waiting = tuple[int, int, Piles, _Trail]


def find(options: TripleScorpionOptions, difficulty: Difficulty, secret: str) -> Winnable | None:
    """A deal that the bot wins often enough, or for `any` a shuffle that the search wins."""
    if difficulty == "any":
        deck = shuffled(secret, PACKS)
        line = solve(deal(deck, options.piles)).line
        return None if line is None else Winnable(deck, line, secret)
    band, chance = band_between(_FLOORS, difficulty), chance_from(secret)
    for number in range(_DEALS_A_SEARCH):
        if difficulty in _SWAPS:
            deck, lines = untangled(options.piles, _SWAPS[difficulty], chance), []
        else:
            built = build(options, difficulty, f"{secret}/{number}")
            deck, lines = built.deck, [built.line]
        if band.holds(partial(_win_rate, deal(deck, options.piles), chance, lines), _TRIALS):
            return Winnable(deck, lines[0])
    return None


def _win_rate(start: Piles, chance: Random, lines: list[Line], games: int) -> float:
    """The share of games that the bot wins. Their moves go in `lines`, to prove the deal."""
    won = [line for _ in range(games) if (line := winning_line(start, chance))]
    lines += won
    return len(won) / games


def study(deck: Deck, options: TripleScorpionOptions, lines: Sequence[Line]) -> Study:
    return solve(deal(deck, options.piles))


def solve(start: Piles, max_positions: int = MAX_POSITIONS) -> Study:
    """Nothing is pruned but repeats, so running out of positions proves a loss.

    Positions wait in one queue for each stage of the game, and the queues take turns. A single
    queue would spend the whole budget on the endings of one opening that is already lost.
    """
    seen: set[Piles] = set()
    order = count(step=-1)
    stages: list[list[_Waiting]] = [[] for _ in range(_STAGES)]
    stages[0].append((0, next(order), start, None))
    while any(stages):
        for stage, queue in enumerate(stages):
            if (found := _next_unseen(queue, seen)) is None:
                continue
            piles, trail = found
            if not any(piles):
                return Study(winnable=True, line=_line(trail), most_cards=CARDS)
            if len(seen) > max_positions:
                return Study(winnable=None)
            now = trouble(piles)
            for step in steps(piles):
                waiting = (now + added_trouble(piles, step), next(order), piles, (step, trail))
                heappush(queue if is_shuttle(piles, step) else stages[stage + 1], waiting)
    return Study(winnable=False)


def _next_unseen(queue: list[_Waiting], seen: set[Piles]) -> tuple[Piles, _Trail] | None:
    while queue:
        _, _, before, trail = heappop(queue)
        piles = shifted(before, trail[0]) if trail else before
        if (key := tuple(sorted(piles))) not in seen:
            seen.add(key)
            return piles, trail
    return None


def _line(trail: _Trail) -> Line:
    moves = []
    while trail:
        step, trail = trail
        moves.append(as_move(step))
    return tuple(reversed(moves))
