"""The sockets in one room that watch racers' boards, and the frames that pass those on."""

import asyncio
from collections.abc import Callable

from tripeaks_protocol.commands import MOST_WATCHED
from tripeaks_server.service.live.viewer import Viewer, Watched

_READ_INTERVAL_S = 0.05


class Watchers:
    """A move's notice has no board, so a watched one is read from Redis, once for all who watch.

    Each is watched in one race, so nobody's right to watch carries over to the next.
    """

    __slots__ = ("_due", "_read", "viewers")

    def __init__(self, read: Callable[[str, str], None]) -> None:
        """`read` is told a race and a player, and answers with a call of `offer`."""
        self.viewers: dict[Watched, set[Viewer]] = {}
        self._read = read
        self._due: set[Watched] = set()

    def add(self, viewer: Viewer, watched: Watched) -> None:
        """Starts with the board as it stands, and drops the oldest of too many."""
        self._drop(viewer, watched)
        if len(viewer.watched) == MOST_WATCHED:
            self._drop(viewer, next(iter(viewer.watched)))
        viewer.watched[watched] = -1
        self.viewers.setdefault(watched, set()).add(viewer)
        self._read_soon(watched)

    def remove(self, viewer: Viewer) -> None:
        for watched in list(viewer.watched):
            self._drop(viewer, watched)

    def start_again(self, viewer: Viewer) -> None:
        """Sends a socket its boards again, since a snapshot has replaced all that it held."""
        for watched in list(viewer.watched):
            self.add(viewer, watched)

    def offer(self, race: str, player: str, step: int, board: str) -> bool:
        """An empty board says that it must be read. Returns whether a slow socket is owed it."""
        watched, is_owed = (race, player), False
        if watched not in self.viewers:
            return False
        if not board:
            self._read_soon(watched)
            return False
        frame = f'{{"type":"rival_board","player":"{player}","board":{board}}}'
        for viewer in self.viewers[watched]:
            if viewer.is_live and step > viewer.watched[watched]:
                viewer.watched[watched] = step
                viewer.owed_boards[watched] = frame
                is_owed |= not viewer.send_owed_boards()
        return is_owed

    def _drop(self, viewer: Viewer, watched: Watched) -> None:
        viewer.owed_boards.pop(watched, None)
        if viewer.watched.pop(watched, None) is not None:
            self.viewers[watched].remove(viewer)
            if not self.viewers[watched]:
                del self.viewers[watched]

    def _read_soon(self, watched: Watched) -> None:
        def read() -> None:
            self._due.remove(watched)
            if watched in self.viewers:
                self._read(*watched)

        if watched not in self._due:
            self._due.add(watched)
            asyncio.get_running_loop().call_later(_READ_INTERVAL_S, read)
