"""A room's WebSocket: a join, and then one answer for each command, in order."""

import asyncio
import contextlib
from dataclasses import replace
from functools import partial
from time import perf_counter
from typing import Any

from starlette.websockets import WebSocket

from tripeaks_protocol.commands import AnyCommand, Join, Leave, MakeMove, Ping, Sync
from tripeaks_protocol.errors import CloseCode, ErrorCode
from tripeaks_protocol.messages import Ack, Error
from tripeaks_protocol.players import Player
from tripeaks_protocol.reading import COMMAND, command_id, parse_object, read, well_formed_move
from tripeaks_protocol.refusal import Refusal, invalid
from tripeaks_protocol.rooms import Racer
from tripeaks_server.gateway import limits
from tripeaks_server.gateway.callers import caller_of
from tripeaks_server.gateway.config import Config
from tripeaks_server.gateway.metrics.tally import UNKNOWN, Reading, Tally
from tripeaks_server.gateway.observing import note_refusal
from tripeaks_server.gateway.ping import PingMeter
from tripeaks_server.gateway.problems import as_refusal
from tripeaks_server.gateway.requests import room_code
from tripeaks_server.gateway.wire import Disconnected, Wire
from tripeaks_server.service.allowances import REQUESTS
from tripeaks_server.service.limits import Caller
from tripeaks_server.service.play import Sender
from tripeaks_server.service.service import Service
from tripeaks_server.service.viewer import Viewer

PATH = "/v1/rooms/{code}/ws"
_SPECTATOR_REFUSALS = {
    "move": ErrorCode.NOT_RACING,
    "hint": ErrorCode.NOT_RACING,
    "resign": ErrorCode.NOT_RACING,
    "ready": ErrorCode.NOT_SEATED,
    "say": ErrorCode.NOT_SEATED,
    "sit_out": ErrorCode.NOT_SEATED,
}


async def room_socket(websocket: WebSocket) -> None:
    # Browsers can't read why a handshake was refused, so accept first and refuse in a message.
    await websocket.accept()
    await _Conversation(websocket).hold()


