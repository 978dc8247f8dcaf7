"""Fan-out to the sockets that this gateway holds in one room. Nothing here waits."""

import asyncio
from collections.abc import Callable, Mapping

from tripeaks_protocol.errors import CloseCode
from tripeaks_protocol.messages import Snapshot
from tripeaks_server.domain.chat import LINES_KEPT
from tripeaks_server.service.coalescing import Coalescing
from tripeaks_server.service.viewer import Viewer
from tripeaks_server.store.events import (
    BoardChanged,
    ChatSaid,
    ChatStruck,
    PlayerDeleted,
    RoomChanged,
    RoomExpired,
    decode,
    step_of,
)

# A cluster passes events from node to node, so those of a master that was replaced can come late.
_STRAGGLERS_S = 2


class Audience:
    """Passes a room's events on in order, and keeps the latest for snapshots that they overtook."""

    def __init__(
        self,
        code: str,
        coalescing: Coalescing,
        on_gap: Callable[["Audience"], None],
        on_presence_lost: Callable[["Audience"], None],
        is_on_cluster: bool,
    ) -> None:
        self.code = code
        self.viewers: set[Viewer] = set()
        self.players: dict[str, list[Viewer]] = {}
        self.gaps = 0
        """How often what was heard has been forgotten."""
        self._coalescing = coalescing
        self._flush: asyncio.TimerHandle | None = None
        self._is_on_cluster = is_on_cluster
        self._second_look: asyncio.TimerHandle | None = None
        self._on_gap = on_gap
        self._on_presence_lost = on_presence_lost
        self._room: RoomChanged | None = None
        self._race: str | None = None
        self._progress: dict[str, tuple[int, str]] = {}
        self._unsent: dict[str, str] = {}
        self._chat: list[ChatSaid] = []

    def add(self, viewer: Viewer) -> None:
        self.viewers.add(viewer)
        if viewer.player:
            self.players.setdefault(viewer.player, []).append(viewer)

    def remove(self, viewer: Viewer) -> None:
        self.viewers.remove(viewer)
        if viewer.player:
            self.players[viewer.player].remove(viewer)
            if not self.players[viewer.player]:
                del self.players[viewer.player]
        if not self.viewers and self._second_look:
            self._second_look.cancel()

    def hear(self, message: str) -> None:
        steps = 0
        for event in decode(message):
            match event:
                case BoardChanged():
                    steps += 1
                    self._board_changed(event)
                case RoomChanged() if self._room and event.version <= self._room.version:
                    # One of the two is from a history that a failover undid.
                    self._start_afresh()
                case RoomChanged():
                    self._room_changed(event)
                case ChatSaid():
                    self._chat = [*self._chat, event][-LINES_KEPT:]
                    self._broadcast(event.frame)
                case ChatStruck():
                    self._start_afresh()
                case PlayerDeleted(player):
                    for viewer in self.players.get(player, ()):
                        viewer.close(CloseCode.UNAUTHORIZED)
                case RoomExpired():
                    self.close(CloseCode.ROOM_NOT_FOUND)
        window_s = self._coalescing.window_s(len(self.viewers), steps)
        if self._unsent and self._flush is None:
            if window_s:
                self._flush = asyncio.get_running_loop().call_later(window_s, self._send_progress)
            else:
                self._send_progress()

    def missed(self) -> None:
        # After a failover the truth may be older than what was heard.
        self._start_afresh()
        if self._second_look:
            self._second_look.cancel()
        if self._is_on_cluster:
            loop = asyncio.get_running_loop()
            self._second_look = loop.call_later(_STRAGGLERS_S, self._start_afresh)

    def show(self, viewer: Viewer, room: RoomChanged, snapshot: Snapshot) -> None:
        """Sends a snapshot and what is newer. All that is older must have been heard by now."""
        # What is being held back may be older than the snapshot, so it can't come after it.
        self._send_progress()
        send = viewer.outlet.send_frame
        send(snapshot.model_dump_json())
        viewer.start_from(snapshot.board)
        if self._room and self._room.version > room.version:
            room = self._room
            send(room.frame)
        if self._race == room.race:
            race = snapshot.room.race
            shown = snapshot.progress if race and race.id == room.race else []
            steps = {progress.player: step_of(progress) for progress in shown}
            newer = {
                p: text for p, (step, text) in self._progress.items() if step > steps.get(p, -1)
            }
            if frame := self._progress_frame(newer, viewer.player):
                send(frame)
        last_line = snapshot.chat[-1].number if snapshot.chat else 0
        for said in self._chat:
            if said.number > last_line and snapshot.room.settings.chat:
                send(said.frame)
        self._check_seat(viewer, room)

    def offer(self, event: BoardChanged) -> None:
        """Passes a board to its owner's sockets, unless its race has been left behind."""
        if event.race == self._race:
            for viewer in self.players.get(event.player, ()):
                viewer.offer(event)

    def close(self, code: CloseCode) -> None:
        for viewer in self.viewers:
            viewer.close(code)

    def _start_afresh(self) -> None:
        """Forgets all that was heard, and has every socket sent a new snapshot."""
        self.gaps += 1
        self._room = None
        self._chat.clear()
        self._follow(None)
        for viewer in self.viewers:
            viewer.live = False
        self._on_gap(self)

    def _follow(self, race: str | None) -> None:
        self._race = race
        self._unsent.clear()
        self._progress.clear()
        for viewer in self.viewers:
            viewer.forget_offers()

    def _room_changed(self, room: RoomChanged) -> None:
        self._send_progress()
        self._room = room
        if room.race != self._race:
            self._follow(room.race)
        self._broadcast(room.frame)
        for viewer in self.viewers:
            if viewer.live:
                self._check_seat(viewer, room)

    def _check_seat(self, viewer: Viewer, room: RoomChanged) -> None:
        if viewer.player is None:
            return
        if viewer.player not in room.connected:
            viewer.close(CloseCode.REMOVED if viewer.player in room.removed else CloseCode.LEFT)
        elif not room.connected[viewer.player]:
            # Another gateway took this one for dead.
            self._on_presence_lost(self)

    def _board_changed(self, event: BoardChanged) -> None:
        if event.race != self._race:
            self._follow(event.race)
        if event.player not in self._progress or event.step > self._progress[event.player][0]:
            self._progress[event.player] = (event.step, event.progress)
            self._unsent[event.player] = event.progress
        self.offer(event)

    def _broadcast(self, frame: str) -> None:
        for viewer in self.viewers:
            if viewer.live:
                viewer.outlet.send_frame(frame)

    def _send_progress(self) -> None:
        if self._flush:
            self._flush.cancel()
        unsent, self._unsent, self._flush = self._unsent, {}, None
        if not unsent:
            return
        shared = self._progress_frame(unsent, None)
        for viewer in self.viewers:
            # A racer's own progress is in their board, and could arrive after a newer ack.
            own = viewer.player in unsent
            frame = self._progress_frame(unsent, viewer.player) if own else shared
            if frame and viewer.live:
                viewer.outlet.send_frame(frame)

    def _progress_frame(self, progress: Mapping[str, str], leave_out: str | None) -> str | None:
        players = ",".join([text for player, text in progress.items() if player != leave_out])
        if not players:
            return None
        return f'{{"type":"progress","race":"{self._race}","players":[{players}]}}'
