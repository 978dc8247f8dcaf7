"""Committing moves. Those that wait for the same round trip share one script call."""

import asyncio
from collections.abc import Callable
from functools import lru_cache, partial
from typing import Any

from pydantic_core import to_json

from tripeaks_server.domain.race.board import Board
from tripeaks_server.domain.race.lag import Claim
from tripeaks_server.domain.race.race import grace_ms
from tripeaks_server.store import keys, progress
from tripeaks_server.store.lua import load_lua
from tripeaks_server.store.notices import step_of
from tripeaks_server.store.race.boards import KnownBoards
from tripeaks_server.store.race.runs import field_of_move
from tripeaks_server.store.redis.batching import resolving
from tripeaks_server.store.redis.connection import RedisCall
from tripeaks_server.store.redis.router import Router

OnCommit = Callable[[Board | Exception | None], None]
"""Is called when a move's commit ends, and must not raise.

It gets the new board; or None if the stored board had changed or the race was over; or an
exception, after which the move may or may not be stored.
"""

_COMMIT = load_lua("commit_moves", "allow-oom")
_MOST_IN_A_CALL = 500
_REFUSED = -1

# The player, the board after the move, the lag credit that it may earn, and whom to tell.
_Move = tuple[str, Board, Claim | None, OnCommit]


class _MovesCall(RedisCall):
    """One call of the script. It takes moves until it is sent."""

    def __init__(self) -> None:
        super().__init__(_COMMIT)
        self.size = 0
        self.races: dict[tuple[str, str], tuple[list[object], list[_Move]]] = {}
        """By room and race: the values for the script, and the moves that they stand for."""

    def place_of(self, key: str) -> int:
        """Adds a key, and gives its place in the script's KEYS."""
        self.keys.append(key)
        return len(self.keys)

    def packed(self) -> bytes:
        # A call that Redis did not run is packed again.
        if not self.args:
            self.args = [to_json([values for values, _ in self.races.values()])]
            for values, _ in self.races.values():
                values.clear()
        return super().packed()


class MoveStore:
    def __init__(self, router: Router, boards: KnownBoards) -> None:
        self.on_room_due: Callable[[str], None] = lambda code: None
        """Is told the code of a room when a move has brought its race's end forward."""
        self._router = router
        self._boards = boards
        self._batches: dict[int, _MovesCall] = {}

    def commit(
        self,
        code: str,
        race: str,
        player: str,
        before: Board,
        after: Board,
        claim: Claim | None = None,
    ) -> asyncio.Future[Board | None]:
        """Like `append`, for a caller that waits."""
        committed = asyncio.get_running_loop().create_future()
        self.append(code, race, player, before, after, claim, resolving(committed))
        return committed

    def append(
        self,
        code: str,
        race: str,
        player: str,
        before: Board,
        after: Board,
        claim: Claim | None,
        tell: OnCommit,
    ) -> None:
        """Appends the change that led to `after`, if the stored board is still `before`."""
        shard = keys.partition_of_id(race) if self._router.is_sharded else 0
        batch = self._batches.get(shard)
        if batch is None or batch.sent or batch.size >= _MOST_IN_A_CALL:
            batch = self._batches[shard] = _MovesCall()
        if (of_race := batch.races.get((code, race))) is None:
            race_key, channel = _keys_of(code, race)
            head = [batch.place_of(race_key), code, channel, f"moves\t{race}"]
            of_race = batch.races[code, race] = head, []
        values, moves = of_race
        needs_time = after.rule == "time" and after.has_just_scored
        values += (
            player,
            field_of_move(player, after.n),
            before.rev,
            after.rev,
            after.change,
            str(step_of(after)),
            progress.counts_of(after) if needs_time else progress.write(after),
            needs_time and after.penalty_ms,
            before.lag.earned_ms if before.lag else 0,
            claim.from_ms if claim else 0,
            claim.most_ms if claim else 0,
            after.status != "playing" and _ending(batch, code, after),
        )
        moves.append((player, after, claim, tell))
        batch.size += 1
        if batch.size == 1:
            self._router.send(batch, partial(self._tell_all, batch))

    def _tell_all(self, batch: _MovesCall, reply: Any) -> None:
        # A call can fail before it is sent, and must then take no more moves.
        batch.sent = True
        if isinstance(reply, Exception):
            for _, moves in batch.races.values():
                for *_, tell in moves:
                    tell(reply)
            return
        times, due_rooms = iter(reply[0]), reply[1]
        for code in due_rooms:
            self.on_room_due(code)
        for (code, race), (_, moves) in batch.races.items():
            for (player, board, claim, tell), at_ms in zip(moves, times, strict=False):
                if at_ms == _REFUSED:
                    tell(None)
                    continue
                timed = board.timed(at_ms, claim.credit_ms(at_ms) if claim else 0)
                self._boards.put(code, race, player, timed)
                tell(timed)
        # An idle gateway would otherwise keep these boards and sockets until its next batch.
        batch.races.clear()


def _ending(batch: _MovesCall, code: str, board: Board) -> dict[str, int]:
    deadlines = keys.deadlines(keys.partition_of_text(code))
    ending = {"room": batch.place_of(keys.room(code)), "deadlines": batch.place_of(deadlines)}
    grace = grace_ms(board)
    return ending if grace is None else ending | {"grace_ms": grace}


@lru_cache(maxsize=4096)
def _keys_of(code: str, race: str) -> tuple[str, str]:
    return keys.by_id("race", race), keys.channel(code)
