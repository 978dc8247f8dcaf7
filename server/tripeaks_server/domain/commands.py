"""The commands that change a room and nothing else."""

from dataclasses import replace

from tripeaks_protocol.commands import (
    Configure,
    HandOver,
    HeadStart,
    Leave,
    Lock,
    Ready,
    RemovePlayer,
    SitOut,
)
from tripeaks_protocol.errors import ErrorCode
from tripeaks_protocol.refusal import Refusal, invalid, quoted
from tripeaks_protocol.settings import SettingsChange
from tripeaks_server.domain import seating, settings
from tripeaks_server.domain.room import Room

_MOST_REMOVED_REMEMBERED = 256

PlainCommand = Ready | SitOut | Leave | Configure | Lock | RemovePlayer | HandOver | HeadStart


def apply(room: Room, player: str, command: PlainCommand) -> Room:
    if not isinstance(command, Ready | SitOut | Leave):
        room.require_host(player)
        room.require_own_rules()
    match command:
        case Ready():
            room.require_no_race("get ready")
            return room.with_seat(player, ready=command.ready)
        case SitOut():
            return room.with_seat(player, sitting_out=command.sitting_out, ready=False)
        case Leave():
            return seating.free_seat(room, room.seat(player).id)
        case Configure():
            return _configure(room, command.settings)
        case Lock():
            return replace(room, locked=command.locked)
        case RemovePlayer():
            return _remove(room, _seated(room, command.player))
        case HeadStart():
            room.require_no_race("give a head start")
            if command.seconds >= (limit_s := room.setup.settings.time_limit_s):
                raise invalid(f"seconds: must be less than the time limit, {limit_s}")
            return room.with_seat(_seated(room, command.player), head_start_s=command.seconds)
        case HandOver():
            heir = _seated(room, command.player)
            if room.seat(heir).strength:
                raise invalid("player: a bot can't be the host")
            return replace(room, host=heir, owner=heir)


def _configure(room: Room, change: SettingsChange) -> Room:
    setup = settings.changed(room.setup, change)
    if setup.settings.max_players < len(room.seats):
        raise invalid(f"max_players: {len(room.seats)} players are already seated")
    if not setup.same_rules_as(room.setup):
        room.require_no_race("change the rules")
        # Nobody has agreed to the new rules yet.
        room = room.with_nobody_ready()
    if setup.settings.series != room.setup.settings.series:
        room = replace(room, series=None)
    return seating.without_unfit_bots(replace(room, setup=setup))


def _remove(room: Room, player: str) -> Room:
    if player == room.host:
        raise invalid("player: you can't remove yourself; send 'leave'")
    removed = (*room.removed, player)[-_MOST_REMOVED_REMEMBERED:]
    return replace(seating.free_seat(room, player), removed=removed)


def _seated(room: Room, player: str) -> str:
    if room.find_seat(player) is None:
        raise Refusal(ErrorCode.PLAYER_NOT_FOUND, f"{quoted(player)} has no seat in this room")
    return player
