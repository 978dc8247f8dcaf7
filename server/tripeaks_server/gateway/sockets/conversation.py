"""A room's WebSocket: a join, and then one answer for each command, in order."""

import asyncio
from time import perf_counter
from typing import Any

from starlette.websockets import WebSocket

from tripeaks_protocol.commands import AnyCommand, Join, Leave, MakeMove, Ping, Resign, Sync, Watch
from tripeaks_protocol.errors import CloseCode
from tripeaks_protocol.messages import Ack, Error
from tripeaks_protocol.reading import COMMAND, command_id, parse_object, read, well_formed_move
from tripeaks_protocol.refusal import Refusal
from tripeaks_server.domain.race.board import Board
from tripeaks_server.domain.race.lag import HUMAN_MS_A_MOVE
from tripeaks_server.domain.room import views
from tripeaks_server.gateway.config import Config
from tripeaks_server.gateway.metrics import UNKNOWN, Reading, Tally
from tripeaks_server.gateway.observing import count_refusal
from tripeaks_server.gateway.problems import as_refusal
from tripeaks_server.gateway.requests import caller_of
from tripeaks_server.gateway.sockets import limits
from tripeaks_server.gateway.sockets.joining import Attendance
from tripeaks_server.gateway.sockets.pings import PingMeter, PingReports
from tripeaks_server.gateway.sockets.wire import Wire
from tripeaks_server.service.limits.limits import Caller
from tripeaks_server.service.live.viewer import Viewer
from tripeaks_server.service.races.play import Sender
from tripeaks_server.service.service import Service
from tripeaks_server.slices import give_way
from tripeaks_server.store.notices import step_of

PATH = "/v1/rooms/{code}/ws"
_COMMANDS_BEFORE_PAUSING = 32
_NO_MOVE = "", "", 0.0
_SPECTATOR_REFUSALS = dict.fromkeys(["move", "hint", "resign"], "spectator_racing")
_SPECTATOR_REFUSALS |= dict.fromkeys(["ready", "say", "sit_out"], "spectator_seated")


async def room_socket(websocket: WebSocket) -> None:
    # Browsers can't read why a handshake was refused, so accept first and refuse in a message.
    await websocket.accept()
    Wire.of(websocket).listener = Conversation(websocket)


