from tripeaks_protocol.paging import PageQuery
from tripeaks_protocol.players import Player
from tripeaks_protocol.quick import NewQuickRace, Outings, Rating, Ratings
from tripeaks_protocol.rooms import Room
from tripeaks_server.gateway.requests import Call
from tripeaks_server.gateway.routing import Endpoint
from tripeaks_server.service.limits.allowances import NEW_RACES


async def create_quick_race(call: Call, player: Player, body: NewQuickRace) -> Room:
    """Take a seat among whoever else is asking: join the room, and its race starts by itself.

    Asking again gives the same room, until your run in it is over.
    """
    return await call.service.matching.ask(body.game, player)


async def get_ratings(call: Call, viewer: Player | None, page: PageQuery) -> Ratings:
    """A game's leaderboard of ratings."""
    return await call.service.careers.leaderboard(call.game, viewer.id if viewer else None, page)


async def get_my_rating(call: Call, player: Player) -> Rating:
    """Your rating in a game, with what each quick race did to it."""
    return await call.service.careers.rating(player.id, call.game)


async def get_outings(call: Call, player: Player, page: PageQuery) -> Outings:
    """How your recorded runs did in the last 100 quick races that played one back."""
    return await call.service.careers.outings(player.id, page)


ENDPOINTS = [
    Endpoint("POST", "/v1/quick-races", create_quick_race, 201, spends=NEW_RACES, serves_apps=True),
    Endpoint("GET", "/v1/ratings/{game}", get_ratings, serves_apps=True),
    Endpoint("GET", "/v1/players/me/ratings/{game}", get_my_rating, serves_apps=True),
    Endpoint("GET", "/v1/players/me/outings", get_outings, serves_apps=True),
]
