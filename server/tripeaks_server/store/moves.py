"""Committing moves. Those that wait for the same round trip share one script call."""

import asyncio
from collections.abc import Callable
from functools import lru_cache, partial
from typing import Any, NamedTuple

from tripeaks_server.domain import views
from tripeaks_server.domain.board import Board
from tripeaks_server.domain.race import grace_ms
from tripeaks_server.store import keys
from tripeaks_server.store.boards import KnownBoards
from tripeaks_server.store.events import head_of_board_event, step_of
from tripeaks_server.store.redis.calls import RedisCall
from tripeaks_server.store.redis.link import resolving
from tripeaks_server.store.redis.router import Router
from tripeaks_server.store.runs import field_of_move
from tripeaks_server.store.scripts import load_lua

OnCommit = Callable[[Board | Exception | None], None]
"""Is given the board as committed; or None if the stored board was not the one expected, or the
race is sealed; or the failure that leaves the outcome unknown. It must not raise."""

_COMMIT = load_lua("commit_moves", "allow-oom")
_MOST_IN_A_CALL = 500
_REFUSED = -1

# Room, race, player, the board after the move, and whom to tell.
_Move = tuple[str, str, str, Board, OnCommit]


class _Batch(NamedTuple):
    call: RedisCall
    moves: list[_Move]


class MoveStore:
    def __init__(self, router: Router, boards: KnownBoards) -> None:
        self.on_room_due: Callable[[str], None] = lambda code: None
        """Is told the code of a room when a move has brought its race's end forward."""
        self._router = router
        self._boards = boards
        self._batches: dict[int, _Batch] = {}

    def commit(
        self, code: str, race: str, player: str, before: Board, after: Board
    ) -> asyncio.Future[Board | None]:
        """Like `append`, for a caller that waits."""
        committed = asyncio.get_running_loop().create_future()
        self.append(code, race, player, before, after, resolving(committed))
        return committed

    def append(
        self, code: str, race: str, player: str, before: Board, after: Board, tell: OnCommit
    ) -> None:
        """Appends the change that led to `after`, if the stored board is still `before`."""
        partition, race_key, channel = _place_of(code, race)
        shard = partition if self._router.is_sharded else 0
        batch = self._batches.get(shard)
        if batch is None or batch.call.sent or len(batch.moves) >= _MOST_IN_A_CALL:
            batch = self._batches[shard] = _Batch(RedisCall(_COMMIT), [])
        call, moves = batch
        moves.append((code, race, player, after, tell))
        call.keys.append(race_key)
        ending = ""
        if not after.legal:
            grace = grace_ms(after)
            ending = f"{code} {'' if grace is None else grace}"
            call.keys += keys.room(code), keys.deadlines(partition)
        needs_time = after.has_just_scored and after.reached_ms is not None
        call.args += (
            player,
            before.rev,
            after.rev,
            field_of_move(player, after.n),
            after.change,
            views.progress_json(player, after, open_ended=needs_time),
            after.penalty_ms if needs_time else "",
            channel,
            head_of_board_event(race, player, step_of(after)),
            ending,
        )
        if len(moves) == 1:
            self._router.send(call, partial(self._tell_all, batch))

    def _tell_all(self, batch: _Batch, reply: Any) -> None:
        # A call can fail before it is sent, and must then take no more moves.
        batch.call.sent = True
        if isinstance(reply, Exception):
            for *_, tell in batch.moves:
                tell(reply)
            return
        times, due_rooms = reply
        for code in due_rooms:
            self.on_room_due(code)
        for (code, race, player, board, tell), at_ms in zip(batch.moves, times, strict=True):
            if at_ms == _REFUSED:
                tell(None)
                continue
            timed = board.scored_at(at_ms) if board.has_just_scored else board
            self._boards.put(code, race, player, timed)
            tell(timed)


@lru_cache(maxsize=4096)
def _place_of(code: str, race: str) -> tuple[int, str, str]:
    return keys.partition_of_text(code), keys.by_id("race", race), keys.channel(code)
