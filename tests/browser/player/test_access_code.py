"""The web app on a server with an access code."""

import pytest

from tests.support.table import Table

pytestmark = pytest.mark.asyncio(loop_scope="session")


async def give(visitor, code):
    await visitor.page.get_by_label("Access code").fill(code)
    await visitor.press("Continue")


async def test_the_code_is_asked_for_once_and_again_when_it_changes(visit, launch, redis):
    flags = "--redis-url", redis.url, "--no-rate-limits", "--access-code"
    server = launch(*flags, "owl")
    ann, screen = await visit(), await visit()
    for visitor in (ann, screen):
        visitor.excuse("403|WebSocket|ERR_CONNECTION")
    async with Table(server) as table:
        host = await table.person("Host", access_code="owl")
        code = await host.create_room(countdown_s=0, deal={"kind": "random"})
        await host.command(code, "start")
        race = (await host.get(f"/v1/rooms/{code}"))["race"]["id"]
        await host.command(code, "resign", race=race)
        club = await host.create_room(title="Night owls")

    await ann.page.goto(f"{server.url}/r/{club}")
    await give(ann, "lark")
    await ann.sees("That is not the access code.")
    await give(ann, " OWL ")
    await ann.press("Join the race")
    await ann.button("I'm ready").wait_for()
    await screen.page.goto(f"{server.url}/r/{club}/screen")
    await give(screen, "owl")
    await screen.sees("Night owls")

    races = await ann.new_tab(f"{server.url}/r/{code}/races")
    async with races.page.expect_download() as saving:
        await races.page.locator("a[download]").click()
    assert b"Host" in (await (await saving.value).path()).read_bytes()
    await races.page.close()

    player = await ann.stored("id")
    server.stop()
    launch(*flags, "lark", "--port", server.port)
    await screen.reaches("This server is private")
    await ann.sees("Your name and records are still here.")
    await give(ann, "lark")
    await ann.button("I'm ready").wait_for()
    assert await ann.stored("id") == player

    await screen.page.evaluate("localStorage.clear()")
    await screen.page.goto(server.url)
    await give(screen, "lark")
    await screen.button("Race a friend").wait_for()