class Conversation:
    """Answers one socket. It has a task only while joining, or while commands are waiting.

    A move that finds the socket idle needs no task: it is judged and acked in plain callbacks.
    """

    __slots__ = (
        "_address",
        "_allowance",
        "_answering_id",
        "_attendance",
        "_backlog",
        "_caller",
        "_direct_move",
        "_first_message",
        "_is_closed",
        "_is_draining",
        "_is_joining",
        "_is_pipelining",
        "_moved_at",
        "_ping",
        "_ping_reports",
        "_sender",
        "_service",
        "_tally",
        "_task",
        "_viewer",
        "_wire",
    )

    _viewer: Viewer
    _caller: Caller

    def __init__(self, websocket: WebSocket) -> None:
        config: Config = websocket.state.config
        self._wire = Wire.of(websocket)
        self._service: Service = websocket.state.service
        self._tally: Tally = websocket.state.tally
        self._address = websocket.client.host if websocket.client else None
        self._allowance: limits.TokenBucket | None = None
        if config.rate_limits:
            self._allowance = limits.TokenBucket(limits.COMMAND_BURST, limits.COMMANDS_PER_SECOND)
        self._ping = PingMeter()
        self._ping_reports: PingReports = websocket.state.ping_reports
        self._attendance: Attendance | None = None
        self._sender: Sender | None = None
        self._backlog: list[str | None] = []
        self._first_message: asyncio.Future[None] | None = None
        self._answering_id: int | None = None
        self._direct_move = _NO_MOVE
        """The text, race and time of arrival of the move that has gone straight to Redis."""
        self._is_pipelining = False
        """The next command had come before the last move was acked."""
        self._moved_at = 0.0
        self._is_joining = True
        self._is_draining = self._is_closed = False
        self._tally.readings[Reading.SOCKETS] += 1
        self._task: asyncio.Task[None] | None = self._service.background.start(
            self._join(websocket), owner=self._address or ""
        )

    # What the wire calls

    def on_message(self, text: str | None) -> None:
        is_idle = self._task is None and not self._backlog
        if is_idle and text and self._begin_direct_move(text):
            return
        self._backlog.append(text)
        self._answer_backlog_soon()
        if self._first_message and not self._first_message.done():
            self._first_message.set_result(None)
        if len(self._backlog) > limits.MOST_WAITING_COMMANDS:
            self._backlog.clear()
            self._wire.cut_off()
        elif len(self._backlog) > _COMMANDS_BEFORE_PAUSING:
            self._wire.pause_reading()

    def on_round_trip(self, seconds: float) -> None:
        if self._sender:
            self._ping_reports.add(self._ping, seconds, self._report_ping)
        else:
            self._ping.add(seconds)

    def _report_ping(self) -> asyncio.Task[None]:
        assert self._sender
        code, player = self._sender.code, self._sender.player
        report = self._service.rooms.report_ping(code, player, self._ping.least_ms)
        return self._service.background.start(report)

    def on_drain(self) -> None:
        self._is_draining = True
        if self._is_joining:
            self._wire.close_with(CloseCode.RESTARTING)
        else:
            self._viewer.close(CloseCode.RESTARTING)

    def on_close(self, *, by_peer: bool) -> None:
        self._is_closed = True
        self._tally.readings[Reading.SOCKETS] -= 1
        if not by_peer:
            self._backlog.clear()
        if self._is_joining and self._task:
            # Drop the join. A slow server must not seat sockets whose clients have given up.
            self._task.cancel()
            self._task.add_done_callback(lambda _: self._leave())
        elif not self._backlog:
            self._leave()

    # Joining and leaving

    async def _join(self, websocket: WebSocket) -> None:
        patience_s: float = websocket.state.config.patience_s
        try:
            attendance = self._attendance = Attendance(self._service, caller_of(websocket))
            viewer = await attendance.join(
                self._wire,
                websocket.path_params["code"],
                lambda: self._read_first(patience_s),
                self._ping,
            )
        except TimeoutError:
            self._refuse_join(
                Refusal("join_too_slow", seconds=f"{patience_s:g}"), CloseCode.JOIN_TIMEOUT
            )
        except Exception as error:
            refusal = as_refusal(error)
            self._refuse_join(refusal, CloseCode.after_failed_join(refusal.code))
        else:
            self._tally.commands["join", "ack"] += 1
            self._viewer, self._caller = viewer, attendance.caller
            self._is_joining, self._task = False, None
            if viewer.player:
                self._sender = Sender(viewer.code, viewer.player, viewer.address)
            else:
                # A room may have any number of spectators, so racers' frames don't wait for theirs.
                self._wire.writing = websocket.state.writing_to_spectators
            self._answer_backlog_soon()

    async def _read_first(self, patience_s: float) -> AnyCommand:
        if not self._backlog:
            self._first_message = asyncio.get_running_loop().create_future()
            async with asyncio.timeout(patience_s):
                await self._first_message
            self._first_message = None
        return read(COMMAND, self._parse(self._backlog.pop(0)))

    def _refuse_join(self, refusal: Refusal, close_code: CloseCode) -> None:
        self._tally.commands["join", "error"] += 1
        self._wire.send(self._as_error(refusal).model_dump_json())
        self._wire.close_with(close_code)

    def _leave(self) -> None:
        attendance, self._attendance = self._attendance, None
        if attendance:
            # A drained player stays present until this gateway's lease ends, by when they are
            # back on another. So no rival sees them go, and no race starts without them.
            attendance.leave(stays_present=self._is_draining)

    # A move that finds the socket idle

    def _begin_direct_move(self, text: str) -> bool:
        """Sends a move straight to Redis. On False, the text must be answered the usual way."""
        sender, command = self._sender, well_formed_move(text)
        if not (sender and command) or command.id is None or not self._viewer.take_turn():
            return False
        self._answering_id = command.id
        self._direct_move = text, command.race, perf_counter()
        is_allowed = self._allowance is None or self._allowance.take()
        play, waited_ms = self._service.play, self._waited_ms()
        if is_allowed and play.try_move(sender, command, waited_ms, self._end_direct_move):
            return True
        self._viewer.end_turn()
        return False

    def _end_direct_move(self, board: Board | Exception | None) -> None:
        (text, race, began), self._direct_move = self._direct_move, _NO_MOVE
        if type(board) is Board:
            self._acknowledge(race, board, began)
        elif isinstance(board, Exception):
            self._send_answer("move", self._as_error(as_refusal(board)))
        else:
            self._backlog.insert(0, text)
            self._answer_backlog_soon()
        self._viewer.end_turn()

    def _acknowledge(self, race: str, board: Board, began: float) -> None:
        # Nearly every frame is this one, so it is made without a model.
        self._viewer.note_sent(race, step_of(board))
        self._wire.send(views.move_ack_json(self._answering_id, race, board))
        self._tally.count_acked_move(perf_counter() - began)
        if board.lag:
            self._is_pipelining = bool(self._backlog)
            # Moves too quick to earn credit are not worth a ping.
            if (began - self._moved_at) * 1000 > HUMAN_MS_A_MOVE:
                self._wire.refresh_round_trip()
            self._moved_at = began

    def _waited_ms(self) -> int:
        """How long the network made the sender of the next move wait for the last one's ack."""
        return 0 if self._is_pipelining else self._ping.least_ms

    # Every other command

    def _answer_backlog_soon(self) -> None:
        if self._backlog and self._task is None:
            self._task = self._service.background.start(self._answer_backlog(), self._address or "")

    async def _answer_backlog(self) -> None:
        try:
            while self._backlog:
                async with self._viewer:
                    if self._is_draining or self._viewer.is_closing:
                        self._backlog.clear()
                    was_read = not self._backlog or await self._answer(self._backlog.pop(0))
                if not was_read:
                    await asyncio.sleep(limits.PAUSE_AFTER_REFUSAL_S)
                elif self._backlog:
                    await give_way()
        finally:
            self._task, self._is_pipelining = None, False
            self._wire.resume_reading()
            if self._is_closed:
                self._leave()

    async def _answer(self, text: str | None) -> bool:
        """Returns whether the text was a command that the socket's allowance covered."""
        began, command = perf_counter(), None
        try:
            command = self._read_command(text)
            if self._sender and type(command) is MakeMove and command.id is not None:
                board = await self._service.play.move(self._sender, command, self._waited_ms())
                self._acknowledge(command.race, board, began)
            else:
                self._send_answer(command.type, await self._carry_out(command))
        except Exception as error:
            kind = command.type if command else UNKNOWN
            self._send_answer(kind, self._as_error(as_refusal(error)))
        return command is not None

    async def _carry_out(self, command: AnyCommand) -> Ack:
        service, viewer = self._service, self._viewer
        if isinstance(command, Join):
            raise Refusal("joined_already")
        if command.id is None:
            raise Refusal("id_required")
        if isinstance(command, Ping):
            return service.pong(command)
        if isinstance(command, Sync):
            await service.delivery.show(viewer)
            return Ack(id=command.id)
        if isinstance(command, Watch):
            await service.delivery.watch(viewer, command.player)
            return Ack(id=command.id)
        if isinstance(command, Leave):
            if self._sender:
                # With no key, since this socket may have taken a new seat since it was first used.
                await service.rooms.command(self._sender, Leave())
                await service.delivery.bring_up_to_date(viewer)
            viewer.close(CloseCode.LEFT)
            return Ack(id=command.id)
        if self._sender is None:
            raise Refusal(
                _SPECTATOR_REFUSALS.get(command.type, "spectator_hosting"), type=command.type
            )
        ack = await service.act(self._caller, self._sender, command)
        # A resignation is acked at once, like a move, so that the results can't overtake its ack.
        if not isinstance(command, Resign):
            await service.delivery.bring_up_to_date(viewer)
        return ack

    def _send_answer(self, command_type: str, answer: Ack | Error) -> None:
        self._tally.commands[command_type, answer.type] += 1
        if answer.board:
            self._viewer.note_sent(answer.board.race, step_of(answer.board))
        self._wire.send(answer.model_dump_json())

    def _read_command(self, text: str | None) -> AnyCommand:
        if self._allowance and not self._allowance.take():
            # Parse it only to learn the id that the refusal must echo.
            self._parse(text)
            raise Refusal("too_many_commands", most=limits.COMMANDS_PER_SECOND)
        if move := well_formed_move(text or ""):
            self._answering_id = move.id
            return move
        return read(COMMAND, self._parse(text))

    def _parse(self, text: str | None) -> dict[str, Any]:
        self._answering_id = None
        if text is None:
            raise Refusal("binary_frame")
        data = parse_object(text)
        self._answering_id = command_id(data)
        return data

    def _as_error(self, refusal: Refusal) -> Error:
        count_refusal(self._tally, refusal.code, PATH, self._address)
        return refusal.as_error(self._answering_id)
