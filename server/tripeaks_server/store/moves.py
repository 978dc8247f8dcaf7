"""Committing moves. Those that wait for the same round trip share one script call a partition."""

import asyncio
from enum import IntEnum

from tripeaks_protocol.games import AnyMove
from tripeaks_server.domain.board import Board
from tripeaks_server.domain.race import grace_ms
from tripeaks_server.games.notation import write_move
from tripeaks_server.store import events, keys
from tripeaks_server.store.link import Call
from tripeaks_server.store.races import RESIGN
from tripeaks_server.store.router import Router
from tripeaks_server.store.scripts import Script

_COMMIT = Script("commit_moves", "allow-oom")
_MOST_IN_A_CALL = 500


class Outcome(IntEnum):
    REFUSED = 0
    """The board is not the one expected, or the race is sealed."""
    COMMITTED = 1
    ROOM_IS_DUE = 2
    """Committed, and it moved the end of the race."""


class MoveStore:
    def __init__(self, router: Router) -> None:
        self._router = router
        self._groups: dict[int, tuple[Call, asyncio.Task[list[int]]]] = {}

    async def commit(
        self,
        code: str,
        move: AnyMove | None,
        before: Board,
        after: Board,
        event: events.BoardChanged,
    ) -> Outcome:
        """Appends a move, or with None a resignation, if the stored board is still `before`."""
        call, outcomes = self._open_group(keys.partition_of_text(code))
        place = len(call.keys) // 2
        grace = grace_ms(after)
        call.keys += (keys.by_id("race", event.race), keys.room(code))
        call.args += (
            code,
            event.player,
            before.rev,
            after.rev,
            RESIGN if move is None else write_move(move),
            event.progress,
            int(after.status != "playing"),
            "" if grace is None else grace,
            keys.channel(code),
            events.encode([event]),
        )
        return Outcome((await asyncio.shield(outcomes))[place])

    def _open_group(self, partition: int) -> tuple[Call, asyncio.Task[list[int]]]:
        if group := self._groups.get(partition):
            call, outcomes = group
            if not call.sent and not outcomes.done() and len(call.keys) < 2 * _MOST_IN_A_CALL:
                return group
        call = Call(_COMMIT, [keys.deadlines(partition)])
        group = self._groups[partition] = call, asyncio.create_task(self._router.send(call))
        return group
