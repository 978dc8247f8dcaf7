"""The REST routes."""

from pydantic import TypeAdapter

from tripeaks_protocol.analysis import Analysis
from tripeaks_protocol.commands import Join, KeyedCommand, Ping, RoomCommand, Sync
from tripeaks_protocol.messages import Ack, Health, Snapshot
from tripeaks_protocol.players import Credentials, NewPlayer, Player, PlayerChange
from tripeaks_protocol.reading import COMMAND
from tripeaks_protocol.refusal import invalid
from tripeaks_protocol.replays import Replay
from tripeaks_protocol.rooms import Room
from tripeaks_protocol.server import ServerInfo
from tripeaks_protocol.settings import SettingsChange
from tripeaks_server.gateway.config import Config
from tripeaks_server.gateway.network import is_loopback
from tripeaks_server.gateway.requests import Call
from tripeaks_server.gateway.routing import Endpoint
from tripeaks_server.service.play import Sender

_NEW_PLAYER = TypeAdapter(NewPlayer)
_CHANGE = TypeAdapter(PlayerChange)
_SETTINGS = TypeAdapter(SettingsChange)


async def health(call: Call) -> Health:
    return Health()


async def readiness(call: Call) -> Health:
    await call.service.check_ready()
    return Health()


async def get_server(call: Call) -> ServerInfo:
    config: Config = call.request.state.config
    is_local = is_loopback(call.request.url.hostname or "")
    network_url = config.network_url if is_local else None
    return ServerInfo(public_url=config.public_url, network_url=network_url)


async def sign_up(call: Call) -> Credentials:
    return await call.service.players.sign_up((await call.body(_NEW_PLAYER)).name, call.key)


async def get_me(call: Call) -> Player:
    return await call.player()


async def change_me(call: Call) -> Player:
    return await call.service.players.rename(await call.player(), (await call.body(_CHANGE)).name)


async def create_room(call: Call) -> Room:
    return await call.service.rooms.create(
        await call.player(), await call.body(_SETTINGS), call.key
    )


async def get_room(call: Call) -> Room:
    if player := await call.player_if_any():
        await call.service.rooms.seen_over_rest(call.code, player.id)
    return await call.service.rooms.view(call.code)


async def get_snapshot(call: Call) -> Snapshot:
    player = await call.player()
    await call.service.rooms.seen_over_rest(call.code, player.id)
    return await _snapshot(call, player.id)


async def send_command(call: Call) -> Ack | Snapshot:
    command = await call.body(COMMAND)
    if isinstance(command, Join):
        return await _join(call, command)
    player = await call.player()
    if not isinstance(command, RoomCommand):
        await call.service.rooms.seen_over_rest(call.code, player.id)
    if isinstance(command, Sync):
        return await _snapshot(call, player.id)
    if isinstance(command, Ping):
        return call.service.pong(command)
    if isinstance(command, KeyedCommand):
        command = command.model_copy(update={"key": command.key or call.key})
    return await call.service.act(Sender(call.code, player.id, over_rest=True), command)


async def get_replay(call: Call) -> Replay:
    return await call.service.replays.replay(call.request.path_params["id"])


async def get_analysis(call: Call) -> Analysis:
    return await call.service.replays.analysis(call.request.path_params["id"])


async def _join(call: Call, command: Join) -> Snapshot:
    if command.token is not None:
        raise invalid("token: over REST it goes in the Authorization header")
    if command.role == "spectator":
        await call.player_if_any()
        return await _snapshot(call, None)
    player = await call.player()
    await call.service.rooms.join_over_rest(call.code, player)
    return await _snapshot(call, player.id)


async def _snapshot(call: Call, player: str | None) -> Snapshot:
    _, snapshot = await call.service.rooms.snapshot(call.code, player)
    return snapshot


ENDPOINTS = [
    Endpoint("GET", "/healthz", health),
    Endpoint("GET", "/readyz", readiness),
    Endpoint("GET", "/v1/server", get_server),
    Endpoint("POST", "/v1/players", sign_up, 201),
    Endpoint("GET", "/v1/players/me", get_me),
    Endpoint("PATCH", "/v1/players/me", change_me),
    Endpoint("POST", "/v1/rooms", create_room, 201),
    Endpoint("GET", "/v1/rooms/{code}", get_room),
    Endpoint("GET", "/v1/rooms/{code}/snapshot", get_snapshot),
    Endpoint("POST", "/v1/rooms/{code}/commands", send_command),
    Endpoint("GET", "/v1/races/{id}", get_replay),
    Endpoint("GET", "/v1/races/{id}/analysis", get_analysis),
]
