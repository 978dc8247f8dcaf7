"""The compose file is valid, and its services work together."""

import contextlib
import http.client
import re
import resource
import socket
import ssl
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from threading import Event

import httpx
import pytest
import redis

from tests.operations.deployment import Deployment, free_ipv6_port
from tests.operations.programs import ROOT, compose_config, program
from tests.operations.scraping import Metrics, events
from tests.support.decks import LADDER_DEAL, LADDER_WIN
from tests.support.disks import is_on_disk
from tests.support.heads import LARGE_HEADS, opens_a_socket
from tests.support.servers import wait_for
from tripeaks_client import Client, Reconnecting, Timing
from tripeaks_protocol.messages import Error

GATEWAYS = ("gateway-1", "gateway-2")
KEY = "a-key-for-this-test-only"
PATIENT = Timing(first_pause_s=0.02, longest_pause_s=0.2, answer_timeout_s=60)
HAS_IPV6 = free_ipv6_port() is not None
THIS_HOST = {} if HAS_IPV6 else {"TRIPEAKS_IPV6": "false"}
TLS = "deploy/docker-compose.tls.yml"


@pytest.fixture(scope="module")
def deployment(tmp_path_factory):
    if sys.platform != "linux":
        pytest.skip("only Linux has many loopback addresses")
    _, most_files = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (most_files, most_files))
    config = compose_config(TRIPEAKS_LOAD_TEST_KEY=KEY, TRIPEAKS_LOG_LEVEL="debug", **THIS_HOST)
    with Deployment(config, tmp_path_factory.mktemp("deployment")) as deployment:
        deployment.up("redis")
        deployment.up(*GATEWAYS)
        deployment.up("proxy")
        yield deployment


def test_by_default_only_loopback_is_published_and_there_is_no_key():
    services = compose_config()["services"]
    published = {
        (name, port["host_ip"], port["published"])
        for name, service in services.items()
        for port in service.get("ports", ())
    }
    assert published == {("proxy", "127.0.0.1", "8000"), ("locust", "127.0.0.1", "8089")}
    assert services["locust"]["profiles"] == ["locust"]
    stages = re.findall(r"^FROM \S+ AS (\S+)", (ROOT / "Dockerfile").read_text(), re.MULTILINE)
    for name in (*GATEWAYS, "locust"):
        assert services[name]["environment"]["TRIPEAKS_LOAD_TEST_KEY"] == ""
        assert services[name]["build"]["target"] in stages


def test_an_access_code_reaches_the_gateways_from_a_file_or_the_shell(tmp_path):
    def given(variable, **shell):
        services = compose_config(folder=tmp_path, **shell)["services"]
        return {services[name]["environment"].get(variable) for name in GATEWAYS}

    assert given("TRIPEAKS_ACCESS_CODE") == {None}
    assert given("TRIPEAKS_ACCESS_CODE", TRIPEAKS_ACCESS_CODE="plum") == {"plum"}
    (tmp_path / ".env").write_text("TRIPEAKS_ACCESS_CODE=pear\nTRIPEAKS_KEEP_REPLAYS=90d\n")
    assert given("TRIPEAKS_ACCESS_CODE") == {"pear"}
    assert given("TRIPEAKS_KEEP_REPLAYS") == {"90d"}


def test_nginx_follows_whichever_branch_gets_fixes():
    assert compose_config()["services"]["proxy"]["image"].startswith("nginx:stable")


def test_deleted_data_leaves_redis_s_append_only_file(deployment):
    with redis.Redis(deployment.addresses["redis"]) as client:
        client.set("name", "Zebedee")
        client.delete("name")
        folder = Path(client.config_get("dir")["dir"])
        assert client.config_get("save")["save"].startswith("3600 1 ")
    assert is_on_disk("Zebedee", folder)
    deployment.start("redis-rewriter")
    wait_for(lambda: not is_on_disk("Zebedee", folder), "the rewrite")


def test_a_rolling_restart_in_mid_race_reaches_no_client_as_an_error(deployment):
    url, heard, restarted = deployment.url("proxy", 8080), [], Event()

    def keep_busy(client, seat):
        while not restarted.wait(0.05):
            seat.sync()
            seat.sit_out(False)
            client.get_me()

    with contextlib.ExitStack() as stack:
        clients = [
            stack.enter_context(Client(url, timing=PATIENT, on_event=heard.append))
            for _ in range(3)
        ]
        for client, name in zip(clients, ("Ann", "Bob", "Cy"), strict=True):
            client.sign_up(name)
        code = clients[0].create_room(countdown_s=0, deal=LADDER_DEAL).code
        seats = [client.join(code) for client in clients]
        seats[0].start()
        for seat in seats:
            seat.wait_for_board()

        threads = stack.enter_context(ThreadPoolExecutor())
        stack.callback(restarted.set)
        busy = [threads.submit(keep_busy, *pair) for pair in zip(clients, seats, strict=True)]
        for name, moves in zip(GATEWAYS, (LADDER_WIN[:10], LADDER_WIN[10:20]), strict=True):
            pending = [(seat, seat.submit_move(move)) for move in moves for seat in seats]
            assert deployment.stop(name) == 0
            for seat, ack in pending:
                seat.wait_for_ack(ack)
            old_address = deployment.addresses[name]
            deployment.up(name)
            assert deployment.addresses[name] != old_address
            metrics = Metrics(deployment.url(name, 9100))
            wait_for(
                lambda m=metrics: m.total("tripeaks_http_requests_total", route="/v1/players/me"),
                "the proxy to find the new address",
            )
        restarted.set()
        for thread in busy:
            thread.result()

        for seat in seats:
            assert seat.moves(LADDER_WIN[20:]).status == "won"
        results = [seat.wait_for_results() for seat in seats]
        assert results[0] == results[1] == results[2]
        replay = clients[0].get_replay(seats[0].board.race)
        assert [len(run.moves) for run in replay.runs] == [len(LADDER_WIN)] * 3

    assert not [event for event in heard if isinstance(event, Error) and not event.retry]
    drops = [event.close_code for event in heard if isinstance(event, Reconnecting)]
    assert drops.count(1012) >= len(seats)


