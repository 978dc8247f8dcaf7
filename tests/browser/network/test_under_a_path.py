"""A server at /cards/, behind the real nginx and Caddy, set up as the manual says."""

import asyncio
import re
import time
from types import SimpleNamespace

import httpx
import pytest
from playwright.async_api import expect

from tests.support.browser import CLIMB, FIRST_WASTE
from tests.support.decks import LADDER_DEAL
from tests.support.node import ROOT, node, output_of
from tests.support.reverse_proxies import running_caddy, running_nginx
from tests.support.servers import free_port
from tests.support.terminal import terminal
from tripeaks_client import AsyncClient

pytestmark = pytest.mark.asyncio(loop_scope="session")

NOT_LOADED = "start it with --public-url"
ADDRESSES = "all => all.map((one) => one.href ?? one.src).filter((url) => url.startsWith?.('http'))"
NODE_PLAYER = """
const [sdk, link] = process.argv.slice(1);
const client = new (await import(sdk)).Client(link);
await client.signUp("Nod");
const seat = await client.join(link);
console.log(client.inviteLink(seat.room.code));
await seat.leave();
await seat.close();
"""


def snippet(language, gateway):
    manual = (ROOT / "docs/operations.md").read_text("utf-8")
    [block] = re.findall(f"```{language}\n(.*?)```", manual.split("### Under a path")[1], re.S)
    return block.replace("127.0.0.1:8000", f"127.0.0.1:{gateway.port}")


def nginx(gateway, port, folder, at_the_root=None):
    rest = f"proxy_pass {at_the_root.url}" if at_the_root else "return 404"
    return running_nginx(f"{snippet('nginx', gateway)} location / {{ {rest}; }}", port, folder)


def caddy(gateway, port, folder):
    site = f"http://127.0.0.1:{port} {{\n{snippet('caddyfile', gateway)}respond 404\n}}"
    return running_caddy(site, port, folder)


@pytest.fixture
def site(launch, redis):
    port = free_port()
    url = f"http://127.0.0.1:{port}/cards"
    gateway = launch("--redis-url", redis.url, "--no-rate-limits", "--public-url", f"{url}/")
    return SimpleNamespace(port=port, url=url, gateway=gateway)


def watch_addresses(visitor):
    """Every address that a browser asks for, from now on."""
    asked = set()
    visitor.page.context.on("request", lambda request: asked.add(request.url))
    visitor.page.on("websocket", lambda socket: asked.add(socket.url.replace("ws", "http", 1)))
    return asked


