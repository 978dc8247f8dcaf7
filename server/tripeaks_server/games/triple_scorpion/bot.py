"""A Triple Scorpion player that sees only the board that a person would."""

from collections import deque
from random import Random

from tripeaks_protocol.triple_scorpion import Shift, TripleScorpionBoard
from tripeaks_server.games.interface import Line
from tripeaks_server.games.triple_scorpion.dead_end import search_for_a_link
from tripeaks_server.games.triple_scorpion.piles import (
    Piles,
    Step,
    from_names,
    is_shuttle,
    masked,
    shifted,
    steps,
    turns_or_finishes,
)
from tripeaks_server.games.triple_scorpion.rules import as_move
from tripeaks_server.games.triple_scorpion.trouble import added_trouble

_MAX_POSITIONS = 32


def choose(board: TripleScorpionBoard, chance: Random) -> Shift | None:
    piles = from_names(board.piles)
    step = search_for_a_link(piles).first_step if board.dead_end else _towards_a_gain(piles, chance)
    return as_move(step) if step else None


def winning_line(start: Piles, chance: Random) -> Line | None:
    """Plays one game, and gives its moves if it is won."""
    piles, made = start, []
    while step := _towards_a_gain(masked(piles), chance):
        piles = shifted(piles, step)
        made.append(step)
    return None if any(piles) else tuple(map(as_move, made))


def _towards_a_gain(start: Piles, chance: Random) -> Step | None:
    """The best move that gains for good, else the first shuttle on the shortest way to one.

    Gains can't be undone and the way gets shorter with each shuttle, so it never loops, though
    it remembers nothing. That keeps one hint after another on course too.
    """
    first_steps: dict[Piles, Step | None] = {start: None}
    waiting = deque([start])
    while waiting:
        piles = waiting.popleft()
        gains = []
        for step in steps(piles):
            after = shifted(piles, step) if is_shuttle(piles, step) else None
            if after is None or turns_or_finishes(piles, step, after):
                gains.append((added_trouble(piles, step) + chance.random(), step))
            elif after not in first_steps and len(first_steps) < _MAX_POSITIONS:
                first_steps[after] = first_steps[piles] or step
                waiting.append(after)
        if gains:
            return first_steps[piles] or min(gains)[1]
    return None
