"""Committing moves. Those that wait for the same round trip share one script call."""

import asyncio
from functools import lru_cache
from typing import NamedTuple

from tripeaks_server.domain import views
from tripeaks_server.domain.board import Board
from tripeaks_server.domain.race import grace_ms
from tripeaks_server.store import keys
from tripeaks_server.store.events import head_of_board_event, step_of
from tripeaks_server.store.redis.calls import RedisCall
from tripeaks_server.store.redis.router import Router, unavailable
from tripeaks_server.store.scripts import load_lua

_COMMIT = load_lua("commit_moves", "allow-oom")
_MOST_IN_A_CALL = 500

REFUSED = 0
"""The board is not the one expected, or the race is sealed."""
ROOM_IS_DUE = 2
"""Committed, and it moved the end of the race."""


class Commit(NamedTuple):
    outcome: int
    """REFUSED, ROOM_IS_DUE, or 1 for any other commit."""
    at_ms: int
    """The move's time in its race."""


class _Group:
    """One script call, and those who wait for it."""

    def __init__(self, router: Router) -> None:
        self.call = RedisCall(_COMMIT)
        self.waiting: list[asyncio.Future[Commit]] = []
        self._sending = asyncio.create_task(router.send(self.call))
        self._sending.add_done_callback(self._tell)

    @property
    def is_open(self) -> bool:
        return not (self.call.sent or self._sending.done()) and len(self.waiting) < _MOST_IN_A_CALL

    def _tell(self, sending: asyncio.Task[list[list[int]]]) -> None:
        error = unavailable() if sending.cancelled() else sending.exception()
        outcomes = [] if error else sending.result()
        for place, waiter in enumerate(self.waiting):
            if waiter.done():
                continue
            if error:
                waiter.set_exception(error)
            else:
                waiter.set_result(Commit(*outcomes[place]))


class MoveStore:
    def __init__(self, router: Router) -> None:
        self._router = router
        self._groups: dict[int, _Group] = {}
        self._loop = asyncio.get_running_loop()

    def commit(
        self, code: str, race_id: str, player: str, before: Board, after: Board
    ) -> asyncio.Future[Commit]:
        """Appends the change that led to `after`, if the stored board is still `before`."""
        partition, race, channel = _place_of(code, race_id)
        shared = partition if self._router.is_sharded else 0
        group = self._groups.get(shared)
        if group is None or not group.is_open:
            group = self._groups[shared] = _Group(self._router)
        call, ending = group.call, ""
        call.keys.append(race)
        if not after.legal:
            grace = grace_ms(after)
            ending = f"{code} {'' if grace is None else grace}"
            call.keys += keys.room(code), keys.deadlines(partition)
        needs_time = after.has_just_scored and after.reached_ms is not None
        call.args += (
            player,
            before.rev,
            after.rev,
            after.change,
            views.progress_json(player, after, open_ended=needs_time),
            after.penalty_ms if needs_time else "",
            channel,
            head_of_board_event(race_id, player, step_of(after)),
            ending,
        )
        group.waiting.append(outcome := self._loop.create_future())
        return outcome


@lru_cache(maxsize=4096)
def _place_of(code: str, race: str) -> tuple[int, str, str]:
    return keys.partition_of_text(code), keys.by_id("race", race), keys.channel(code)
