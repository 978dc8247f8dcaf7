"""Among strangers, nobody is kept waiting for a racer who has gone."""

from tripeaks_server.domain.pace import Pace
from tripeaks_server.domain.race import RaceState
from tripeaks_server.domain.room import Room

_IDLE_SHARE_OF_LIMIT = 1 / 5
# Neither a move nor the end of one run among several wakes a room, so it has to look.
_LOOK_MS = 10_000
_LOOK_WITH_SOMEBODY_AWAY_MS = 1_000


def given_up_on(room: Room, state: RaceState, pace: Pace) -> list[str]:
    """Those who have left; and the away and the idle, once they alone hold up the results."""
    if room.origin.waits_for_the_absent or room.phase != "racing":
        return []
    race = state.race
    seats = [seat for seat in room.seats if seat.id in state.live]
    playing = [seat for seat in seats if state.boards[seat.id].status == "playing"]
    idle_from = state.now - race.settings.time_limit_s * 1000 * _IDLE_SHARE_OF_LIMIT
    gone = [
        seat.id
        for seat in playing
        if race.starts_at + state.runs[seat.id].last_move_ms <= idle_from
        or (seat.away_since is not None and seat.away_since + pace.absence_grace_ms <= state.now)
    ]
    is_held_up = len(gone) == len(playing) and any(s.connected for s in seats if s not in playing)
    left = [player for player in state.live if room.find_seat(player) is None]
    return left + gone if is_held_up else left


def next_look(room: Room, now: int) -> int | None:
    """On a fixed beat, so that no change to the room can put it off."""
    if room.origin.waits_for_the_absent or room.phase != "racing" or room.race is None:
        return None
    seats = {seat.id: seat for seat in room.seats}
    is_anyone_here = any(seat.connected for seat in seats.values())
    is_anyone_away = any(
        racer.id in room.departed or (racer.id in seats and not seats[racer.id].connected)
        for racer in room.race.racers
    )
    beat_ms = _LOOK_WITH_SOMEBODY_AWAY_MS if is_anyone_here and is_anyone_away else _LOOK_MS
    return now + beat_ms - (now - room.race.starts_at) % beat_ms