@pytest.mark.parametrize("proxy", [nginx, caddy])
async def test_nothing_leaves_the_path(proxy, site, visit, tmp_path):
    url, bob = site.url, await visit()
    page, addresses = bob.page, watch_addresses(bob)

    async def note_links():
        addresses.update(await page.locator("[href], [src]").evaluate_all(ADDRESSES))

    with proxy(site.gateway, site.port, tmp_path):
        async with AsyncClient(f"{url}/") as client, httpx.AsyncClient(trust_env=False) as http:
            assert await bob.host(url, "Bob") == f"{url}/r/{bob.code}"
            await page.wait_for_function("() => document.querySelector('.qr').naturalWidth")
            await note_links()
            await page.go_back()
            await expect(bob.button("Race a friend")).to_be_visible()
            await expect(page.get_by_text(NOT_LOADED)).to_have_count(0)

            await client.sign_up("Pia")
            code = (await client.create_room(deal=LADDER_DEAL, countdown_s=0, title="Club")).code
            link = client.invite_link(code)
            pia = await client.join(link)
            sdk = (ROOT / "clients/js/src/index.js").as_uri()
            run = *node(), "--input-type=module", "-e", NODE_PLAYER, sdk, link
            assert (await asyncio.to_thread(output_of, *run)).strip() == link == f"{url}/r/{code}"
            async with terminal(tmp_path, url=url, room=link, watch=True) as tess:
                await tess.sees("Pia")

            await page.goto(link)
            await bob.press("Join the race")
            await bob.button("I'm ready").wait_for()
            await pia.start()
            await bob.shows(FIRST_WASTE, 28)
            await bob.play(CLIMB[0])
            await expect(bob.face_up).to_have_count(9)
            await page.reload()
            await bob.shows(CLIMB[0], 27)
            await pia.resign()
            await bob.resign()
            await pia.wait_for_results()
            race = pia.room.race.id
            await pia.close()

            plan = {"title": "Cup", "starts_at": int(time.time() + 3600) * 1000}
            event = client.event_link((await client.create_event(**plan)).id)
            pages = "me", "daily/golf", "ratings/golf", "how-to-play", f"replay/{race}"
            for address in event, f"{link}/races", f"{link}/table", *(f"{url}/{p}" for p in pages):
                await page.goto(address)
                await expect(page.locator(".brand")).to_be_visible()
                await expect(page).to_have_url(address)
                await note_links()
            assert {f"{event}/event.ics", f"{link}/races.csv"} <= addresses
            assert "Pia" in (await http.get(f"{link}/races.csv")).text
            assert f"URL:{event}" in (await http.get(f"{event}/event.ics")).text
            assert f'content="{url}/static/' in (await http.get(link)).text
            moved = await http.get(f"{link}/?from=chat")
            assert moved.headers["location"] == f"/cards/r/{code}?from=chat"

            devtools = await page.context.new_cdp_session(page)
            manifest = (await devtools.send("Page.getAppManifest"))["manifest"]
            addresses.update(manifest[name] for name in ("id", "scope", "startUrl"))
            addresses.add(manifest["icons"][0]["url"])

            assert (await http.get(f"{url}/openapi.json")).json()["servers"] == [{"url": "/cards"}]
            [socket] = (await http.get(f"{url}/asyncapi.json")).json()["servers"].values()
            assert f"http://{socket['host']}{socket['pathname']}" == url
            await page.goto(f"{url}/docs#playground")
            for step in "Make a player", "Make a room", "Connect":
                await bob.press(page.locator("button", has_text=step).first)
            await expect(page.locator(".log")).to_contain_text("snapshot")
            await expect(page.locator("#not-loaded")).to_be_hidden()
            await note_links()
            await page.close()

    assert {address for address in addresses if not address.startswith(f"{url}/")} == {url}


async def test_it_still_works_at_its_own_port(site, visit):
    ann = await visit()
    assert await ann.host(site.gateway.url) == f"{site.url}/r/{ann.code}"
    await ann.page.goto(f"{site.gateway.url}/r/{ann.code}")
    await ann.reaches("Lobby")
    await expect(ann.page).to_have_url(f"{site.gateway.url}/cards/r/{ann.code}")


async def test_two_servers_of_one_origin_keep_their_own_players(site, server, visit, tmp_path):
    ann, sent = await visit(), []
    with nginx(site.gateway, site.port, tmp_path, at_the_root=server):
        await ann.page.goto(site.url.removesuffix("cards"))
        await ann.page.evaluate("""localStorage.tripeaks = '{"token": "roots", "name": "Root"}'""")
        await ann.page.goto(f"{site.url}/")
        ann.page.on("request", lambda request: sent.extend(request.headers.values()))
        await ann.host(site.url)
        assert not [value for value in sent if "roots" in value]
        assert await ann.stored("token") == "roots"
        await ann.page.close()


@pytest.mark.parametrize("is_another_at_the_root", [False, True])
async def test_with_no_flag_the_page_names_it(is_another_at_the_root, server, visit, tmp_path):
    ann, port = await visit(), free_port()
    ann.excuse("status of 404|MIME type")
    with nginx(server, port, tmp_path, at_the_root=is_another_at_the_root and server):
        await ann.page.goto(f"http://127.0.0.1:{port}/cards/")
        await ann.sees(NOT_LOADED)
