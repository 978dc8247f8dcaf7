"""What outlasts a room's evening: its players' lists of rooms, and its table."""

from tripeaks_protocol.clubs import MyRooms, TableRow
from tripeaks_protocol.paging import PageQuery
from tripeaks_protocol.refusal import Refusal
from tripeaks_server.domain.identity import generated_names
from tripeaks_server.domain.room import renaming, views
from tripeaks_server.domain.room.room import Room
from tripeaks_server.service.background import Shared
from tripeaks_server.service.rooms.transitions import Transitions
from tripeaks_server.slices import gathered
from tripeaks_server.store.store import Store


class Clubs:
    def __init__(self, store: Store, transitions: Transitions) -> None:
        self._store = store
        self._transitions = transitions
        # An old club's tally is large, and all of its members ask for it when a race ends.
        self._shared_tally = Shared(store.tables.tally)

    async def rooms_of(self, player: str, page: PageQuery) -> MyRooms:
        codes, now = await self._store.visits.latest_first(player), await self._store.now()
        rooms, gone = [], []
        # Only each room's summary is kept: whole rooms would make for long garbage collections.
        async for code, room in self._transitions.find_each(codes):
            if room is None:
                gone.append(code)
            elif room.is_listed and player not in room.removed:
                rooms.append(views.my_room(room, player, now))
        if gone:
            await self._store.visits.drop(player, *gone)
        rooms.sort(key=lambda room: -room.used_at)
        shown = rooms[page.offset :][: page.limit]
        return MyRooms(rooms=shown, total=len(rooms), next_offset=page.next_offset(len(rooms)))

    async def drop(self, player: str, code: str) -> None:
        await self._store.visits.drop(player, code)

    async def delete(self, player: str, code: str) -> None:
        def check(room: Room) -> None:
            if player != room.creator or not room.origin.is_among_friends:
                raise Refusal("not_room_creator")

        await self._transitions.delete(code, check)

    async def table(self, code: str, since: int) -> list[TableRow]:
        room, _ = await self._transitions.read(code)
        tally = await self._shared_tally(code, room.finished_races)
        then = await self._store.tables.snapshot(code, since)
        if then is None:
            return []
        members = {p: each for p, each in tally.members.items() if p not in room.removed}
        people = await self._store.players.existing(members)
        for player in people:
            if members[player].is_disguised:
                people[player] = generated_names.disguised(room.names_seed, people[player])
        room = renaming.up_to_date(room, people)
        names = renaming.names_to_show(
            sorted(people), people, room.setup.settings, room.names_seed, room
        )
        names |= {player: each.name for player, each in members.items() if each.name}
        return await gathered(tally.rows(since, then, names))
