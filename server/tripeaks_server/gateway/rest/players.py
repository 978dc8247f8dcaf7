from tripeaks_protocol.paging import PageQuery
from tripeaks_protocol.players import (
    Apps,
    Arrival,
    Credentials,
    NewDevice,
    NewPlayer,
    NewTransfer,
    Player,
    PlayerChange,
    Profile,
    RecoveryCode,
    Revocation,
    Transfer,
)
from tripeaks_protocol.records import Export, History, Records, Rivals
from tripeaks_server.gateway.requests import Call
from tripeaks_server.gateway.routing import Endpoint
from tripeaks_server.service.limits.allowances import (
    EXPORTS,
    RECOVERY_CODES,
    SIGN_UPS,
    TRANSFER_CLAIMS,
    TRANSFER_OFFERS,
)
from tripeaks_server.service.long_answers import LongAnswer


async def sign_up(call: Call, body: NewPlayer) -> Credentials:
    """Become a guest. Keep the token: it can't be shown again."""
    players, gate, caller = call.service.players, call.service.gate, call.caller
    # No token will do in place of the code, or an app could let anybody in.
    await gate.check_code(caller, body.access_code or call.access_code)
    credentials = await players.sign_up(body, call.secret_key, caller.is_load_test, caller.address)
    await gate.remember(credentials.player.id)
    return credentials


async def get_me(call: Call, player: Player) -> Profile:
    """The player whom the token stands for."""
    return await call.service.players.profile(player)


async def rename(call: Call, player: Player, body: PlayerChange) -> Profile:
    """Change your name."""
    return await call.service.players.rename(player, body.name)


async def delete_me(call: Call, player: Player) -> Revocation:
    """Delete your tokens, records, history and standings, and your name wherever it is."""
    return Revocation(revoked=await call.service.deletions.delete(player.id))


async def sign_out(call: Call, player: Player) -> Revocation:
    """Revoke the token of this request."""
    return await call.service.players.revoke(call.token)


async def revoke_other_tokens(call: Call, player: Player) -> Revocation:
    """Revoke every token of yours but this request's, those of apps included.

    Your recovery code goes too, unless this token made it or came from it.
    """
    return await call.service.players.revoke_others(call.token)


async def create_transfer(call: Call, player: Player, body: NewTransfer) -> Transfer:
    """Make a one-time code that signs another device in as you, within 10 minutes.

    With the scope `play`, it connects an app instead.
    """
    players = call.service.players
    return await players.offer_transfer(player.id, call.token, body, call.secret_key)


async def get_apps(call: Call, player: Player) -> Apps:
    """The apps that can play as you."""
    return await call.service.players.apps(player.id)


async def revoke_app(call: Call, player: Player) -> Revocation:
    """Revoke an app's token, and close its sockets."""
    return await call.service.players.revoke_app(player.id, call.id)


async def create_recovery_code(call: Call, player: Player) -> RecoveryCode:
    """Make a lasting code that signs any device in as you. It voids the one before."""
    return await call.service.players.new_recovery_code(player, call.token, call.secret_key)


async def claim_transfer(call: Call, body: NewDevice) -> Arrival:
    """Sign this device in, with a transfer's code or a recovery code."""
    return await call.service.players.add_device(body.code, call.secret_key, call.caller.address)


async def get_records(call: Call, player: Player) -> Records:
    """Your wins and bests in each game and variant."""
    return await call.service.careers.records(player.id)


async def get_history(call: Call, player: Player, page: PageQuery) -> History:
    """Your last 500 races."""
    return await call.service.careers.history(player.id, page)


async def get_rivals(call: Call, player: Player, page: PageQuery) -> Rivals:
    """Head to head against the last 200 players you have met."""
    return await call.service.careers.rivals(player.id, page)


async def export_me(call: Call, player: Player) -> LongAnswer[Export]:
    """All your data, in one document."""
    return await call.service.careers.export(player)


ENDPOINTS = [
    Endpoint("POST", "/v1/players", sign_up, 201, spends=(SIGN_UPS,), serves_outsiders=True),
    Endpoint("GET", "/v1/players/me", get_me, serves_apps=True),
    Endpoint("PATCH", "/v1/players/me", rename),
    Endpoint("DELETE", "/v1/players/me", delete_me, serves_the_banned=True),
    Endpoint("DELETE", "/v1/players/me/token", sign_out, serves_the_banned=True, serves_apps=True),
    Endpoint("DELETE", "/v1/players/me/other-tokens", revoke_other_tokens, serves_the_banned=True),
    Endpoint("POST", "/v1/players/me/transfers", create_transfer, 201, spends=(TRANSFER_OFFERS,)),
    Endpoint(
        "POST", "/v1/players/me/recovery-code", create_recovery_code, 201, spends=(RECOVERY_CODES,)
    ),
    Endpoint("GET", "/v1/players/me/apps", get_apps),
    Endpoint("DELETE", "/v1/players/me/apps/{id}", revoke_app),
    Endpoint(
        "POST", "/v1/devices", claim_transfer, 201, spends=(TRANSFER_CLAIMS,), serves_outsiders=True
    ),
    Endpoint("GET", "/v1/players/me/records", get_records, serves_apps=True),
    Endpoint("GET", "/v1/players/me/history", get_history, serves_apps=True),
    Endpoint("GET", "/v1/players/me/rivals", get_rivals, serves_apps=True),
    Endpoint("GET", "/v1/players/me/export", export_me, spends=(EXPORTS,), serves_the_banned=True),
]
