"""Every client, behind a real proxy that asks for a password."""

import json
import socket
import subprocess
from urllib.parse import quote

import pytest
from playwright.async_api import async_playwright

from tests.operations.programs import ROOT, program
from tests.support.browser import Visitor, chromium
from tests.support.node import node, output_of
from tests.support.servers import free_port, tripeaks, wait_for
from tests.support.terminal import terminal
from tripeaks_client import BadResponse, Client
from tripeaks_client.passwords import password_header, without_password

PASSWORD = "s3cr@t/#é"
# Its bcrypt hash, at the lowest cost.
HASH = "$2b$04$abcdefghijklmnopqrstuugRwXxfWIMUuPOdKK6vVayKxPI3QmTgW"
NGINX = """daemon off; master_process off; pid nginx.pid; error_log stderr; events {}
http {
    access_log off;
    client_body_temp_path .; proxy_temp_path .; fastcgi_temp_path .; scgi_temp_path .;
    uwsgi_temp_path .;
    server {
        listen 127.0.0.1:%(port)d;
        auth_basic cards;
        auth_basic_user_file users;
        location / {
            proxy_pass %(server)s;
            proxy_http_version 1.1;
            proxy_set_header Upgrade $http_upgrade;
            proxy_set_header Connection upgrade;
            proxy_set_header Host $http_host;
        }
    }
}
"""
CADDY = """{
    admin off
    auto_https off
    default_bind 127.0.0.1
}
http://127.0.0.1:%(port)d {
    basicauth {
        ann %(hash)s
    }
    reverse_proxy %(server)s
}
"""


@pytest.fixture(scope="module", params=["nginx", "caddy"])
def proxy(request, server, tmp_path_factory):
    folder, port = tmp_path_factory.mktemp("proxy"), free_port()
    config, *arguments = {
        "nginx": (NGINX, "-p", folder, "-e", "stderr", "-c", "config"),
        "caddy": (CADDY, "run", "--config", "config", "--adapter", "caddyfile"),
    }[request.param]
    (folder / "config").write_text(config % {"port": port, "server": server.url, "hash": HASH})
    (folder / "users").write_text(f"ann:{{PLAIN}}{PASSWORD}\n", "utf-8")

    def listens():
        assert process.poll() is None
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", port)) == 0

    command = [program(request.param), *arguments]
    with subprocess.Popen(command, cwd=folder, env={"HOME": str(folder)}) as process:
        try:
            wait_for(listens, "the proxy to start")
            yield f"http://127.0.0.1:{port}"
        finally:
            process.kill()


def with_password(url, password=PASSWORD):
    return url.replace("://", f"://ann:{password}@")


def test_the_python_sdk_plays_and_never_shows_the_password(proxy):
    with Client(with_password(proxy)) as ann, Client(with_password(proxy, quote(PASSWORD))) as bob:
        ann.sign_up("Ann")
        code = ann.create_room().code
        assert ann.join(code).room.code == bob.get_room(code).code == bob.spectate(code).room.code
        assert ann.invite_link(code) == f"{proxy}/r/{code}"
    with Client(with_password(proxy, "mistyped")) as eve, pytest.raises(BadResponse) as refused:
        eve.sign_up("Eve")
    assert "proxy's password" in str(refused.value)
    assert "mistyped" not in str(refused.value)


def test_the_javascript_sdk_plays_and_never_shows_the_password(proxy):
    script = f"""
        import {{ Client }} from "./clients/js/src/index.js";
        const ann = new Client({json.dumps(with_password(proxy))});
        await ann.signUp("Ann");
        const seat = await ann.join((await ann.createRoom()).code);
        console.log(ann.inviteLink(seat.room.code));
        seat.close();
        await new Client("{proxy}").getServer().catch((error) => console.log(error.message));
    """
    invite, refusal = output_of(*node(), "--input-type=module", "-e", script, cwd=ROOT).splitlines()
    assert invite[:-6] == f"{proxy}/r/"
    assert "proxy's password" in refusal


async def test_the_terminal_takes_the_password_from_its_url_or_a_link(proxy, tmp_path):
    async with terminal(tmp_path, url=with_password(proxy)) as tess:
        link = f"{proxy}/r/{tess.seat.room.code}"
    for url, room in [(with_password(proxy), link), ("127.0.0.1:1", with_password(link))]:
        async with terminal(tmp_path, url=url, room=room) as again:
            assert again.seat.you == tess.seat.you
    assert [each["server"] for each in json.loads((tmp_path / "players.json").read_text())] == [
        proxy
    ]


async def test_the_web_app_makes_a_room(proxy):
    async with async_playwright() as playwright:
        browser = await playwright.chromium.launch(**chromium())
        login = {"username": "ann", "password": PASSWORD}
        ann = Visitor(await browser.new_page(http_credentials=login), has_touch=False)
        assert (await ann.host(proxy)).startswith(f"{proxy}/r/")
        await browser.close()
    assert ann.complaints == []


@pytest.mark.parametrize(
    "link", ["http://host:80/seed/golf?seed=a@b", "http://[::1]:80/seed?seed=a:b@c", "K7M 2QX"]
)
def test_only_a_password_is_taken_out_of_a_link(link):
    assert (without_password(link), password_header(link)) == (link, {})
    assert without_password(with_password(link)) == link


async def test_the_token_header_wins_and_is_allowed_from_any_origin(table, server):
    ann, bob = await table.person("Ann"), await table.person("Bob")
    as_bob = await ann.call("GET", "/v1/players/me", headers={"Tripeaks-Token": bob.token})
    assert as_bob["id"] == bob.id
    await ann.call("GET", "/v1/players/me", expect=401, headers={"Tripeaks-Token": "wrong"})
    asking = {
        "Origin": "https://example.org",
        "Access-Control-Request-Method": "GET",
        "Access-Control-Request-Headers": "tripeaks-token",
    }
    answer = await table.http.options(f"{server.url}/v1/players/me", headers=asking)
    assert answer.headers["access-control-allow-headers"] == "tripeaks-token"


@pytest.mark.parametrize("proxy", ["nginx"], indirect=True)
def test_locust_races_and_keeps_the_password_out_of_its_report(proxy, tmp_path):
    flags = "-u 2 -t 60 --stop-after-checks 1 --race-seconds 1 --room-racers 2"
    done = tripeaks("loadtest", "--host", with_password(proxy), *flags.split(), cwd=tmp_path)
    assert done.returncode == 0, done.stdout + done.stderr
    report = (tmp_path / "loadtest-report.html").read_text("utf-8")
    assert proxy in report
    assert "s3cr" not in report + done.stdout + done.stderr
