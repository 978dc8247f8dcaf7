"""Bugs to plant in a gateway, to show that a run would catch them."""

import asyncio
import time
from collections.abc import Callable
from dataclasses import replace
from typing import Any
from unittest.mock import patch

from tripeaks_protocol.commands import MakeMove
from tripeaks_server.domain.event import scoring
from tripeaks_server.domain.race import judging
from tripeaks_server.domain.race.board import Board
from tripeaks_server.domain.race.lag import Claim
from tripeaks_server.service.ledger.batch import Batch
from tripeaks_server.store.ledger.careers import LedgerStore
from tripeaks_server.store.race.moves import MoveStore, OnCommit
from tripeaks_server.store.redis.replicas import Replicas
from tripeaks_server.store.room.rooms import RoomStore, StoredRoom


def _ack_before_commit() -> None:
    append = MoveStore.append

    def without_waiting(
        moves: MoveStore,
        code: str,
        race: str,
        player: str,
        before: Board,
        after: Board,
        claim: Claim | None,
        tell: OnCommit,
    ) -> None:
        append(moves, code, race, player, before, after, claim, lambda outcome: None)
        asyncio.get_running_loop().call_soon(tell, after)

    patch.object(MoveStore, "append", without_waiting).start()


def _ack_before_replica() -> None:
    patch.object(Replicas, "note_on", lambda *arguments: None).start()


def _apply_resends() -> None:
    make_move = judging.make_move

    def as_the_next_move(board: Board, command: MakeMove) -> Board:
        return make_move(board, command.model_copy(update={"n": board.n + 1}))

    patch.object(judging, "is_resend", lambda run, command: False).start()
    patch.object(judging, "make_move", as_the_next_move).start()


def _count_twice() -> None:
    """Whoever finds a race in an outbox counts it, even if that has been done."""
    patch.object(LedgerStore, "mark_counted", lambda *arguments: None).start()


def _rate_ghosts() -> None:
    """A player's rating gains a little whenever their run is played back."""
    commit = Batch.commit

    async def with_the_ghosts(batch: Batch) -> bool:
        for player, career in batch.ghosts.items():
            career = batch.careers.get(player, career)
            skill = career.skill("tri_peaks")
            batch.careers[player] = career.with_skill("tri_peaks", replace(skill, mu=skill.mu + 1))
        return await commit(batch)

    patch.object(Batch, "commit", with_the_ghosts).start()


def _score_twice() -> None:
    after_round = scoring.after_round

    def twice(totals: Any, field: Any, earlier_rounds: int) -> Any:
        return after_round(dict(after_round(totals, field, earlier_rounds)), field, earlier_rounds)

    patch.object(scoring, "after_round", twice).start()


def _trust_own_clock() -> None:
    load = RoomStore.load

    async def by_the_wall_clock(*arguments: Any) -> StoredRoom:
        return replace(await load(*arguments), now=round(time.time() * 1000))

    patch.object(RoomStore, "load", by_the_wall_clock).start()


BUGS: dict[str, Callable[[], None]] = {
    "ack-before-commit": _ack_before_commit,
    "ack-before-replica": _ack_before_replica,
    "apply-resends": _apply_resends,
    "count-twice": _count_twice,
    "rate-ghosts": _rate_ghosts,
    "score-twice": _score_twice,
    "trust-own-clock": _trust_own_clock,
}
