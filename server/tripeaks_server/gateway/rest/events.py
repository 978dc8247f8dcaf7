from tripeaks_protocol.events import Event, EventChange, Events, NewEvent
from tripeaks_protocol.paging import PageQuery
from tripeaks_protocol.players import Player
from tripeaks_protocol.rooms import Room
from tripeaks_server.gateway.requests import Call
from tripeaks_server.gateway.routing import Endpoint
from tripeaks_server.service.limits.allowances import EVENT_CHANGES, HEATS, NEW_EVENTS


async def create_event(call: Call, player: Player, body: NewEvent) -> Event:
    """Plan rounds on secret deals, which the whole field races at set times."""
    event_id = await call.service.organising.create(player, body, call.key)
    return await call.service.standings.view(event_id, player.id)


async def get_event(call: Call, viewer: Player | None, page: PageQuery) -> Event:
    """An event and its standings. With a token, your own place too."""
    return await call.service.standings.view(call.id, viewer.id if viewer else None, page)


async def get_my_events(call: Call, player: Player, page: PageQuery) -> Events:
    """The last 50 events that you have organised or entered."""
    return await call.service.standings.events_of(player.id, page)


async def change_event(call: Call, player: Player, body: EventChange) -> Event:
    """Organiser only: move the start, retitle it, or switch generated names."""
    await call.service.organising.change(call.id, player.id, body)
    return await call.service.standings.view(call.id, player.id)


async def cancel_event(call: Call, player: Player) -> Event:
    """Organiser only: drop the rounds to come. The standings so far are final."""
    await call.service.organising.cancel(call.id, player.id)
    return await call.service.standings.view(call.id, player.id)


async def enter_event(call: Call, player: Player) -> Event:
    """Say that you are coming. To race a round, you still ask for its heat."""
    await call.service.entering.enter(call.id, player)
    return await call.service.standings.view(call.id, player.id)


async def remove_entrant(call: Call, player: Player) -> Event:
    """Withdraw before the event begins, or as its organiser, remove somebody for good."""
    await call.service.organising.remove(call.id, player.id, call.request.path_params["player"])
    return await call.service.standings.view(call.id, player.id)


async def create_heat(call: Call, player: Player) -> Room:
    """Your room for the next round that has not started: join it, and it starts by itself.

    It enters you, if you had not entered. Asking again gives the same room.
    """
    return await call.service.entering.heat(call.id, player)


ENDPOINTS = [
    Endpoint("POST", "/v1/events", create_event, 201, spends=NEW_EVENTS),
    Endpoint("GET", "/v1/events/{id}", get_event, serves_apps=True),
    Endpoint("PATCH", "/v1/events/{id}", change_event, spends=(EVENT_CHANGES,)),
    Endpoint("POST", "/v1/events/{id}/cancel", cancel_event, spends=(EVENT_CHANGES,)),
    Endpoint("POST", "/v1/events/{id}/entrants", enter_event, 201, spends=HEATS, serves_apps=True),
    Endpoint(
        "DELETE", "/v1/events/{id}/entrants/{player}", remove_entrant, spends=(EVENT_CHANGES,)
    ),
    Endpoint("POST", "/v1/events/{id}/heats", create_heat, 201, spends=HEATS, serves_apps=True),
    Endpoint("GET", "/v1/players/me/events", get_my_events, serves_apps=True),
]
