"""Sockets coming and going: subscriptions, snapshots, and presence."""

import asyncio
from functools import partial

from tripeaks_protocol.errors import CloseCode, ErrorCode
from tripeaks_protocol.refusal import Refusal
from tripeaks_protocol.rooms import Racer
from tripeaks_server.domain import seating
from tripeaks_server.domain.room import Room
from tripeaks_server.service.audience import Audience
from tripeaks_server.service.background import Background, persistently
from tripeaks_server.service.coalescing import Coalescing
from tripeaks_server.service.rooms import Rooms
from tripeaks_server.service.transitions import Transitions
from tripeaks_server.service.viewer import Viewer
from tripeaks_server.store import keys
from tripeaks_server.store.events import BoardChanged, RoomChanged
from tripeaks_server.store.store import Store
from tripeaks_server.store.tries import tries


class Viewers:
    def __init__(
        self,
        store: Store,
        transitions: Transitions,
        rooms: Rooms,
        audiences: dict[str, Audience],
        background: Background,
    ) -> None:
        self._store = store
        self._transitions = transitions
        self._rooms = rooms
        self._audiences = audiences
        self._background = background
        self._coalescing = Coalescing()
        self._resyncing: set[Audience] = set()
        self._to_fetch: set[tuple[str, str]] = set()

    async def enter(self, code: str, viewer: Viewer, player: Racer | None) -> None:
        """Seats the player, if any, and sends the snapshot. Call `exit` even if it fails."""
        if code not in self._audiences:
            self._audiences[code] = Audience(
                code,
                self._coalescing,
                self._resync_soon,
                self._report_presence_soon,
                self._store.is_cluster,
            )
        audience = self._audiences[code]
        audience.add(viewer)
        viewer.on_behind = partial(self._fetch_board_soon, audience)
        async with viewer:
            if player:
                # A revocation that came before this socket was listed could not close it.
                if await self._store.players.find(viewer.token) is None:
                    raise Refusal(ErrorCode.UNAUTHORIZED, "this token has been revoked")
                await self._transitions.change(code, partial(self._seat, player))
            await self.show(code, viewer)

    async def exit(self, code: str, viewer: Viewer) -> None:
        audience = self._audiences[code]
        audience.remove(viewer)
        if not audience.viewers:
            del self._audiences[code]
            self._store.subscriber.unsubscribe(keys.channel(code))
        if viewer.player and viewer.player not in audience.players:
            try:
                await self._report_presence(code)
            except Refusal as refusal:
                if refusal.code.retry:
                    self._report_presence_soon(audience)

    async def show(self, code: str, viewer: Viewer) -> None:
        """Sends a fresh snapshot. The caller holds the viewer's turn."""
        audience = self._audiences.get(code)
        for _ in tries():
            if audience is None or viewer not in audience.viewers:
                return
            # Subscribing first means that every change is in the snapshot or in an event.
            gaps = audience.gaps
            await self._store.subscriber.subscribe(keys.channel(code), audience)
            room, snapshot = await self._rooms.snapshot(code, viewer.player)
            await self.catch_up(code)
            if audience.gaps == gaps:
                audience.show(viewer, RoomChanged.of(room), snapshot)
                return

    async def catch_up(self, code: str) -> None:
        """Returns once this gateway's sockets have been sent all that has happened so far."""
        await self._store.subscriber.hear_all_so_far(keys.channel(code))

    def report_ping(self, code: str, player: str, ping_ms: int) -> None:
        report = self._transitions.change(
            code, lambda room, _: room.with_seat(player, ping_ms=ping_ms)
        )
        self._background.start(report)

    def _fetch_board_soon(self, audience: Audience, player: str, race: str) -> None:
        """All of a player's tabs ask at once, and share one read."""

        async def fetch() -> None:
            self._to_fetch.discard((race, player))
            gaps, state = audience.gaps, await self._store.races.load(race, player)
            if state and gaps == audience.gaps and (board := state.board(player)):
                audience.offer(BoardChanged.of(race, player, board))

        if (race, player) not in self._to_fetch:
            self._to_fetch.add((race, player))
            self._background.start(persistently(fetch))

    def _seat(self, player: Racer, room: Room, now: int) -> Room:
        room = seating.take_seat(room, player).with_seat(player.id, ping_ms=player.ping_ms)
        return seating.seen_on_socket(room, player.id, self._store.gateway)

    async def _report_presence(self, code: str) -> None:
        def decide(room: Room, now: int) -> Room:
            audience = self._audiences.get(code)
            return seating.held_by(room, self._store.gateway, audience.players if audience else ())

        await self._transitions.change(code, decide)

    def _report_presence_soon(self, audience: Audience) -> None:
        self._background.start(persistently(partial(self._report_presence, audience.code)))

    def _resync_soon(self, audience: Audience) -> None:
        if audience not in self._resyncing:
            self._resyncing.add(audience)
            self._background.start(self._resync(audience))

    async def _resync(self, audience: Audience) -> None:
        try:
            await persistently(partial(self._show_all, audience))
        except Refusal as refusal:
            if refusal.code is ErrorCode.ROOM_NOT_FOUND:
                audience.close(CloseCode.ROOM_NOT_FOUND)
        finally:
            self._resyncing.remove(audience)

    async def _show_all(self, audience: Audience) -> None:
        for _ in tries():
            waiting = [viewer for viewer in audience.viewers if not viewer.live]
            if not waiting:
                return
            shown = (self._show_in_turn(audience.code, viewer) for viewer in waiting)
            for failure in await asyncio.gather(*shown, return_exceptions=True):
                if failure:
                    raise failure

    async def _show_in_turn(self, code: str, viewer: Viewer) -> None:
        async with viewer:
            if not viewer.live:
                await self.show(code, viewer)
