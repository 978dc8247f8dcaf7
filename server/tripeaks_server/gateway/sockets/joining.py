"""A socket's `join`: the limits, the token, the seat, and the first snapshot."""

import asyncio
from collections.abc import Awaitable, Callable
from dataclasses import replace

from tripeaks_protocol.commands import AnyCommand, Join
from tripeaks_protocol.players import Player
from tripeaks_protocol.refusal import Refusal
from tripeaks_server.domain.room.room import Room
from tripeaks_server.gateway.requests import room_code
from tripeaks_server.gateway.sockets.pings import PingMeter
from tripeaks_server.service.background import together
from tripeaks_server.service.limits.allowances import REQUESTS
from tripeaks_server.service.limits.limits import Caller
from tripeaks_server.service.live.viewer import Outlet, Viewer
from tripeaks_server.service.service import Service

ReadFirst = Callable[[], Awaitable[AnyCommand]]


class Attendance:
    """One socket's place in a room, and all that must be given back when it closes."""

    __slots__ = ("_counted", "_service", "caller", "viewer")

    def __init__(self, service: Service, caller: Caller) -> None:
        self.caller = caller
        """Who is calling. Its player is set once the token has been checked."""
        self.viewer: Viewer | None = None
        self._service = service
        self._counted: list[str] = []

    async def join(
        self, outlet: Outlet, typed_code: str, read_first: ReadFirst, ping: PingMeter
    ) -> Viewer:
        """Calls to Redis that need nothing of each other go together, since it may be far away."""
        service, limits = self._service, self._service.limits
        # The address is charged before any `join` comes, so that silent sockets count too.
        *_, (join, player, seen) = await together(
            limits.spend(self.caller, REQUESTS),
            limits.hold_socket(self.caller, "address", self._counted),
            self._identify(typed_code, read_first),
        )
        self.caller = replace(self.caller, player=player.id if player else None)
        vouching_token = await service.gate.let_in(self.caller, join.access_code)
        code, seated = room_code(typed_code), player if join.role == "player" else None
        guess = limits.check_guess(self.caller, code, seen)
        if seen is None:
            seen = await guess
        token = (join.token or vouching_token or "").strip()
        viewer = Viewer(outlet, code, seated.id if seated else None, token, self.caller.address)
        if player and not seated and seen.find_seat(player.id):
            viewer.watcher = player.id
        async with viewer:
            self.viewer = viewer
            service.delivery.add(viewer)
            *_, gaps, ping_ms = await together(
                guess,
                limits.hold_socket(self.caller, "player", self._counted),
                service.delivery.listen(viewer),
                ping.first() if seated else asyncio.sleep(0),
            )
            if seated:
                seating = service.rooms.join_on_socket(code, seated, ping_ms)
            elif viewer.watcher:
                seating = service.rooms.watch_on_socket(code, viewer.watcher)
            else:
                seating = service.rooms.read(code)
            await service.delivery.welcome(viewer, gaps, seen, seating)
        return viewer

    def leave(self, *, stays_present: bool) -> None:
        self._service.limits.release_sockets(self._counted)
        if self.viewer:
            self._service.delivery.remove(self.viewer, stays_present=stays_present)

    async def _identify(
        self, typed_code: str, read_first: ReadFirst
    ) -> tuple[Join, Player | None, Room | None]:
        join = await read_first()
        if not isinstance(join, Join):
            raise Refusal("join_first", type=join.type)
        player, seen = await together(self._authenticate(join), self._glance(typed_code))
        return join, player, seen

    async def _authenticate(self, join: Join) -> Player | None:
        if join.role == "player" or join.token is not None:
            return await self._service.players.authenticate(join.token, self.caller.address)
        return None

    async def _glance(self, typed_code: str) -> Room | None:
        return await self._service.rooms.glance(room_code(typed_code))
