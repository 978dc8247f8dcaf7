from tripeaks_protocol.challenges import Challenge, NewChallenge
from tripeaks_protocol.paging import PageQuery
from tripeaks_protocol.players import Player
from tripeaks_protocol.rooms import Room
from tripeaks_server.gateway.requests import Call
from tripeaks_server.gateway.routing import Endpoint
from tripeaks_server.service.limits.allowances import NEW_ROOMS


async def create_challenge(call: Call, player: Player, body: NewChallenge) -> Challenge:
    """Make a deal that people race when they like, once each. You play it like anyone else."""
    return await call.service.challenges.create(player, body, call.key)


async def get_challenge(call: Call, viewer: Player | None, page: PageQuery) -> Challenge:
    """A challenge and its standings. With a token, your own attempt too."""
    return await call.service.challenges.view(call.id, viewer.id if viewer else None, page)


async def close_challenge(call: Call, player: Player) -> Challenge:
    """Creator only: take no more attempts. The deal opens once those under way have ended."""
    return await call.service.challenges.close(call.id, player.id)


async def get_daily(call: Call, viewer: Player | None, page: PageQuery) -> Challenge:
    """Today's challenge for a game. It turns over at 00:00 UTC."""
    return await call.service.challenges.daily(call.game, viewer, page)


async def create_attempt(call: Call, player: Player) -> Room:
    """Your room for this challenge: join it and `start`. Asking again gives the same room."""
    return await call.service.challenges.attempt(call.id, player)


ENDPOINTS = [
    Endpoint("POST", "/v1/challenges", create_challenge, 201, spends=NEW_ROOMS, serves_apps=True),
    Endpoint("GET", "/v1/challenges/{id}", get_challenge, serves_apps=True),
    Endpoint(
        "POST",
        "/v1/challenges/{id}/attempts",
        create_attempt,
        201,
        spends=NEW_ROOMS,
        serves_apps=True,
    ),
    Endpoint("POST", "/v1/challenges/{id}/close", close_challenge),
    Endpoint("GET", "/v1/daily/{game}", get_daily, serves_apps=True),
]
