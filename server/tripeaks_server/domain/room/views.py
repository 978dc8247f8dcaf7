"""A room as clients may see it. Only modules named `views` make wire models of secret state."""

from tripeaks_protocol import rooms
from tripeaks_protocol.clubs import MyRoom
from tripeaks_protocol.messages import Snapshot
from tripeaks_protocol.players import Player
from tripeaks_protocol.series import Series
from tripeaks_server.domain.contest import contest_of
from tripeaks_server.domain.contest.series import without
from tripeaks_server.domain.race.board import Board
from tripeaks_server.domain.race.race import RaceState
from tripeaks_server.domain.race.views import board, board_json
from tripeaks_server.domain.room.room import Room


def move_ack_json(command_id: int | None, race_id: str, state: Board) -> str:
    echoed = "null" if command_id is None else command_id
    return f'{{"type":"ack","id":{echoed},"board":{board_json(race_id, state)}}}'


def room(state: Room) -> rooms.Room:
    return rooms.Room(
        code=state.code,
        version=state.version,
        host=state.host,
        host_stands_in=state.host_stands_in,
        locked=state.locked,
        settings=state.setup.settings,
        phase=state.phase,
        players=[
            rooms.Seat(
                **vars(seat.racer),
                strength=seat.strength,
                ready=seat.is_ready,
                connected=seat.connected or seat.strength is not None,
                sitting_out=seat.sitting_out,
            )
            for seat in state.seats
        ],
        removed=[player for player in state.departed if player in state.removed],
        freed=[p for p in state.unseated if p not in state.removed and not state.find_seat(p)],
        race=state.race,
        series=state.shown_series,
        ended_series=_ended_series(state),
        challenge=state.origin.challenge,
        quick=state.origin.as_quick_race,
        heat=state.origin.as_heat,
        finished_races=state.finished_races,
    )


def my_room(state: Room, player: str, now: int) -> MyRoom:
    return MyRoom(
        code=state.code,
        title=state.setup.settings.title,
        game=state.setup.settings.game,
        phase=state.phase,
        present=[Player(id=s.id, name=s.name, bot=s.bot) for s in state.seats if s.connected],
        is_creator=player == state.creator,
        used_at=state.idle_since or now,
    )


def _ended_series(state: Room) -> Series | None:
    if not (state.ended_series and state.race):
        return None
    decided = contest_of(state.race.settings).decided(state.ended_series, state.removed)
    return without(decided, state.removed)


def snapshot(state: Room, current: RaceState | None, player: str | None, now: int) -> Snapshot:
    you = player if state.find_seat(player) else None
    own = current.board(you) if current and you else None
    return Snapshot(
        now=now,
        you=you,
        room=room(state),
        board=board(current.race.id, own) if current and own else None,
        progress=list(current.progress.values()) if current else [],
        chat=list(state.chat) if state.setup.settings.chat else [],
    )
