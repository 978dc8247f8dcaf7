from tripeaks_protocol.clubs import MyRooms, Table, TableQuery
from tripeaks_protocol.paging import PageQuery
from tripeaks_protocol.players import Player
from tripeaks_server.gateway.requests import Call
from tripeaks_server.gateway.routing import Endpoint


async def get_my_rooms(call: Call, player: Player, page: PageQuery) -> MyRooms:
    """The last 100 rooms among friends that you have made or sat in."""
    return await call.service.clubs.rooms_of(player.id, page)


async def drop_my_room(call: Call, player: Player) -> MyRooms:
    """Take a room off your list until you next join it. The answer is what is left."""
    await call.service.clubs.drop(player.id, call.code)
    return await get_my_rooms(call, player, PageQuery())


async def delete_room(call: Call, player: Player) -> MyRooms:
    """Creator only: delete a room with its chat and table. The answer is your other rooms."""
    await call.service.clubs.delete(player.id, call.code)
    return await get_my_rooms(call, player, PageQuery())


async def get_table(call: Call, page: TableQuery) -> Table:
    """Each racer's results over all of a room's races, or those since an instant."""
    rows = await call.service.clubs.table(call.code, page.since)
    shown = rows[page.offset :][: page.limit]
    return Table(rows=shown, total=len(rows), next_offset=page.next_offset(len(rows)))


ENDPOINTS = [
    Endpoint("GET", "/v1/players/me/rooms", get_my_rooms, serves_apps=True),
    Endpoint("DELETE", "/v1/players/me/rooms/{code}", drop_my_room),
    Endpoint("DELETE", "/v1/rooms/{code}", delete_room),
    Endpoint("GET", "/v1/rooms/{code}/table", get_table),
]
