"""`tripeaks serve --access-code`"""

import json
import re
import time

import pytest

from tests.server.identity.test_apps import connect_app
from tests.support.node import ROOT, node, output_of
from tests.support.servers import Gateway, tripeaks
from tests.support.table import Table
from tests.support.terminal import terminal
from tripeaks_client import Client, Refused
from tripeaks_server.gateway import pages
from tripeaks_server.gateway.rest import ENDPOINTS
from tripeaks_server.service.limits.allowances import WRONG_ACCESS_CODES

CODE = "Grüne Eule"
OPEN = {"/healthz", "/readyz", "/v1/server", "/v1/devices"}


def offering(code):
    return {"Tripeaks-Access-Code": code}


@pytest.fixture(scope="module")
def private(redis):
    flags = "--access-code", CODE, "--no-rate-limits", "--log-level", "debug"
    with Gateway("--redis-url", redis.url, *flags) as gateway:
        yield gateway
        assert "eule" not in gateway.output.lower()


@pytest.fixture
async def inside(private):
    async with Table(private) as table:
        yield table


async def test_an_outsider_learns_nothing_from_any_route_page_or_socket(inside):
    ann, eve = await inside.person("Secret Ann", access_code=" GRÜNE EULE "), inside.stranger()
    code = await ann.create_room(title="Secret club")
    plan = {"title": "Secret cup", "starts_at": round(time.time() + 600) * 1000}
    event = (await ann.call("POST", "/v1/events", plan, 201))["id"]
    challenge = (await ann.call("POST", "/v1/challenges", {}, 201))["id"]

    def filled(path):
        an_id = challenge if re.search("/c(hallenges)?/", path) else event
        return re.sub(r"{.+?}", "golf", path.replace("{code}", code).replace("{id}", an_id))

    for endpoint in (each for each in ENDPOINTS if each.path not in OPEN):
        answer = await eve.request(endpoint.method, filled(endpoint.path), {"name": "Eve"})
        assert answer.json()["reason"] in ("access_code_needed", "token_needed"), endpoint.path
    told_to_ann = []
    for path in (filled(route.path) for route in pages.ROUTES):
        answer = await eve.request("GET", path)
        assert "Secret" not in answer.text
        assert (answer.status_code == 403) == path.endswith((".csv", ".ics")), path
        told_to_ann.append((await ann.request("GET", path)).text)
    assert sum("Secret" in text for text in told_to_ann) >= 4
    assert (await eve.request("GET", f"/r/{code}/qr.svg?origin=http://a.test")).is_success
    assert (await eve.get("/v1/server"))["private"]
    socket = await eve.knock(code, role="spectator")
    assert (await socket.closed(), len(socket.messages)) == (4508, 1)


async def test_a_new_code_shuts_everybody_out_until_they_give_it(table, inside):
    ann = await table.person()
    app, code = await connect_app(ann), await ann.create_room()
    recovery = await ann.call("POST", "/v1/players/me/recovery-code", expect=201)
    phone, insider = inside.stranger(), await inside.person(access_code=CODE)
    phone.token = (await phone.call("POST", "/v1/devices", recovery, 201))["token"]
    for device in (ann, app, phone):
        device.gateway = phone.gateway
        assert (await device.get("/v1/players/me", 403))["code"] == "private_server"
    assert await (await ann.knock(code)).closed() == 4508
    # A token lets in neither another player nor a new one, and a stale one lets in nobody.
    vouching, eve = offering(insider.token), inside.stranger()
    await ann.call("GET", "/v1/players/me", expect=403, headers=vouching)
    await eve.call("POST", "/v1/players", {"name": "Eve"}, 403, headers=vouching)
    await eve.call("GET", f"/v1/rooms/{code}", expect=403, headers=offering(ann.token))

    await phone.call("GET", "/v1/players/me", headers=offering("gr%C3%BCne%20eule"))
    for device in (ann, app):
        assert (await device.join(code)).room["host"] == ann.id


async def test_guesses_are_limited_but_an_old_code_is_counted_once(launch, own_redis):
    flags = "--redis-url", own_redis.url, "--access-code"
    async with Table(launch(*flags, "old")) as table:
        bob = await table.person(access_code="old")
    async with Table(launch(*flags, "new")) as table:
        bob.table, bob.gateway = table, table.gateways[0]
        for _ in range(WRONG_ACCESS_CODES.burst + 1):
            await bob.call("GET", "/v1/players/me", expect=403, headers=offering("old"))
        ann, eve = await table.person(access_code="new"), table.stranger()
        for number in range(2 * WRONG_ACCESS_CODES.burst):
            guess = {"name": "Eve", "access_code": str(number)}
            if (await eve.request("POST", "/v1/players", guess)).status_code == 429:
                break
        await eve.call("GET", "/v1/ratings/golf", expect=429, headers=offering("new"))
        await ann.get("/v1/ratings/golf")


def test_the_sdks_take_the_code_once(private):
    with Client(private.url, access_code=CODE) as first, Client(private.url) as later:
        first.sign_up("Ann")
        code = first.create_room().code
        with pytest.raises(Refused, match="private"):
            later.spectate(code)
        later.token = first.token
        assert later.spectate(code).room.code == later.get_room(code).code
    script = f"""
        import {{ Client }} from "./clients/js/src/index.js";
        const first = new Client("{private.url}", {{ accessCode: {json.dumps(CODE)} }});
        (await first.spectate("{code}")).close();
        await first.signUp("Bob");
        const later = new Client("{private.url}", {{ token: first.token }});
        (await later.spectate("{code}")).close();
        const offer = await later.createTransfer(undefined, {{ scope: "play", name: "Bot" }});
        await new Client("{private.url}").claimTransfer(offer.code);
        console.log((await later.revokeApp((await later.getApps()).apps[0].id)).revoked);
    """
    assert output_of(*node(), "--input-type=module", "-e", script, cwd=ROOT).strip() == "1"


async def test_the_terminal_asks_until_the_code_is_right_and_then_never(private, tmp_path):
    answers = [CODE, "mistyped"]
    options = {"url": private.url, "access_code": lambda server: answers.pop()}
    async with terminal(tmp_path, **options) as tess:
        code = tess.seat.room.code
    for watch in (False, True):
        async with terminal(tmp_path, **options, room=code, watch=watch) as again:
            assert again.seat.room.code == code
    assert "Eule" not in (tmp_path / "players.json").read_text("utf-8")


def test_locust_takes_the_code(private, tmp_path):
    flags = "-u 2 -t 60 --stop-after-checks 1 --race-seconds 1 --room-racers 2"
    target = "--host", private.url, "--access-code", CODE
    done = tripeaks("loadtest", *target, *flags.split(), cwd=tmp_path)
    assert done.returncode == 0, done.stdout + done.stderr
    assert "Eule" not in (tmp_path / "loadtest-report.html").read_text("utf-8")


def test_a_blank_code_is_refused():
    assert "--access-code" in tripeaks("serve", "--port", 0, "--access-code", " ").stderr
