"""A host's `start` command: fetch the deal and any bots or ghosts, and then begin the race."""

import asyncio
import contextlib
from collections.abc import Callable
from weakref import WeakValueDictionary

from tripeaks_protocol.commands import Start
from tripeaks_protocol.refusal import Refusal
from tripeaks_server.domain.room import lifecycle
from tripeaks_server.domain.room.change import Change
from tripeaks_server.domain.room.deciding import Decide, refusing
from tripeaks_server.domain.room.lineup import Lineup
from tripeaks_server.domain.room.origins import AttemptAt, Friends
from tripeaks_server.domain.room.room import Room
from tripeaks_server.service.challenges import Challenges
from tripeaks_server.service.races.dealer import Dealer
from tripeaks_server.service.races.play import Sender
from tripeaks_server.service.rooms.transitions import Transitions
from tripeaks_server.store.keys import new_secret
from tripeaks_server.store.store import Store
from tripeaks_server.store.transactions import tries

Checked = Callable[[Room, int], Room]
"""Gives the room as the host's command finds it, or refuses the start."""


class _Outdated(Exception):
    """The room changed while its lineup was being fetched."""


class Starts:
    def __init__(
        self, store: Store, transitions: Transitions, dealer: Dealer, challenges: Challenges
    ) -> None:
        self._store = store
        self._transitions = transitions
        self._dealer = dealer
        self._challenges = challenges
        self._turns: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()

    async def start(
        self, sender: Sender, command: Start, checked: Checked, key: str | None
    ) -> None:
        """Starts a race. A second start waits its turn, so it is refused without using a deal."""
        async with self._turns.setdefault(sender.code, asyncio.Lock()):
            for _ in tries():
                room, now = await self._transitions.read(sender.code)
                try:
                    lineup = await self._line_up(checked(room, now), sender, command, now)
                    decide = _starting(lineup, checked)
                except Refusal as refusal:
                    if key is None or refusal.code.retry:
                        raise
                    # The key may have an earlier outcome. If not, this refusal is recorded as it.
                    decide = refusing(refusal)
                with contextlib.suppress(_Outdated):
                    await self._transitions.change(sender.code, decide, key)
                    return

    async def _line_up(self, room: Room, sender: Sender, command: Start, now: int) -> Lineup:
        match room.origin:
            case AttemptAt() as attempt:
                return await self._challenges.line_up(room, attempt, now, sender.address)
            case Friends() if command.same_deal:
                last = await self._store.races.load(room.race.id) if room.race else None
                deal = lifecycle.deal_to_repeat(
                    room, last.race if last else None, new_secret(), now
                )
                return await self._dealer.line_up(room, repeat=deal)
            case _:
                return await self._dealer.line_up(room)


def _starting(lineup: Lineup, checked: Checked) -> Decide:
    def decide(room: Room, now: int) -> Change:
        room = checked(room, now)
        if not lineup.fits(room):
            raise _Outdated
        return lifecycle.start(room, lineup, now)

    return decide
