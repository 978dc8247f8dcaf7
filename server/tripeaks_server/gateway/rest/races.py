from tripeaks_protocol.players import Player
from tripeaks_protocol.replays import Analysis, Replay, RunAnalysis
from tripeaks_server.gateway.requests import Call
from tripeaks_server.gateway.routing import Endpoint
from tripeaks_server.service.long_answers import LongAnswer


async def get_replay(call: Call, viewer: Player | None) -> LongAnswer[Replay]:
    """A finished race, once its deal is open to you."""
    return await call.service.replays.replay(call.id, viewer.id if viewer else None)


async def get_analysis(call: Call, viewer: Player | None) -> Analysis:
    """Par, a winning line, and the move that lost each run, once the deal is open to you."""
    return await call.service.replays.analysis(call.id, call.caller)


async def get_my_analysis(call: Call, player: Player) -> RunAnalysis:
    """The move that lost your own run, once the race is over, even if its deal is still secret."""
    return await call.service.replays.own_analysis(call.id, player.id, call.caller)


ENDPOINTS = [
    Endpoint("GET", "/v1/races/{id}", get_replay, serves_apps=True),
    Endpoint("GET", "/v1/races/{id}/analysis", get_analysis, serves_apps=True),
    Endpoint("GET", "/v1/races/{id}/analysis/me", get_my_analysis, serves_apps=True),
]
