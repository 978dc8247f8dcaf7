"""Sockets coming and going: subscriptions, snapshots, and presence."""

import asyncio
import contextlib
from collections.abc import Awaitable, Collection
from functools import partial
from time import monotonic

from tripeaks_protocol.errors import CloseCode, ErrorCode
from tripeaks_protocol.refusal import Refusal
from tripeaks_server.domain.race.race import RaceState
from tripeaks_server.domain.room import views, watching
from tripeaks_server.domain.room.room import Room
from tripeaks_server.service.background import Background, persistently, together
from tripeaks_server.service.identity.admission import admit
from tripeaks_server.service.leases import Leases
from tripeaks_server.service.live.audience import Audience
from tripeaks_server.service.live.coalescing import Alarms, Coalescing
from tripeaks_server.service.live.revocations import Revocations
from tripeaks_server.service.live.viewer import Viewer
from tripeaks_server.service.live.watchers import Watchers
from tripeaks_server.service.races.passes import Passes
from tripeaks_server.service.rooms.rooms import Rooms
from tripeaks_server.service.rooms.transitions import RoomAt
from tripeaks_server.store import keys
from tripeaks_server.store.notices import BoardChanged, RoomChanged, stage_of
from tripeaks_server.store.store import Store
from tripeaks_server.store.transactions import tries

# A cluster passes notices from node to node, so those of a master that was replaced can come late.
_STRAGGLERS_S = 2


