from tripeaks_protocol.paging import PageQuery
from tripeaks_protocol.players import (
    Arrival,
    Credentials,
    NewDevice,
    NewPlayer,
    NewTransfer,
    Player,
    PlayerChange,
    Revocation,
    Transfer,
)
from tripeaks_protocol.records import Export, History, Records, Rivals
from tripeaks_server.gateway.requests import Call
from tripeaks_server.gateway.routing import Endpoint
from tripeaks_server.service.allowances import EXPORTS, SIGN_UPS, TRANSFER_CLAIMS, TRANSFER_OFFERS


async def sign_up(call: Call, body: NewPlayer) -> Credentials:
    """Become a guest. Keep the token: it can't be shown again."""
    return await call.service.players.sign_up(body, call.secret_key, call.caller.is_load_test)


async def get_me(call: Call, player: Player) -> Player:
    """The player whom the token stands for."""
    return player


async def rename(call: Call, player: Player, body: PlayerChange) -> Player:
    """Change your name."""
    return await call.service.players.rename(player, body.name)


async def delete_me(call: Call, player: Player) -> Revocation:
    """Delete your tokens, records, history and standings, and your name wherever it is."""
    return Revocation(revoked=await call.service.deletions.delete(player.id))


async def sign_out(call: Call, player: Player) -> Revocation:
    """Revoke the token of this request."""
    return await call.service.players.revoke(call.token)


async def revoke_other_tokens(call: Call, player: Player) -> Revocation:
    """Revoke every token of yours but this request's."""
    return await call.service.players.revoke_others(call.token)


async def create_transfer(call: Call, player: Player, body: NewTransfer) -> Transfer:
    """Make a one-time code that signs another device in as you, within 10 minutes."""
    players = call.service.players
    return await players.offer_transfer(player.id, call.token, body.room, call.secret_key)


async def claim_transfer(call: Call, body: NewDevice) -> Arrival:
    """Use a transfer's code, on the other device."""
    return await call.service.players.claim_transfer(body.code, call.secret_key)


async def get_records(call: Call, player: Player) -> Records:
    """Your wins and bests in each game and variant."""
    return await call.service.careers.records(player.id)


async def get_history(call: Call, player: Player, page: PageQuery) -> History:
    """Your last 500 races."""
    return await call.service.careers.history(player.id, page)


async def get_rivals(call: Call, player: Player, page: PageQuery) -> Rivals:
    """Head to head against the last 200 players you have met."""
    return await call.service.careers.rivals(player.id, page)


async def export_me(call: Call, player: Player) -> Export:
    """All your data, in one document."""
    return await call.service.careers.export(player)


ENDPOINTS = [
    Endpoint("POST", "/v1/players", sign_up, 201, spends=(SIGN_UPS,)),
    Endpoint("GET", "/v1/players/me", get_me),
    Endpoint("PATCH", "/v1/players/me", rename),
    Endpoint("DELETE", "/v1/players/me", delete_me),
    Endpoint("DELETE", "/v1/players/me/token", sign_out),
    Endpoint("DELETE", "/v1/players/me/other-tokens", revoke_other_tokens),
    Endpoint("POST", "/v1/players/me/transfers", create_transfer, 201, spends=(TRANSFER_OFFERS,)),
    Endpoint("POST", "/v1/devices", claim_transfer, 201, spends=(TRANSFER_CLAIMS,)),
    Endpoint("GET", "/v1/players/me/records", get_records),
    Endpoint("GET", "/v1/players/me/history", get_history),
    Endpoint("GET", "/v1/players/me/rivals", get_rivals),
    Endpoint("GET", "/v1/players/me/export", export_me, spends=(EXPORTS,)),
]
