"""Turns what one user's SDK hears into samples."""

import time

from tripeaks_client import Answered, Connected, Event, Reconnecting, Retrying
from tripeaks_loadtest import rows
from tripeaks_loadtest.parties import Place
from tripeaks_loadtest.rows import Report, Row
from tripeaks_protocol.commands import MakeMove
from tripeaks_protocol.messages import Ack, BoardUpdate, ProgressUpdate, RoomUpdate, Snapshot
from tripeaks_protocol.rooms import Race


class Observer:
    """A listener. It stamps messages as they arrive, whatever its user is busy with."""

    def __init__(self, place: Place, report: Report) -> None:
        self.cut_on_purpose = False
        self._party = place.party
        self._report = report
        self._progress_row = rows.MOVE_TO_RIVAL if place.races else rows.MOVE_TO_SPECTATOR
        self._you: str | None = None
        self._race: Race | None = None
        self._heard: dict[str, tuple[str, int]] = {}
        """For each rival, the race and number of their latest move."""
        self._dropped_at: float | None = None

    def __call__(self, event: Event) -> None:
        now = time.perf_counter()
        match event:
            case Answered(command=MakeMove(), answer=Ack()):
                self._report.add(rows.MOVE_TO_ACK, event.elapsed_s)
            case ProgressUpdate():
                self._time_progress(event, now)
            case BoardUpdate(board=board) if (board.n, board.status) == (0, "playing"):
                self._time_start(board.race, now)
            case RoomUpdate():
                self._race = event.room.race
            case Snapshot():
                self._start_from(event)
            case Retrying():
                self._report.note_retry(event)
            case Reconnecting():
                self._note_drop(event, now)
            case Connected(resumed=True) if self._dropped_at is not None:
                self._report.add(rows.RECONNECT, now - self._dropped_at)
                self._dropped_at = None

    def _time_progress(self, update: ProgressUpdate, now: float) -> None:
        witnessed = self._party.witnessed(update.race)
        for progress in update.players:
            race, heard = self._heard.get(progress.player, (None, 0))
            heard = heard if race == update.race else 0
            # The server may skip a rival's moves. Each counts as delivered with the later one.
            for n in range(heard + 1, progress.n + 1):
                if sent_at := witnessed.sent_at[progress.player].get(n):
                    self._report.add(self._progress_row, now - sent_at)
            self._heard[progress.player] = (update.race, max(heard, progress.n))

    def _time_start(self, race: str, now: float) -> None:
        dealt_at = self._party.witnessed(race).dealt_at
        if self._you and self._race and self._you not in dealt_at:
            dealt_at[self._you] = now
            if len(dealt_at) == len(self._race.racers) > 1:
                self._report.add(rows.START_SKEW, now - min(dealt_at.values()))

    def _start_from(self, snapshot: Snapshot) -> None:
        """Moves made while this user was away are not timed: that wait is the reconnect's."""
        self._you, self._race = snapshot.you, snapshot.room.race
        if race := self._race:
            self._heard = {each.player: (race.id, each.n) for each in snapshot.progress}

    def _note_drop(self, drop: Reconnecting, now: float) -> None:
        self._dropped_at = self._dropped_at or now
        if not self.cut_on_purpose:
            self._report.add(Row(f"socket: {drop.reason}", "retry"))
        self.cut_on_purpose = False
