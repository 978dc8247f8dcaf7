"""The REST routes, a module a noun."""

from tripeaks_server.gateway.rest import challenges, players, quick, races, rooms, server

ENDPOINTS = [
    *server.ENDPOINTS,
    *players.ENDPOINTS,
    *rooms.ENDPOINTS,
    *races.ENDPOINTS,
    *challenges.ENDPOINTS,
    *quick.ENDPOINTS,
]
