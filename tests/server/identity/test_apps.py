"""A token that can only play."""

import re

from tripeaks_client import AsyncClient
from tripeaks_server.gateway.rest import ENDPOINTS
from tripeaks_server.store.identity.players import MOST_TOKENS

# To open a route to apps, add it here as well. Signing out is last, since it ends the walk.
OPEN_TO_APPS = """get_me get_records get_history get_rivals get_my_rooms get_my_events
    create_room get_room get_snapshot get_removed send_command get_replay get_analysis
    get_my_analysis create_challenge get_challenge create_attempt get_daily get_event enter_event
    create_heat create_quick_race get_ratings get_my_rating get_outings sign_out"""


async def connect_app(owner, headers=None, **details):
    body = {"scope": "play", **details}
    offer = await owner.call("POST", "/v1/players/me/transfers", body, 201, headers=headers)
    app = owner.table.stranger()
    arrival = await app.call("POST", "/v1/devices", {"code": offer["code"]}, 201)
    assert arrival["scope"] == "play"
    app.id, app.token = owner.id, arrival["token"]
    return app


async def test_every_route_that_takes_a_token_is_closed_to_apps_unless_listed(table):
    app, served = await connect_app(await table.person()), set()
    for endpoint in sorted(ENDPOINTS, key=lambda each: each.handler.__name__ == "sign_out"):
        if {"player", "viewer"} & endpoint.types.keys():
            path = re.sub(r"{\w+}", "nothing", endpoint.path)
            # The token is checked first, so a bad body spares the server any real work.
            answer = await app.request(endpoint.method, path, {"unknown": 1})
            assert answer.status_code != 401
            if (answer.status_code, answer.json().get("code")) != (403, "not_for_apps"):
                served.add(endpoint.handler.__name__)
    assert served == set(OPEN_TO_APPS.split())


async def test_an_app_cannot_widen_its_token(table):
    ann, key = await table.person(), {"Idempotency-Key": "k" * 32}
    await ann.call("POST", "/v1/players/me/transfers", {}, 201, headers=key)
    app = await connect_app(ann, key)
    app.token = app.token.replace("play-", "")
    await app.get("/v1/players/me", 401)


async def test_revoking_an_app_closes_its_sockets_and_no_others(table, server):
    ann, bob = await table.person(), await table.person("Bob")
    app, other = await connect_app(ann, name="My bot"), await connect_app(ann)
    code = await app.create_room()
    sockets, own = [await app.join(code), await app.watch(code)], await ann.join(code)
    async with AsyncClient(server.url, ann.token) as client:
        apps = {each.name: each.id for each in (await client.get_apps()).apps}
        assert apps.keys() == {"My bot", None}
        assert await bob.call("DELETE", f"/v1/players/me/apps/{apps[None]}") == {"revoked": 0}
        assert (await client.revoke_app(apps["My bot"])).revoked == 1
    assert [await socket.closed() for socket in sockets] == [4501, 4501]
    await app.get("/v1/players/me", 401)
    await own.do("ping")
    await other.get("/v1/players/me")
    assert await ann.call("DELETE", "/v1/players/me/other-tokens") == {"revoked": 1}
    await other.get("/v1/players/me", 401)


async def test_apps_push_out_only_apps(table):
    ann = await table.person()
    for _ in range(MOST_TOKENS + 1):
        await connect_app(ann)
    assert len((await ann.get("/v1/players/me/apps"))["apps"]) == MOST_TOKENS
