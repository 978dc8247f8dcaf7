"""HTTP as clients, proxies and load balancers really speak it."""

import asyncio
import contextlib
import gc
import json
from functools import partial
from types import SimpleNamespace
from unittest.mock import MagicMock, Mock

import httpx
import pytest
import uvicorn
from starlette.responses import Response
from starlette.websockets import WebSocket
from uvicorn.server import ServerState

from tests.support.heads import LARGE_HEADS, opens_a_socket
from tests.support.lines import HANDSHAKE, HEALTH, UPGRADE, Line
from tests.support.servers import Gateway
from tripeaks_server.cli.server import serve
from tripeaks_server.gateway import call_queue
from tripeaks_server.gateway.call_queue import CallQueue
from tripeaks_server.gateway.http import PARSING_S_A_TURN, HttpConnection
from tripeaks_server.gateway.open_files import Reserve
from tripeaks_server.gateway.sockets.wire import Wire

H2C = b"Connection: Upgrade, HTTP2-Settings\r\nUpgrade: h2c\r\nHTTP2-Settings: AAMAAABk\r\n"


@pytest.fixture(scope="module")
def impatient(redis):
    with Gateway("--redis-url", redis.url, "--no-rate-limits", "--patience", "1s") as gateway:
        yield gateway


def sign_up(name, headers=H2C, *, chunked=False, version=b"1.1"):
    """A request's head and its body."""
    body = json.dumps({"name": name}).encode()
    framing = b"Content-Length: %d" % len(body)
    if chunked:
        framing = b"Transfer-Encoding: chunked"
        body = b"3\r\n%b\r\n%x\r\n%b\r\n0\r\n\r\n" % (body[:3], len(body) - 3, body[3:])
    return b"POST /v1/players HTTP/%b\r\nHost: x\r\n%b%b\r\n\r\n" % (
        version,
        headers,
        framing,
    ), body


def name_in(answer):
    status, credentials = answer
    assert status == 201, credentials
    return credentials["player"]["name"]


@pytest.mark.parametrize("chunked", [False, True])
def test_a_request_that_offers_another_protocol_keeps_its_body(server, chunked):
    with Line(server) as line:
        assert name_in(line.ask(b"".join(sign_up("Ann", chunked=chunked)))) == "Ann"

        head, body = sign_up("Bob", H2C + b"Expect: 100-continue\r\n", chunked=chunked)
        assert line.ask(head) == (100, None)
        assert name_in(line.ask(body)) == "Bob"

        # Its head and its body each span several of the parser's portions.
        head, body = sign_up("Cy" + " " * 9000, H2C + b"Cookie: %b\r\n" % (b"c" * 9000))
        assert name_in(line.ask(head + body)) == "Cy"

        line.send(
            b"".join(sign_up("Di", chunked=chunked))
            + b"GET /healthz HTTP/1.1\r\nHost: x\r\n%b\r\n" % H2C
            + b"".join(sign_up("Ed", b""))
            + b"".join(sign_up("Flo", chunked=chunked))
        )
        assert name_in(line.answer()) == "Di"
        assert line.answer()[0] == 200
        assert [name_in(line.answer()), name_in(line.answer())] == ["Ed", "Flo"]


@pytest.mark.parametrize(
    ("offer", "version"),
    [
        (b"Connection: close, upgrade\r\nUpgrade: TLS/1.2\r\n", b"1.1"),
        (H2C, b"1.0"),
    ],
)
def test_so_does_a_connection_s_last_request(server, offer, version):
    with Line(server) as line:
        assert name_in(line.ask(b"".join(sign_up("Ann", offer, version=version)))) == "Ann"
        assert line.gets_closed()


def test_an_offer_buys_no_more_time(impatient):
    with Line(impatient) as line:
        head, _ = sign_up("Ann")
        status, problem = line.ask(head)
        assert (status, problem["detail"]) == (422, "the request did not arrive whole within 1 s")


@pytest.mark.parametrize("target", [b"cards.test:443", b"/"])
def test_a_tunnel_is_refused(server, target):
    with Line(server) as line:
        assert line.ask(b"CONNECT %b HTTP/1.1\r\nHost: x\r\n\r\n" % target)[0] in (404, 405)


@pytest.mark.parametrize("kind", LARGE_HEADS)
def test_a_head_that_gets_a_page_gets_a_socket(server, kind):
    query, headers = LARGE_HEADS[kind]
    assert httpx.get(f"{server.url}/{query}", headers=headers, verify=False).status_code == 200
    assert opens_a_socket(server.url, query, headers)


def test_a_handshake_or_nonsense_waits_for_the_answers_before_it(server):
    for last, status in [(HANDSHAKE, 101), (b"nonsense\r\n\r\n", 400)]:
        with Line(server) as line:
            assert name_in(line.ask(b"".join(sign_up("Ann")) + HEALTH + last)) == "Ann"
            assert [line.answer()[0], line.answer()[0]] == [200, status]