class Delivery:
    def __init__(
        self, store: Store, rooms: Rooms, leases: Leases, passes: Passes, background: Background
    ) -> None:
        self._store = store
        self._rooms = rooms
        self._leases = leases
        self._background = background
        self._audiences: dict[str, Audience] = {}
        self._coalescing = Coalescing()
        self._alarms = Alarms()
        self._resyncing: set[Audience] = set()
        self._boards_wanted: set[tuple[str, str]] = set()
        for partition in keys.PARTITIONS:
            listener = Revocations(partition, store, self._viewers_with_tokens, passes, background)
            background.start(listener.keep_listening())

    @property
    def rooms_watched(self) -> int:
        return len(self._audiences)

    def add(self, viewer: Viewer) -> None:
        """Lists a socket in its room. It is sent nothing before `welcome`. End with `remove`."""
        code = viewer.code
        if code not in self._audiences:
            stragglers_s = _STRAGGLERS_S if self._store.is_cluster else 0
            watchers = Watchers(partial(self._fetch_board_soon, code))
            self._audiences[code] = Audience(
                code, self, self._coalescing, self._alarms, stragglers_s, watchers
            )
            self._leases.hold(keys.partition_of_text(code))
        self._audiences[code].add(viewer)
        viewer.on_moved_elsewhere = self._fetch_board_soon

    def remove(self, viewer: Viewer, *, stays_present: bool = False) -> None:
        """Drops a socket. If it `stays_present`, its seat stays connected until our lease ends."""
        code = viewer.code
        audience = self._audiences[code]
        audience.remove(viewer)
        if not audience.viewers:
            del self._audiences[code]
            self._store.subscriber.unsubscribe(keys.channel(code))
            self._leases.release(keys.partition_of_text(code))
        has_gone = viewer.watcher or (viewer.player and viewer.player not in audience.players)
        if has_gone and not stays_present:
            self.report_presence_soon(code)

    async def listen(self, viewer: Viewer) -> int:
        """Subscribes for a socket that is joining. Gives the count of gaps, for `welcome`."""
        audience = self._audiences[viewer.code]
        gaps = audience.gaps
        await together(self._subscribe(audience), self._check_token(viewer))
        return gaps

    async def welcome(
        self, viewer: Viewer, gaps: int, seen: Room, seating: Awaitable[RoomAt]
    ) -> None:
        """Sends the first snapshot, once `seating` is done. The caller holds the viewer's turn.

        The race is read meanwhile, on the guess that it is the one in the room as last `seen`.
        """
        at, race = await together(seating, self._rooms.race_to_show(seen, viewer.player))
        is_same = stage_of(at.room) == stage_of(seen)
        if not (is_same and await self._try_to_show(viewer, gaps, at, race)):
            await self.show(viewer)

    async def show(self, viewer: Viewer) -> None:
        """Sends a fresh snapshot. The caller holds the viewer's turn."""
        for _ in tries():
            audience = self._audience_of(viewer)
            if audience is None:
                return
            # Subscribing first means that every change is in the snapshot or in a notice.
            gaps = audience.gaps
            await self._subscribe(audience)
            at = await self._rooms.read(viewer.code)
            race = await self._rooms.race_to_show(at.room, viewer.player)
            if await self._try_to_show(viewer, gaps, at, race):
                return

    async def bring_up_to_date(self, viewer: Viewer) -> None:
        """Returns once the socket has been sent the room as it is now, or as it was later.

        The caller holds the viewer's turn, so a snapshot that is due can only be sent from here.
        """
        await self._store.subscriber.hear_all_so_far(keys.channel(viewer.code))
        if not viewer.is_live:
            # The command has been committed, so its ack must go out even if this fails.
            with contextlib.suppress(Refusal):
                await self.show(viewer)
        viewer.send_owed_room(monotonic())

    async def watch(self, viewer: Viewer, rival: str | None) -> None:
        """Adds a board to those that a socket watches, or with None stops them all.

        The caller holds the viewer's turn, so any snapshot that is due comes later, and checks the
        right to watch again.
        """
        if rival is not None:
            room = (await self._rooms.read(viewer.code)).room
            state = await self._rooms.race_to_show(room, viewer.player)
            race = watching.race_to_watch(room, state, viewer.player, rival)
            if audience := self._audience_of(viewer):
                audience.watchers.add(viewer, (race, rival))
        elif audience := self._audience_of(viewer):
            audience.watchers.remove(viewer)

    def report_presence_soon(self, code: str) -> None:
        async def report() -> None:
            audience = self._audiences.get(code)
            players = frozenset(audience.players if audience else ())
            watchers = {v.watcher for v in audience.viewers if v.watcher} if audience else ()
            await self._rooms.report_presence(code, self._store.gateway, players, watchers)

        self._background.start(persistently(report))

    def resync_soon(self, audience: Audience) -> None:
        if audience not in self._resyncing:
            self._resyncing.add(audience)
            self._background.start(self._resync(audience))

    def _audience_of(self, viewer: Viewer) -> Audience | None:
        """The audience that a socket is in, or None once the socket has gone."""
        audience = self._audiences.get(viewer.code)
        return audience if audience and viewer in audience.viewers else None

    def _viewers_with_tokens(self, players: Collection[str] | None) -> list[Viewer]:
        """The sockets that came with a token: of these players, or of all."""
        return [
            viewer
            for audience in self._audiences.values()
            for viewer in audience.viewers
            if viewer.token and (players is None or viewer.token_holder in players)
        ]

    async def _subscribe(self, audience: Audience) -> None:
        # Its last socket may have gone since this was asked for, and nothing would unsubscribe.
        if audience.viewers:
            await self._store.subscriber.subscribe(keys.channel(audience.code), audience)

    async def _check_token(self, viewer: Viewer) -> None:
        """A revocation or a ban that came before the socket was listed could not close it."""
        if viewer.token:
            await admit(self._store, viewer.token, viewer.address)

    async def _try_to_show(
        self, viewer: Viewer, gaps: int, at: RoomAt, race: RaceState | None
    ) -> bool:
        """Sends a snapshot, unless notices may have been missed since its parts were read."""
        await self._store.subscriber.hear_all_so_far(keys.channel(viewer.code))
        audience = self._audience_of(viewer)
        if audience is None or audience.gaps != gaps:
            return False
        snapshot = views.snapshot(
            at.room, race, viewer.player, max(at.now, race.now if race else 0)
        )
        # A failover may have undone the end of a watcher's own run.
        if not watching.are_boards_open(at.room, race, viewer.player):
            audience.watchers.remove(viewer)
        audience.show(viewer, RoomChanged.of(at.room, with_frame=False), snapshot)
        return True

    def _fetch_board_soon(self, code: str, race: str, player: str) -> None:
        """Reads a board that has changed. The player's other tabs and all watchers share a read."""
        audience = self._audiences.get(code)

        async def fetch() -> None:
            self._boards_wanted.discard((race, player))
            assert audience is not None
            gaps, state = audience.gaps, await self._store.races.load(race, player)
            if state is None or gaps != audience.gaps or state.is_waiting(player):
                return
            if board := state.board(player):
                audience.offer(BoardChanged.of(race, player, board))
            # The last boards of a race that is over came with the news of its end.
            if state.race.results is None and (board := state.boards.get(player)):
                read = BoardChanged.of(race, player, board)
                audience.offer_to_watchers(race, player, read.step, read.board)

        if audience and (race, player) not in self._boards_wanted:
            self._boards_wanted.add((race, player))
            self._background.start(persistently(fetch))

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
            waiting = [viewer for viewer in audience.viewers if not viewer.is_live]
            if not waiting:
                return
            shown = map(self._show_in_turn, waiting)
            for failure in await asyncio.gather(*shown, return_exceptions=True):
                if failure:
                    raise failure

    async def _show_in_turn(self, viewer: Viewer) -> None:
        async with viewer:
            if not viewer.is_live:
                await self.show(viewer)
