"""An audience is the sockets that this gateway holds in one room. Nothing here waits."""

import asyncio
from dataclasses import dataclass, field
from time import monotonic
from typing import Protocol

from tripeaks_protocol.errors import CloseCode
from tripeaks_protocol.messages import Snapshot
from tripeaks_protocol.refusal import Refusal
from tripeaks_server.domain.room.chat import LINES_KEPT
from tripeaks_server.service.live.coalescing import Alarms, Coalescing
from tripeaks_server.service.live.progress import RaceProgress
from tripeaks_server.service.live.viewer import Viewer
from tripeaks_server.service.live.watchers import Watchers
from tripeaks_server.store.notices import (
    BoardChanged,
    ChatSaid,
    ChatStruck,
    MovesMade,
    Notice,
    PlayerBanned,
    PlayerDeleted,
    RoomChanged,
    RoomExpired,
    decode,
)

_OWED_FRAMES_INTERVAL_S = 0.1
# Progress that is nearly due goes out with the step that comes then, and so beside that step's ack.
_NEARLY_DUE = 0.25


class Keeper(Protocol):
    """What an audience asks of `Delivery`, which does whatever needs Redis."""

    def resync_soon(self, audience: "Audience") -> None:
        """Sends a new snapshot to each viewer that is not live."""

    def report_presence_soon(self, code: str) -> None: ...


