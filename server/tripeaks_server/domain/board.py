"""One racer's board: a game's position, with what racing adds to it (undo, resigning, a count)."""

import hashlib
from dataclasses import dataclass, replace
from functools import cached_property

from tripeaks_protocol.base import Status
from tripeaks_protocol.games import AnyMove
from tripeaks_protocol.settings import Settings
from tripeaks_protocol.undo import Undo
from tripeaks_server.games.cards import Deck
from tripeaks_server.games.catalog import GAMES
from tripeaks_server.games.interface import IllegalMove, Position
from tripeaks_server.games.notation import write_move

MAX_MOVES = 2000
"""A run this long is stuck. Only undo and Scorpion's twins let a run go on for ever."""

_UNDO = Undo()

# The positions that undo can return to, latest first, as nested pairs.
_Trail = tuple[Position, "_Trail"] | None


@dataclass(frozen=True)
class Board:
    settings: Settings
    position: Position
    n: int = 0
    undos: int = 0
    trail: _Trail = None
    stopped: Status | None = None
    """Set when something other than the cards ended the run."""
    rev: str = "dealt"
    """A hash of every change so far: equal revs mean equal boards."""
    scored_n: int = 0
    """The move that last changed the score."""

    @classmethod
    def dealt(cls, settings: Settings, deck: Deck) -> "Board":
        return cls(settings, GAMES[settings.game].lay_out(deck, settings.options))

    @cached_property
    def legal(self) -> list[AnyMove]:
        if self._is_finished:
            return []
        moves = list(self.position.legal())
        return [*moves, _UNDO] if self.trail else moves

    @property
    def status(self) -> Status:
        if self.stopped:
            return self.stopped
        if self.position.cards_left == 0:
            return "won"
        return "playing" if self.legal else "stuck"

    @property
    def score(self) -> int:
        return self.position.score(self.settings.scoring)

    @property
    def penalty_ms(self) -> int:
        return self.undos * self.settings.undo_penalty_s * 1000

    def after(self, move: AnyMove) -> "Board":
        if self._is_finished:
            raise IllegalMove(f"the run is over ({self.status})")
        undos = self.undos
        if isinstance(move, Undo):
            position, trail = self._undone()
            undos += 1
        else:
            position = self.position.after(move)
            trail = (self.position, self.trail) if self.settings.undo else None
        rev = self._next_rev(write_move(move))
        n = self.n + 1
        scored_n = self.scored_n if position.score(self.settings.scoring) == self.score else n
        return Board(self.settings, position, n, undos, trail, None, rev, scored_n)

    def resigned(self) -> "Board":
        return replace(self, stopped="resigned", rev=self._next_rev("resign"))

    def cut_off(self) -> "Board":
        """The board once the race is over."""
        return replace(self, stopped="timed_out") if self.status == "playing" else self

    @property
    def _is_finished(self) -> bool:
        return bool(self.stopped) or self.position.cards_left == 0 or self.n >= MAX_MOVES

    def _undone(self) -> tuple[Position, _Trail]:
        if not self.settings.undo:
            raise IllegalMove("undo is off in this race")
        if self.trail is None:
            raise IllegalMove("there is no move to take back")
        return self.trail

    def _next_rev(self, change: str) -> str:
        return hashlib.blake2s(f"{self.rev} {change}".encode(), digest_size=8).hexdigest()
