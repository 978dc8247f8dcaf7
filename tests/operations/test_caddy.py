"""deploy/Caddyfile in front of a server with the flags of deploy/tripeaks.service, on loopback."""

import re
import shlex
from types import SimpleNamespace

import httpx
import pytest

from tests.operations.programs import ROOT
from tests.support.decks import LADDER_DEAL, LADDER_WIN
from tests.support.reverse_proxies import running_caddy
from tests.support.servers import free_port
from tests.support.table import Table
from tests.support.visitors import use_up_sign_ups


@pytest.fixture
def gateway(launch, own_redis):
    unit = (ROOT / "deploy/tripeaks.service").read_text()
    flags = shlex.split(re.search(r"^ExecStart=\S+ serve (.*)", unit, re.MULTILINE)[1])
    # With a Redis of the test's own, the unit's data folder is not touched.
    return launch(*flags, "--redis-url", own_redis.url)


@pytest.fixture
def caddy(gateway, tmp_path):
    port = free_port()
    site = (ROOT / "deploy/Caddyfile").read_text()
    site = site.replace("127.0.0.1:8000", f"127.0.0.1:{gateway.port}")
    site = site.replace("cards.example.org", f"http://127.0.0.1:{port}")
    with running_caddy(site, port, tmp_path):
        yield SimpleNamespace(url=f"http://127.0.0.1:{port}")


async def sign_up(caddy, source, claim):
    transport = httpx.AsyncHTTPTransport(local_address=source, verify=False)
    async with httpx.AsyncClient(transport=transport, timeout=30) as visitor:
        request = {"json": {"name": "Ann"}, "headers": {"X-Forwarded-For": claim}}
        return (await visitor.post(f"{caddy.url}/v1/players", **request)).status_code


async def test_friends_race_through_caddy_and_are_told_apart(caddy, own_redis):
    async with Table(caddy) as table:
        ann, bob = await table.race(2, deal=LADDER_DEAL)
        await bob.move(*LADDER_WIN)
        await ann.resign()
        assert (await ann.results())[0]["player"] == bob.id
        assert (await ann.person.get("/v1/server"))["public_url"] == "https://cards.example.org"

    use_up_sign_ups(own_redis, "127.0.0.2")
    assert await sign_up(caddy, "127.0.0.2", claim="127.0.0.3") == 429
    assert await sign_up(caddy, "127.0.0.3", claim="127.0.0.2") == 201
