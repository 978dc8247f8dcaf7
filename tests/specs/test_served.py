"""A server serves the published specs, with its own address in them."""

import json

import httpx
import pytest

from tests.support.published import SPEC
from tests.support.tunnel import StandIn

THROUGH_A_PROXY = {"Host": "cards.example.org", "X-Forwarded-Proto": "https"}


def get(way_in, name, headers=None):
    answer = httpx.get(f"{way_in.url}/{name}.json", headers=headers, timeout=60, trust_env=False)
    assert answer.headers["content-type"] == "application/json"
    return answer.json()


def socket_address(way_in, headers=None):
    [server] = get(way_in, "asyncapi", headers)["servers"].values()
    return f"{server['protocol']}://{server['host']}"


@pytest.mark.parametrize("name", ["openapi", "asyncapi", "frames.schema", "layouts"])
def test_each_published_spec_is_served(server, name):
    published = json.loads((SPEC / f"{name}.json").read_text("utf-8"))
    if name == "asyncapi":
        published["servers"]["local"]["host"] = server.url.removeprefix("http://")
    assert get(server, name) == published


@pytest.mark.parametrize("host", ["localhost:9", "[::1]:8123", "cards.example.org"])
def test_the_socket_is_at_the_address_that_was_asked(server, host):
    assert socket_address(server, {"Host": host, "Accept-Encoding": "identity"}) == f"ws://{host}"


def test_only_a_trusted_proxy_can_say_that_there_is_tls(server, launch, redis):
    behind = launch("--redis-url", redis.url, "--trusted-proxies", "127.0.0.1")
    assert socket_address(behind, THROUGH_A_PROXY) == "wss://cards.example.org"
    assert socket_address(server, THROUGH_A_PROXY) == "ws://cards.example.org"


def test_a_public_url_wins(launch, redis):
    server = launch("--redis-url", redis.url, "--public-url", "https://peaks.example.org:8443/")
    assert socket_address(server, THROUGH_A_PROXY) == "wss://peaks.example.org:8443"


def test_a_shared_server_names_its_tunnel(launch, redis, tmp_path):
    with StandIn(tmp_path) as cloudflared:
        server = launch("--redis-url", redis.url, "--share")
    assert socket_address(server) == cloudflared.latest.url.replace("https:", "wss:")
