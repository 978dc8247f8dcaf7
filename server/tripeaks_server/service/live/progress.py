"""The racers' counts in one room, and the frames that pass them on."""

from collections.abc import Collection, Mapping

from tripeaks_protocol.rooms import Progress
from tripeaks_server.service.live.viewer import Viewer
from tripeaks_server.store.notices import step_of
from tripeaks_server.store.progress import as_json


class RaceProgress:
    """Keeps each racer's latest progress, to catch up sockets that have fallen behind."""

    __slots__ = ("_latest", "race", "unsent")

    def __init__(self, race: str | None) -> None:
        self.race = race
        self.unsent: dict[str, str] = {}
        self._latest: dict[str, tuple[int, str]] = {}
        """Each racer's step, and its progress."""

    def note(self, player: str, step: int, progress: str) -> None:
        latest = self._latest.get(player)
        if latest is None or step > latest[0]:
            self._latest[player] = step, progress
            self.unsent[player] = progress

    def send_unsent(self, viewers: Collection[Viewer]) -> bool:
        """Returns whether any viewer was passed over for being behind."""
        unsent = {player: as_json(player, written) for player, written in self.unsent.items()}
        self.unsent, passed_over, shared = {}, False, None
        for viewer in viewers:
            if not viewer.is_live:
                continue
            if viewer.outlet.is_behind:
                viewer.is_owed_progress = passed_over = True
            elif viewer.player in unsent:
                self._send(viewer, unsent)
            else:
                shared = shared or self._frame(unsent.values())
                viewer.outlet.send(shared)
        return passed_over

    def send_newer(self, viewer: Viewer, than: Collection[Progress] = ()) -> None:
        steps = {shown.player: step_of(shown) for shown in than}
        newer = {
            player: as_json(player, written)
            for player, (step, written) in self._latest.items()
            if step > steps.get(player, -1)
        }
        viewer.is_owed_progress = False
        self._send(viewer, newer)

    def _send(self, viewer: Viewer, by_player: Mapping[str, str]) -> None:
        # A racer's own progress is in their board, and could arrive after a newer ack.
        if others := [text for player, text in by_player.items() if player != viewer.player]:
            viewer.outlet.send(self._frame(others))

    def _frame(self, texts: Collection[str]) -> str:
        return f'{{"type":"progress","race":"{self.race}","players":[{",".join(texts)}]}}'
