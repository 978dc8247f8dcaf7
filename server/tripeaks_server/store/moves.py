"""Committing moves. Those that wait for the same round trip share one script call."""

import asyncio
from enum import IntEnum
from functools import lru_cache

from tripeaks_protocol.games import AnyMove
from tripeaks_server.domain.board import Board
from tripeaks_server.domain.race import grace_ms
from tripeaks_server.games.notation import write_move
from tripeaks_server.store import events, keys
from tripeaks_server.store.link import Call
from tripeaks_server.store.races import RESIGN
from tripeaks_server.store.router import Router, unavailable
from tripeaks_server.store.scripts import Script

_COMMIT = Script("commit_moves", "allow-oom")
_MOST_IN_A_CALL = 500


class Outcome(IntEnum):
    REFUSED = 0
    """The board is not the one expected, or the race is sealed."""
    COMMITTED = 1
    ROOM_IS_DUE = 2
    """Committed, and it moved the end of the race."""


class _Group:
    """One script call, and those who wait for it."""

    def __init__(self, router: Router) -> None:
        self.call = Call(_COMMIT)
        self.waiting: list[asyncio.Future[int]] = []
        self._sending = asyncio.create_task(router.send(self.call))
        self._sending.add_done_callback(self._tell)

    @property
    def is_open(self) -> bool:
        return not (self.call.sent or self._sending.done()) and len(self.waiting) < _MOST_IN_A_CALL

    def _tell(self, sending: asyncio.Task[list[int]]) -> None:
        error = unavailable() if sending.cancelled() else sending.exception()
        for place, waiter in enumerate(self.waiting):
            if waiter.done():
                continue
            if error:
                waiter.set_exception(error)
            else:
                waiter.set_result(sending.result()[place])


class MoveStore:
    def __init__(self, router: Router) -> None:
        self._router = router
        self._groups: dict[int, _Group] = {}

    def commit(
        self,
        code: str,
        move: AnyMove | None,
        before: Board,
        after: Board,
        event: events.BoardChanged,
    ) -> asyncio.Future[int]:
        """Appends a move, or with None a resignation, if the stored board is still `before`.

        The future gives an Outcome.
        """
        partition, touched, channel = _place_of(code, event.race)
        # A cluster refuses one call across partitions.
        shared = partition if self._router.is_cluster else 0
        group = self._groups.get(shared)
        if group is None or not group.is_open:
            group = self._groups[shared] = _Group(self._router)
        is_finished = after.status != "playing"
        grace = grace_ms(after) if is_finished else None
        group.call.keys += touched
        group.call.args += (
            code,
            event.player,
            before.rev,
            after.rev,
            RESIGN if move is None else write_move(move),
            event.progress,
            "1" if is_finished else "0",
            "" if grace is None else grace,
            channel,
            events.encode_one(event),
        )
        group.waiting.append(outcome := asyncio.get_running_loop().create_future())
        return outcome


@lru_cache(maxsize=4096)
def _place_of(code: str, race: str) -> tuple[int, tuple[str, ...], str]:
    partition = keys.partition_of_text(code)
    touched = keys.by_id("race", race), keys.room(code), keys.deadlines(partition)
    return partition, touched, keys.channel(code)