async def test_a_socket_keeps_nothing_of_http_alive():
    async def app(scope, receive, send):
        if scope["type"] == "http":
            await Response()(scope, receive, send)
        else:
            await send({"type": "websocket.accept"})
            Wire.of(WebSocket(scope, receive, send)).listener = Mock()

    def count_http_objects():
        return sum(type(each) is HttpConnection for each in gc.get_objects(generation=0))

    config = uvicorn.Config(app, ws=Wire, log_config=None)
    state = {"config": SimpleNamespace(patience_s=60), "reserve": Reserve()}
    state |= {"parsing": CallQueue(), "writing": CallQueue()}
    connect = partial(HttpConnection, config, ServerState(), state)
    with contextlib.ExitStack() as stack:
        # With the collector off, only what is in no reference cycle is freed.
        gc.disable()
        stack.callback(gc.enable)
        listener = await asyncio.get_running_loop().create_server(connect, "127.0.0.1", 0)
        stack.callback(listener.close)
        reader, writer = await asyncio.open_connection(*listener.sockets[0].getsockname())
        stack.callback(writer.close)
        writer.write(HEALTH)
        await reader.readuntil(b"\r\n\r\n")
        assert count_http_objects()
        writer.write(HEALTH + HANDSHAKE)
        await reader.readuntil(b"101 Switching Protocols")
        assert not count_http_objects()
        writer.write_eof()
        await reader.read()


async def test_a_rush_is_parsed_in_order_over_several_turns(monkeypatch):
    queue, parsed = CallQueue(PARSING_S_A_TURN), []
    monkeypatch.setattr(call_queue, "perf_counter", lambda: len(parsed) * 0.0003)
    for number in range(20):
        queue.add(partial(parsed.append, number))
    counts = {0}
    while len(parsed) < 20:
        await asyncio.sleep(0)
        counts.add(len(parsed))
    assert counts == {0, 7, 14, 20}
    assert parsed == list(range(20))


async def test_a_request_is_not_late_for_having_waited_to_be_parsed():
    waiting = asyncio.Queue()
    state = {"config": SimpleNamespace(patience_s=0), "reserve": MagicMock()}
    state["parsing"] = SimpleNamespace(add=waiting.put_nowait)
    settings = uvicorn.Config(Response("well"), log_config=None)
    connection = HttpConnection(settings, ServerState(), state)
    transport = Mock(is_closing=lambda: False, get_extra_info=lambda _: None)
    connection.connection_made(transport)
    connection.data_received(HEALTH)
    parse, time_out = await waiting.get(), await waiting.get()
    parse()
    time_out()
    await asyncio.gather(*connection.tasks)
    [written] = [call.args[0] for call in transport.write.call_args_list if call.args[0]]
    assert written.startswith(b"HTTP/1.1 200 ")
    assert written.endswith(b"\r\n\r\nwell")
    transport.close.assert_not_called()
    connection.connection_lost(None)


def test_a_blank_line_after_a_body_is_ignored(server):
    with Line(server) as line:
        assert name_in(line.ask(b"".join(sign_up("Ann", b"")) + b"\r\n")) == "Ann"
        assert line.ask(HEALTH)[0] == 200


def test_a_huge_body_is_refused_to_a_client_that_sends_it_all_first(server):
    with Line(server) as line:
        assert line.ask(b"".join(sign_up(" " * 3_000_000, b"")))[1]["code"] == "too_large"
        assert line.ask(HEALTH)[0] == 200


def test_a_garbled_handshake_is_refused(server):
    with Line(server) as line:
        assert line.ask(HANDSHAKE.replace(b"Version: 13", b"Version: 1\x013"))[0] == 400
        assert line.gets_closed()


@pytest.mark.parametrize("what_is_left", [b"", *UPGRADE.splitlines(keepends=True), H2C])
def test_a_handshake_that_lost_its_upgrade_is_told_so(server, what_is_left):
    with Line(server) as line:
        status, problem = line.ask(HANDSHAKE.replace(UPGRADE, what_is_left))
    assert (status, problem["code"]) == (426, "upgrade_required")
    assert "a proxy on the way probably dropped the Upgrade header" in problem["detail"]
    assert line.headers["upgrade"] == "websocket"


def test_patience_does_not_close_a_connection_between_requests(impatient):
    with Line(impatient) as plain, Line(impatient) as offering, Line(impatient) as untidy:
        plain.ask(HEALTH)
        offering.ask(b"".join(sign_up("Ann")))
        untidy.ask(b"".join(sign_up("Ann", b"")))
        # Some clients follow a body with an empty line, which HTTP tells servers to ignore.
        untidy.send(b"\r\n")
        plain.ask(HEALTH)
        with Line(impatient) as unused:
            assert unused.gets_closed()
        assert [line.ask(HEALTH)[0] for line in (plain, offering, untidy)] == [200] * 3


def test_keep_alive_closes_idle_connections_and_no_others(launch, redis):
    flags = ("--keep-alive", "1s", "--patience", "1h")
    server = launch("--redis-url", redis.url, "--no-rate-limits", *flags)
    with contextlib.ExitStack() as stack:
        slow, upgraded, early, idle = (stack.enter_context(Line(server)) for _ in range(4))
        head, body = sign_up("Ann")
        slow.ask(HEALTH + head[:9])
        upgraded.ask(HEALTH)
        assert upgraded.ask(HANDSHAKE)[0] == 101
        # It is answered before its body has come.
        assert early.ask(head.replace(b"/v1/players", b"/nothing"))[0] == 404
        early.send(body)
        idle.ask(HEALTH)

        assert idle.gets_closed()
        assert early.gets_closed()
        assert name_in(slow.ask(head[9:] + body)) == "Ann"
        assert upgraded.answers_a_ping()


def test_keep_alive_outlasts_a_load_balancer_s_minute():
    assert serve.command.make_context("serve", []).params["keep_alive"] == 75_000


def test_idle_connections_do_not_hold_up_a_stop(launch, redis):
    server = launch("--redis-url", redis.url, "--keep-alive", "1h", "--patience", "1h")
    with Line(server) as unused, Line(server) as idle:
        idle.ask(HEALTH)
        server.stop()
        assert idle.gets_closed()
        assert unused.gets_closed()
    assert "graceful shutdown exceeded" not in server.output
