"""Sparing a racer who moves over REST the checks that their last move has just passed.

A socket's token, address and room are checked when it joins, and again only on news of a
revocation or a ban. A pass does the same for a few seconds of requests.
"""

import asyncio
from dataclasses import dataclass
from time import monotonic

from tripeaks_server.service.background import Background
from tripeaks_server.service.limits.allowances import REQUESTS
from tripeaks_server.service.limits.limits import Caller, Limits
from tripeaks_server.service.races.play import Sender
from tripeaks_server.service.rooms.rooms import Rooms

_LASTS_S = 5
_MOST_MOVES = 50

_Holder = tuple[str, str | None, str]
"""A token, an address and a room's code."""


@dataclass(slots=True)
class _Pass:
    sender: Sender
    moves: int = 0


class Passes:
    def __init__(self, limits: Limits, rooms: Rooms, background: Background) -> None:
        self._limits = limits
        self._rooms = rooms
        self._background = background
        self._valid: dict[_Holder, _Pass] = {}
        self._revoked_at = 0.0

    def issue(self, token: str, sender: Sender, checked_since: float) -> None:
        """Gives a pass, unless a revocation has come since its checks began at `checked_since`."""
        holder = token, sender.address, sender.code
        if checked_since > self._revoked_at and holder not in self._valid:
            issued = self._valid[holder] = _Pass(sender)
            asyncio.get_running_loop().call_later(_LASTS_S, self._end, holder, issued)

    def use(self, holder: _Holder) -> Sender | None:
        """Counts a move against its sender's pass. None if they have none."""
        held = self._valid.get(holder)
        if held is None:
            return None
        held.moves += 1
        if held.moves == _MOST_MOVES:
            self._end(holder, held)
        return held.sender

    def is_held(self, holder: _Holder) -> bool:
        return holder in self._valid

    def revoke_all(self) -> None:
        self._valid.clear()
        self._revoked_at = monotonic()

    def _end(self, holder: _Holder, ended: _Pass) -> None:
        if self._valid.get(holder) is ended:
            del self._valid[holder]
        moves, ended.moves = ended.moves, 0
        if moves:
            self._background.start(self._settle(ended.sender, moves))

    async def _settle(self, sender: Sender, moves: int) -> None:
        """Catches up on what a pass skipped: its moves count as requests, and as signs of life."""
        await self._limits.give_back(Caller(sender.address), REQUESTS, -moves)
        await self._rooms.seen_over_rest(sender.code, sender.player)
