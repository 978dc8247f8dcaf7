"""What the solver makes of a finished race."""

from tripeaks_protocol.base import Model
from tripeaks_protocol.games import Move

HINDSIGHT = "This uses cards that the players could not see, so it finds bad luck as well as slips."


class RunAnalysis(Model):
    """Where one run went wrong. The fields are null if it never threw a win away."""

    player: str
    lost_at: int | None
    """The `n` of the move after which the deal could no longer be won."""
    better_move: Move | None
    """A move in its place that would have kept the win alive."""
    better_card: str | None
    """The card that `better_move` plays; null for a draw."""


class Analysis(Model):
    """A deal, solved with every card known. Null means that the game's solver can't tell."""

    race: str
    note: str = HINDSIGHT
    winnable: bool | None
    par: int | None
    """The fewest moves that win."""
    most_cards: int | None
    """The most cards that any line clears."""
    line: list[Move] | None
    """A winning line: a shortest one, if `par` is known."""
    runs: list[RunAnalysis]
    """Empty for a game whose solver is not exact."""
