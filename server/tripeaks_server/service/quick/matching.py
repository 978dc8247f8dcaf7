"""Seating somebody who asks for a quick race."""

from functools import partial

from tripeaks_protocol import rooms
from tripeaks_protocol.games import GameName
from tripeaks_protocol.players import Player
from tripeaks_server.domain.identity.accounts import kind_of
from tripeaks_server.domain.quick import gathering
from tripeaks_server.domain.room import views
from tripeaks_server.domain.room.pace import Pace
from tripeaks_server.domain.room.room import Room
from tripeaks_server.service.races.dealer import Dealer
from tripeaks_server.service.rooms.transitions import Transitions
from tripeaks_server.store.store import Store
from tripeaks_server.store.transactions import tries


class Matching:
    def __init__(self, store: Store, transitions: Transitions, dealer: Dealer, pace: Pace) -> None:
        self._store = store
        self._transitions = transitions
        self._dealer = dealer
        self._pace = pace

    async def ask(self, game: GameName, player: Player) -> rooms.Room:
        """The player's room. Asking again gives the same one, until their run in it is over."""
        take_ticket = partial(self._store.pool.take_ticket, game, kind_of(player), player.id)
        code = None
        for _ in tries():
            code = await take_ticket(self._pace.gathering_ms, refused_by=code)
            room = await self._seat(code, game, player)
            if room and not await self._has_finished(room, player.id):
                # Only a room's first player does this, since each call costs a round trip.
                if len(room.seats) == 1:
                    self._dealer.expect_bots()
                    self._dealer.stock_up(room.setup.settings)
                return views.room(room)
        raise AssertionError("`tries` raises once it runs out")

    async def _seat(self, code: str, game: GameName, player: Player) -> Room | None:
        """Seats the player, and makes the room if they are first. None if they must try another."""
        opened = await self._transitions.create_at(
            code, lambda now: gathering.open_room(code, game, player, now, self._pace)
        )
        return opened or await self._transitions.seat(
            code, lambda room, now: gathering.seat(room, game, player, now)
        )

    async def _has_finished(self, room: Room, player: str) -> bool:
        if room.race is None or room.phase != "racing":
            return room.phase == "results"
        state = await self._store.races.load(room.race.id)
        return state is None or state.sealed or state.progress[player].status != "playing"
