"""The REST routes, a module a noun."""

from tripeaks_server.gateway.rest import (
    challenges,
    clubs,
    events,
    players,
    quick,
    races,
    rooms,
    server,
)

ENDPOINTS = [
    *server.ENDPOINTS,
    *players.ENDPOINTS,
    *rooms.ENDPOINTS,
    *clubs.ENDPOINTS,
    *races.ENDPOINTS,
    *challenges.ENDPOINTS,
    *events.ENDPOINTS,
    *quick.ENDPOINTS,
]
