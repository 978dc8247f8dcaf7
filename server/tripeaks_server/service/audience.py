"""Fan-out to the sockets that this gateway holds in one room. Nothing here waits."""

from collections.abc import Callable, Iterable, Mapping

from tripeaks_protocol.errors import CloseCode
from tripeaks_protocol.messages import Snapshot
from tripeaks_server.service.viewer import Viewer
from tripeaks_server.store.events import BoardChanged, Event, RoomChanged, RoomExpired, step_of


class Audience:
    """Events and snapshots overtake each other, so it remembers the newest state it has sent."""

    def __init__(
        self,
        code: str,
        on_gap: Callable[["Audience"], None],
        on_presence_lost: Callable[["Audience"], None],
    ) -> None:
        self.code = code
        self.viewers: set[Viewer] = set()
        self.players: dict[str, list[Viewer]] = {}
        self.gaps = 0
        """How often the subscription has broken."""
        self._on_gap = on_gap
        self._on_presence_lost = on_presence_lost
        self._room: RoomChanged | None = None
        self._progress: dict[str, tuple[int, str]] = {}
        self._unsent: dict[str, str] = {}
        self._early: dict[str, BoardChanged] = {}
        """Boards heard before it is known which race is on."""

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

    def hear(self, published: Iterable[Event]) -> None:
        for event in published:
            match event:
                case BoardChanged():
                    self._board_changed(event)
                case RoomChanged():
                    self._room_changed(event)
                case RoomExpired():
                    self.close(CloseCode.ROOM_NOT_FOUND)
        self._send_progress()

    def missed(self) -> None:
        # After a failover the truth may be older than what was sent, so forget it all.
        self.gaps += 1
        self._room = None
        self._progress.clear()
        self._early.clear()
        for viewer in self.viewers:
            viewer.live = False
            viewer.forget_offers()
        self._on_gap(self)

    def show(self, viewer: Viewer, room: RoomChanged, snapshot: Snapshot) -> None:
        """Sends a snapshot, and then whatever was heard while it was being read."""
        viewer.live = False
        self._room_changed(room)
        assert self._room is not None
        steps = {}
        if room.race == self._room.race:
            for progress in snapshot.progress:
                steps[progress.player] = step_of(progress)
                self._note(progress.player, step_of(progress), progress.model_dump_json())
            self._send_progress()

        viewer.outlet.send_frame(snapshot.model_dump_json())
        viewer.saw(snapshot.board)
        viewer.live = True
        if self._room.version > room.version:
            viewer.outlet.send_frame(self._room.frame)
        newer = {p: text for p, (step, text) in self._progress.items() if step > steps.get(p, -1)}
        if frame := self._progress_frame(newer, viewer.player):
            viewer.outlet.send_frame(frame)
        self._check_seat(viewer, self._room)

    def close(self, code: CloseCode) -> None:
        for viewer in self.viewers:
            viewer.close(code)

    def _room_changed(self, room: RoomChanged) -> None:
        last = self._room
        if last and room.version <= last.version:
            return
        self._send_progress()
        self._room = room
        if last and room.race != last.race:
            self._progress.clear()
            for viewer in self.viewers:
                viewer.forget_offers()
        for viewer in self.viewers:
            if viewer.live:
                viewer.outlet.send_frame(room.frame)
                self._check_seat(viewer, room)
        while self._early:
            self._board_changed(self._early.popitem()[1])

    def _check_seat(self, viewer: Viewer, room: RoomChanged) -> None:
        if viewer.player is None:
            return
        if viewer.player not in room.connected:
            viewer.close(CloseCode.REMOVED if viewer.player in room.removed else CloseCode.LEFT)
        elif not room.connected[viewer.player]:
            # Another gateway took this one for dead.
            self._on_presence_lost(self)

    def _board_changed(self, event: BoardChanged) -> None:
        if self._room is None:
            self._early[event.player] = event
        elif event.race == self._room.race:
            self._note(event.player, event.step, event.progress)
            for viewer in self.players.get(event.player, ()):
                viewer.offer(event)

    def _note(self, player: str, step: int, progress: str) -> None:
        if player not in self._progress or step > self._progress[player][0]:
            self._progress[player] = (step, progress)
            self._unsent[player] = progress

    def _send_progress(self) -> None:
        unsent, self._unsent = self._unsent, {}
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
        if not players or self._room is None:
            return None
        return f'{{"type":"progress","race":"{self._room.race}","players":[{players}]}}'