@dataclass(slots=True, eq=False, repr=False)
class Audience:
    """Passes a room's notices on in order, and keeps the latest to send after a slow snapshot."""

    code: str
    _keeper: Keeper
    _coalescing: Coalescing
    _alarms: Alarms
    stragglers_s: float
    """How long after a failover the old master's notices may still come."""
    watchers: Watchers
    viewers: set[Viewer] = field(default_factory=set)
    players: dict[str, list[Viewer]] = field(default_factory=dict)
    gaps: int = 0
    """How many times notices may have been missed. A snapshot read across a gap is read again."""
    _room: RoomChanged | None = None
    _progress: RaceProgress = field(default_factory=lambda: RaceProgress(None))
    _chat: list[ChatSaid] = field(default_factory=list)
    _progress_alarm: int | None = None
    _progress_due_at: float = 0.0
    _owed_timer: asyncio.TimerHandle | None = None
    _stragglers_timer: asyncio.TimerHandle | None = None

    def add(self, viewer: Viewer) -> None:
        self.viewers.add(viewer)
        if viewer.player:
            self.players.setdefault(viewer.player, []).append(viewer)

    def remove(self, viewer: Viewer) -> None:
        self.viewers.remove(viewer)
        self.watchers.remove(viewer)
        if viewer.player:
            self.players[viewer.player].remove(viewer)
            if not self.players[viewer.player]:
                del self.players[viewer.player]
        if not self.viewers and self._stragglers_timer:
            self._stragglers_timer.cancel()

    def show(self, viewer: Viewer, room: RoomChanged, snapshot: Snapshot) -> None:
        """Sends a snapshot and what is newer. All that is older must have been heard by now."""
        # What is being held back may be older than the snapshot, so it can't come after it.
        viewer.is_live = False
        self._send_progress()
        viewer.outlet.send(snapshot.model_dump_json())
        viewer.start_from(snapshot.board)
        self.watchers.start_again(viewer)
        # A race's steps come after the news of its start, and before its results.
        has_begun = self._progress.race == room.race and snapshot.room.phase != "countdown"
        if has_begun:
            self._progress.send_newer(viewer, snapshot.progress)
        if self._room and self._room.version > room.version:
            room = self._room
            viewer.outlet.send(room.frame)
        if not has_begun and self._progress.race == room.race:
            self._progress.send_newer(viewer)
        last_line = snapshot.chat[-1].number if snapshot.chat else 0
        for said in self._chat:
            if said.number > last_line and snapshot.room.settings.chat:
                viewer.outlet.send(said.frame)
        self._check_seat(viewer, room)

    def offer(self, notice: BoardChanged) -> None:
        """Passes a board to its owner's sockets, unless its race has been left behind."""
        if notice.race == self._progress.race:
            for viewer in self.players.get(notice.player, ()):
                viewer.offer(notice.race, notice.step, notice.board)

    def offer_to_watchers(self, race: str, player: str, step: int, board: str) -> None:
        if self.watchers.offer(race, player, step, board):
            self._send_owed_soon()

    def close(self, code: CloseCode) -> None:
        for viewer in list(self.viewers):
            viewer.close(code)

    # What the subscription calls

    def hear(self, message: str) -> None:
        steps = 0
        for notice in decode(message):
            if type(notice) is MovesMade:
                for player, step, progress in notice.moves:
                    self._hear_step(notice.race, player, step, progress, "")
                steps += len(notice.moves)
            elif type(notice) is BoardChanged:
                self._hear_step(
                    notice.race, notice.player, notice.step, notice.progress, notice.board
                )
                steps += 1
            else:
                self._hear_of_room(notice)
        if steps:
            window_s = self._coalescing.window_s(self.code, len(self.viewers), steps)
            self._send_progress_within(window_s)

    def missed(self) -> None:
        # After a failover the truth may be older than what was heard.
        self._start_afresh()
        if self._stragglers_timer:
            self._stragglers_timer.cancel()
        if self.stragglers_s:
            loop = asyncio.get_running_loop()
            self._stragglers_timer = loop.call_later(self.stragglers_s, self._start_afresh)

    def _hear_step(self, race: str, player: str, step: int, progress: str, board: str) -> None:
        if race != self._progress.race:
            self._follow(race)
        self._progress.note(player, step, progress)
        for viewer in self.players.get(player, ()):
            viewer.offer(race, step, board)
        if self.watchers.viewers:
            self.offer_to_watchers(race, player, step, board)

    # The room

    def _hear_of_room(self, notice: Notice) -> None:
        match notice:
            case RoomChanged() if self._room and notice.version <= self._room.version:
                # One of the two is from a history that a failover undid.
                self._start_afresh()
            case RoomChanged():
                self._room_changed(notice)
            case ChatSaid():
                self._chat = [*self._chat, notice][-LINES_KEPT:]
                for viewer in self.viewers:
                    if viewer.is_live:
                        viewer.outlet.send(notice.frame)
            case ChatStruck():
                self._start_afresh()
            case PlayerDeleted(player):
                for viewer in self.players.get(player, ()):
                    viewer.close(CloseCode.UNAUTHORIZED)
            case PlayerBanned(player, until):
                for viewer in self.players.get(player, ()):
                    viewer.close(CloseCode.BANNED, Refusal("banned", until=until))
            case RoomExpired():
                self.close(CloseCode.ROOM_NOT_FOUND)

    def _room_changed(self, room: RoomChanged) -> None:
        is_urgent = self._room is None or room.stage != self._room.stage
        self._room, now = room, monotonic()
        if is_urgent:
            self._send_progress()
        for viewer in self.viewers:
            if not viewer.is_live:
                continue
            viewer.owed_room = room.frame
            if is_urgent and viewer.is_owed_progress:
                self._progress.send_newer(viewer)
            if is_urgent or viewer.can_take_room(now):
                viewer.send_owed_room(now)
            else:
                self._send_owed_soon()
            self._check_seat(viewer, room)
        if room.race != self._progress.race:
            self._follow(room.race)

    def _check_seat(self, viewer: Viewer, room: RoomChanged) -> None:
        if viewer.player is None:
            return
        if viewer.player not in room.connected:
            viewer.send_owed_room(monotonic())
            viewer.close(CloseCode.REMOVED if viewer.player in room.removed else CloseCode.LEFT)
        elif not room.connected[viewer.player]:
            # Another gateway took this one for dead.
            self._keeper.report_presence_soon(self.code)

    def _start_afresh(self) -> None:
        """Forgets all that was heard, and has every socket sent a new snapshot."""
        self.gaps += 1
        self._room = None
        self._chat.clear()
        self._follow(None)
        for viewer in self.viewers:
            viewer.is_live = False
        self._keeper.resync_soon(self)

    def _follow(self, race: str | None) -> None:
        self._progress = RaceProgress(race)
        for viewer in self.viewers:
            viewer.forget_offers()

    # What is held back

    def _send_progress_within(self, window_s: float) -> None:
        now = monotonic()
        if not window_s or (self._progress_alarm and now >= self._progress_due_at):
            self._send_progress()
        elif self._progress_alarm is None:
            self._progress_due_at = now + window_s * (1 - _NEARLY_DUE)
            self._progress_alarm = self._alarms.add(window_s, self._send_progress)

    def _send_progress(self) -> None:
        if self._progress_alarm:
            self._alarms.cancel(self._progress_alarm, self._send_progress)
            self._progress_alarm = None
        if self._progress.unsent and self._progress.send_unsent(self.viewers):
            self._send_owed_soon()

    def _send_owed_soon(self) -> None:
        if self._owed_timer is None:
            loop = asyncio.get_running_loop()
            self._owed_timer = loop.call_later(_OWED_FRAMES_INTERVAL_S, self._send_owed)

    def _send_owed(self) -> None:
        self._owed_timer, now = None, monotonic()
        for viewer in self.viewers:
            if not viewer.is_live:
                continue
            if viewer.is_owed_progress and not viewer.outlet.is_behind:
                self._progress.send_newer(viewer)
            if viewer.owed_room and viewer.can_take_room(now):
                viewer.send_owed_room(now)
            if not viewer.send_owed_boards() or viewer.is_owed_progress or viewer.owed_room:
                self._send_owed_soon()