class _Conversation:
    _caller: Caller

    def __init__(self, websocket: WebSocket) -> None:
        config: Config = websocket.state.config
        self._websocket = websocket
        self._patience_s = config.patience_s
        self._wire = Wire.of(websocket)
        self._service: Service = websocket.state.service
        self._tally: Tally = websocket.state.tally
        self._allowance: limits.TokenBucket | None = None
        if config.rate_limits:
            self._allowance = limits.TokenBucket(limits.COMMAND_BURST, limits.COMMANDS_PER_SECOND)
        self._ping = PingMeter()
        self._wire.on_round_trip = self._ping.add
        self._id: int | None = None
        """Of the command being answered."""

    async def hold(self) -> None:
        self._tally.readings[Reading.SOCKETS] += 1
        try:
            with contextlib.ExitStack() as until_closed:
                await self._attend(*await self._admit(until_closed))
        except TimeoutError:
            why = f"no 'join' within {self._patience_s:g} s"
            self._refuse_join(invalid(why), CloseCode.JOIN_TIMEOUT)
        except Disconnected:
            return
        except Exception as error:
            refusal = as_refusal(error)
            self._refuse_join(refusal, CloseCode.after_failed_join(refusal.code))
        finally:
            self._tally.readings[Reading.SOCKETS] -= 1

    async def _admit(self, until_closed: contextlib.ExitStack) -> tuple[str, Player | None, str]:
        shared, self._caller = self._service.limits, caller_of(self._websocket)
        # Before the join, so that sockets which never send one count too.
        await shared.spend(self._caller, REQUESTS)
        await shared.hold_socket(self._caller, "address", until_closed)
        async with asyncio.timeout(self._patience_s):
            join = read(COMMAND, self._parse(await self._wire.next_frame()))
        if not isinstance(join, Join):
            raise invalid(f"the first message must be 'join', not '{join.type}'")
        player = None
        if join.role == "player" or join.token is not None:
            player = await self._service.players.authenticate(join.token)
            self._caller = replace(self._caller, player=player.id)
        code = room_code(self._websocket.path_params)
        await shared.check_room_code(self._caller, code)
        await shared.hold_socket(self._caller, "player", until_closed)
        return code, player if join.role == "player" else None, (join.token or "").strip()

    async def _attend(self, code: str, player: Player | None, token: str) -> None:
        viewer = Viewer(self._wire, player.id if player else None, token)
        racer = None
        if player:
            racer = Racer(**dict(player), ping_ms=await self._ping.first())
            self._ping.on_change = partial(self._service.viewers.report_ping, code, player.id)
        try:
            await self._service.viewers.enter(code, viewer, racer)
            self._tally.commands["join", "ack"] += 1
            # In a task of its own, waking it does not pass through every layer of ASGI.
            await asyncio.create_task(self._answer_commands(code, viewer))
        finally:
            # A drained player stays present until this gateway's lease ends, by when they are
            # back on another. So no rival sees them go, and no race starts without them.
            if not self._wire.is_draining:
                await self._service.viewers.exit(code, viewer)

    async def _answer_commands(self, code: str, viewer: Viewer) -> None:
        sender = Sender(code, viewer.player) if viewer.player else None
        play, tally = self._service.play, self._tally
        while True:
            text = await self._wire.next_frame()
            began, command = perf_counter(), None
            async with viewer:
                try:
                    command = self._read_command(text)
                    if sender and type(command) is MakeMove and command.id is not None:
                        # Nearly every frame, so its ack is made without a model.
                        viewer.acknowledge(command.id, await play.move(sender, command))
                        tally.count_acked_move(perf_counter() - began)
                        continue
                    answer: Ack | Error = await self._carry_out(command, code, viewer, sender)
                except Exception as error:
                    answer = self._as_error(as_refusal(error))
                tally.commands[command.type if command else UNKNOWN, answer.type] += 1
                viewer.saw(answer.board)
                self._wire.send_frame(answer.model_dump_json())
            if command is None:
                await asyncio.sleep(limits.PAUSE_AFTER_REFUSAL_S)

    async def _carry_out(
        self, command: AnyCommand, code: str, viewer: Viewer, sender: Sender | None
    ) -> Ack:
        if isinstance(command, Join):
            raise invalid("this socket has already joined")
        if command.id is None:
            raise invalid("id: is required")
        if isinstance(command, Ping):
            return self._service.pong(command)
        if isinstance(command, Sync):
            await self._service.viewers.show(code, viewer)
            return Ack(id=command.id)
        if sender is None:
            return self._as_spectator(command, viewer)
        if isinstance(command, Leave):
            # This socket's join may have taken a new seat since the key was first used.
            command = Leave(id=command.id)
        ack = await self._service.act(self._caller, sender, command)
        # So that a client finds the room already changed when its command returns.
        await self._service.viewers.catch_up(code)
        return ack

    def _as_spectator(self, command: AnyCommand, viewer: Viewer) -> Ack:
        if isinstance(command, Leave):
            viewer.close(CloseCode.LEFT)
            return Ack(id=command.id)
        why = f"a spectator can't send '{command.type}': join as a player"
        raise Refusal(_SPECTATOR_REFUSALS.get(command.type, ErrorCode.NOT_HOST), why)

    def _read_command(self, text: str | None) -> AnyCommand:
        if self._allowance and not self._allowance.take():
            # For its id.
            self._parse(text)
            raise limits.too_many_commands()
        if move := well_formed_move(text or ""):
            self._id = move.id
            return move
        return read(COMMAND, self._parse(text))

    def _parse(self, text: str | None) -> dict[str, Any]:
        self._id = None
        if text is None:
            raise invalid("expected JSON in a text frame, but got a binary frame")
        data = parse_object(text)
        self._id = command_id(data)
        return data

    def _refuse_join(self, refusal: Refusal, close_code: CloseCode) -> None:
        self._tally.commands["join", "error"] += 1
        self._wire.send_frame(self._as_error(refusal).model_dump_json())
        self._wire.close_with(close_code)

    def _as_error(self, refusal: Refusal) -> Error:
        note_refusal(self._websocket, refusal.code)
        return refusal.as_error(self._id)
