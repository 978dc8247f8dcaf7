"""Lag credit: the time that a racer spent waiting for a card that they could not have seen."""

from dataclasses import dataclass
from typing import Final

from tripeaks_protocol.games import AnyMove
from tripeaks_server.games.interface import Position

HUMAN_MS_A_MOVE = 150
"""Nobody keeps up a faster pace through a run. No credit makes a move quicker than this."""
MOST_CREDIT_A_MOVE_MS = 300
# No race is kept open for a racer with a shorter round trip than this.
_LEAST_LAG_MS = 20


@dataclass(slots=True)
class Claim:
    """The lag credit that a move may earn. The amount is known once Redis has timed the move."""

    from_ms: int
    """A move that is made by this time earns nothing."""
    most_ms: int

    def credit_ms(self, at_ms: int) -> int:
        # `commit_moves.lua` does the same, since it alone knows the time before the move is stored.
        return min(at_ms - self.from_ms, self.most_ms) if at_ms > self.from_ms else 0


# Final, not frozen or a named tuple: every move makes one, and those are slower to make.
@dataclass(slots=True)
class Lag:
    """One racer's lag credit so far. Sets of cards are bit masks, like `Position.hidden`."""

    most_ms: Final[int]
    """The most credit that a whole run could earn."""
    unseen: Final[int]
    """The cards that the racer has never been shown. An undo does not add to them."""
    just_shown: Final[int | None] = None
    """The cards that the last move showed for the first time. None before the first move."""
    moved_ms: Final[int] = 0
    """When the last move was made, or else when the racer got their board."""
    earned_ms: Final[int] = 0
    counted_ms: Final[int] = 0
    """What had been earned when the score was reached, which is what the ranking takes off."""

    @classmethod
    def of_deal(cls, dealt: Position) -> "Lag":
        # A racer waits once for the deal, and at most once for each card that it hides.
        return cls((1 + dealt.hidden.bit_count()) * MOST_CREDIT_A_MOVE_MS, dealt.hidden)

    def claim(self, position: Position, move: AnyMove, round_trip_ms: int) -> Claim:
        """What a legal move may earn, if it was sent on a socket with this round trip."""
        from_ms = self.moved_ms + HUMAN_MS_A_MOVE
        if round_trip_ms and self.waits(position, move):
            return Claim(from_ms, min(round_trip_ms, MOST_CREDIT_A_MOVE_MS))
        return Claim(from_ms, 0)

    def waits(self, position: Position, move: AnyMove) -> bool:
        """Whether a legal move could not be chosen until the one before it had been answered."""
        shown = self.just_shown
        if shown is None:
            return True
        return shown != 0 and move.kind != "undo" and position.depends_on(move, shown)

    def catch_up_ms(self, winner_credit_ms: int, round_trip_ms: int) -> int:
        """For how long after a rival's win this racer could still finish ahead of it, on credit."""
        if round_trip_ms < _LEAST_LAG_MS:
            return 0
        ahead_ms = self.earned_ms + min(round_trip_ms, MOST_CREDIT_A_MOVE_MS) - winner_credit_ms
        # Each further move uses up some of that lead, and may earn more credit as it does.
        return max(0, ahead_ms) * (1 + MOST_CREDIT_A_MOVE_MS // HUMAN_MS_A_MOVE)

    def after(self, position: Position, at_ms: int, credit_ms: int, has_scored: bool) -> "Lag":
        """The racer's credit after a move that led to this position."""
        shown, earned_ms = self.unseen & ~position.hidden, self.earned_ms + credit_ms
        counted_ms = earned_ms if has_scored else self.counted_ms
        return Lag(self.most_ms, self.unseen ^ shown, shown, at_ms, earned_ms, counted_ms)