def test_gateways_see_the_client_s_address_and_not_what_it_claims(deployment):
    elsewhere = httpx.HTTPTransport(local_address="127.0.0.77", verify=False)
    with httpx.Client(transport=elsewhere, timeout=30) as client:
        claim = {"X-Forwarded-For": "203.0.113.9"}
        client.get(deployment.url("proxy", 8080) + "/how-to-play", headers=claim)
    answers = [event for name in GATEWAYS for event in events(deployment.log(name), "answered")]
    assert [a["address"] for a in answers if a["route"] == "/how-to-play"] == ["127.0.0.77"]


@pytest.mark.skipif(not HAS_IPV6, reason="this machine has no IPv6")
def test_an_ipv6_visitor_keeps_their_own_address(deployment):
    # Otherwise Docker would relay them over IPv4, from the bridge's address.
    assert compose_config()["networks"]["front"].get("enable_ipv6")
    assert status_of("/v1/server", "::1", deployment.ipv6_ports["proxy"]) == 200
    answers = [event for name in GATEWAYS for event in events(deployment.log(name), "answered")]
    assert "::1" in [a["address"] for a in answers if a["route"] == "/v1/server"]


def test_a_host_without_ipv6_can_turn_it_off(deployment):
    config = compose_config(TRIPEAKS_IPV6="false")
    assert not config["networks"]["front"].get("enable_ipv6")
    deployment.services["ipv4-proxy"] = config["services"]["proxy"]
    deployment.up("ipv4-proxy")
    assert status_of("/healthz", deployment.addresses["ipv4-proxy"], 8080) == 200
    if HAS_IPV6:
        with pytest.raises(ConnectionRefusedError):
            status_of("/healthz", "::1", deployment.ipv6_ports["ipv4-proxy"])


@pytest.mark.parametrize("kind", LARGE_HEADS)
def test_the_proxy_takes_any_head_that_the_gateways_do(deployment, kind):
    assert opens_a_socket(deployment.url("proxy", 8080), *LARGE_HEADS[kind])


def test_an_offer_of_http_2_does_not_cost_a_request_its_body(deployment):
    url = deployment.url("proxy", 8080) + "/v1/players"
    offer = {"Connection": "Upgrade", "Upgrade": "h2c"}
    answer = httpx.post(url, json={"name": "Ann"}, headers=offer, verify=False, trust_env=False)
    assert answer.status_code == 201


def status_of(path, host, port):
    """httpx would tidy the path."""
    with contextlib.closing(http.client.HTTPConnection(host, port, timeout=30)) as connection:
        connection.request("GET", path)
        return connection.getresponse().status


def test_no_spelling_of_the_path_reaches_the_metrics(deployment):
    for path in ("/metrics", "/metrics/", "//metrics", "/%6detrics", "/v1/../metrics", "/METRICS"):
        assert status_of(path, deployment.addresses["proxy"], 8080) == 404
    assert status_of("/metrics", deployment.addresses["gateway-1"], 9100) == 200


def test_an_address_may_hold_a_thousand_connections_and_locust_more(deployment):
    proxy = deployment.addresses["proxy"]
    # nginx counts a request from the end of its headers, and then asks for the body.
    head = b"POST / HTTP/1.1\r\nHost: x\r\nContent-Length: 9\r\nExpect: 100-continue\r\n\r\n"
    with contextlib.ExitStack() as stack:
        held = []

        def status_of_one_more(port):
            held.append(socket.create_connection((proxy, port), 30, ("127.0.0.78", 0)))
            stack.enter_context(held[-1]).sendall(head)
            return held[-1].recv(100).split()[1]

        assert {status_of_one_more(8080) for _ in range(1000)} == {b"100"}
        assert status_of_one_more(8080) == b"429"
        assert status_of_one_more(8081) == b"100"
        assert status_of("/healthz", proxy, 8080) == 200


def test_the_sdk_plays_over_tls(deployment, tmp_path):
    overlaid = compose_config(TLS, TRIPEAKS_CERTIFICATES=str(tmp_path), **THIS_HOST)
    [port] = overlaid["services"]["proxy"]["ports"]
    assert port["published"] == "443"
    request = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=cards.test"
    files = "-keyout privkey.pem -out fullchain.pem"
    subprocess.run([program("openssl"), *request.split(), *files.split()], cwd=tmp_path, check=True)
    deployment.services["tls-proxy"] = overlaid["services"]["proxy"]
    deployment.up("tls-proxy")

    trust = ssl.create_default_context(cafile=tmp_path / "fullchain.pem")
    trust.check_hostname = False
    url = deployment.url("tls-proxy", port["target"], "https")
    with Client(url, timing=PATIENT, ssl_context=trust) as client:
        client.sign_up("Ann")
        seat = client.join(client.create_room(countdown_s=0, deal=LADDER_DEAL).code)
        seat.start()
        seat.wait_for_board()
        assert seat.moves(LADDER_WIN).status == "won"
    assert f'content="{url}/' in httpx.get(url, verify=trust, trust_env=False, timeout=30).text
    if HAS_IPV6:
        url = f"https://[::1]:{deployment.ipv6_ports['tls-proxy']}/healthz"
        assert httpx.get(url, verify=trust, trust_env=False, timeout=30).status_code == 200
