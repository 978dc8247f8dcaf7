from tripeaks_protocol.base import Status
from tripeaks_protocol.commands import (
    Command,
    Join,
    KeyedCommand,
    MakeMove,
    Ping,
    RoomCommand,
    Sync,
    Watch,
)
from tripeaks_protocol.messages import Ack, Snapshot
from tripeaks_protocol.paging import PageQuery
from tripeaks_protocol.players import Player
from tripeaks_protocol.reading import well_formed_move
from tripeaks_protocol.refusal import Refusal
from tripeaks_protocol.rooms import RemovedPlayers, Room, RoomRaces
from tripeaks_protocol.settings import SettingsChange
from tripeaks_server.domain.room import views
from tripeaks_server.gateway.requests import Call
from tripeaks_server.gateway.routing import Endpoint
from tripeaks_server.service.limits.allowances import NEW_ROOMS
from tripeaks_server.service.long_answers import LongAnswer
from tripeaks_server.service.races.play import Sender


async def create_room(call: Call, player: Player, body: SettingsChange) -> Room:
    """Make a room, with you seated as its host."""
    return await call.service.rooms.create(player, body, call.key)


async def get_room(call: Call, viewer: Player | None) -> Room:
    """A room. With a seated player's token, it counts as being connected for 30 s."""
    if viewer:
        await call.service.rooms.seen_over_rest(call.code, viewer.id)
    return await call.service.rooms.view(call.code)


async def get_snapshot(call: Call, player: Player) -> Snapshot:
    """A room, with your board and everyone's progress."""
    await call.service.rooms.seen_over_rest(call.code, player.id)
    return await call.service.rooms.snapshot(call.code, player.id)


async def get_removed(call: Call, player: Player) -> RemovedPlayers:
    """Host only: the players who have been removed from this room."""
    return await call.service.rooms.removed(call.code, player.id)


async def get_room_races(call: Call, page: PageQuery) -> LongAnswer[RoomRaces]:
    """The room's last 500 races, with names, and the series that each was part of."""
    return await call.service.rooms.races(call.code, page)


async def send_command(call: Call, viewer: Player | None, body: Command) -> Ack | Snapshot:
    """Send any command of the socket's but `watch`. `join` and `sync` answer with a snapshot.

    Only joining as a spectator needs no token.
    """
    if isinstance(body, Join) and body.token is not None:
        raise Refusal("token_in_body")
    if isinstance(body, Join) and body.role == "spectator":
        return await call.service.rooms.snapshot(call.code, None)
    if isinstance(body, Watch):
        raise Refusal("watch_needs_socket")
    if viewer is None:
        raise Refusal("token_needed")
    if isinstance(body, Join):
        await call.service.rooms.join_over_rest(call.code, viewer)
    elif not isinstance(body, RoomCommand):
        await call.service.rooms.seen_over_rest(call.code, viewer.id)
    if isinstance(body, Join | Sync):
        return await call.service.rooms.snapshot(call.code, viewer.id)
    if isinstance(body, Ping):
        return call.service.pong(body)
    if isinstance(body, KeyedCommand):
        body = body.model_copy(update={"key": body.key or call.key})
    sender = Sender(call.code, viewer.id, call.caller.address, over_rest=True)
    ack = await call.service.act(call.caller, sender, body)
    if isinstance(body, MakeMove):
        call.service.passes.issue(call.token, sender, call.began_at)
    if ack.board:
        await _settle_if_over(call, ack.board.status)
    return ack


async def _move_on_a_pass(call: Call) -> str | None:
    passes = call.service.passes
    try:
        holder = call.token, call.caller.address, call.request.path_params["code"]
        call.check_key()
    except Refusal:
        # It is refused again in its turn, once it has been counted as a request.
        return None
    # Only a holder's body is read before the checks.
    if not passes.is_held(holder):
        return None
    move = well_formed_move((await call.text()).decode(errors="replace"))
    if not (move and (sender := passes.use(holder))):
        return None
    board = await call.service.play.move(sender, move)
    await _settle_if_over(call, board.status)
    return views.move_ack_json(move.id, move.race, board)


async def _settle_if_over(call: Call, status: Status) -> None:
    """With no socket to hear the results on, the caller should find them on its next request."""
    if status != "playing":
        await call.service.rooms.view(call.code)


ENDPOINTS = [
    Endpoint("POST", "/v1/rooms", create_room, 201, spends=NEW_ROOMS, serves_apps=True),
    Endpoint("GET", "/v1/rooms/{code}", get_room, serves_apps=True),
    Endpoint("GET", "/v1/rooms/{code}/snapshot", get_snapshot, serves_apps=True),
    Endpoint("GET", "/v1/rooms/{code}/removed", get_removed, serves_apps=True),
    Endpoint("GET", "/v1/rooms/{code}/races", get_room_races),
    Endpoint(
        "POST",
        "/v1/rooms/{code}/commands",
        send_command,
        shortcut=_move_on_a_pass,
        serves_apps=True,
    ),
]
