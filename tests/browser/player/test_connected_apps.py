"""Connecting an app from the player's page."""

import pytest

pytestmark = pytest.mark.asyncio(loop_scope="session")


async def code_for_an_app(ann, name):
    await ann.find("textbox", "The app's name").fill(name)
    await ann.press("Connect an app")
    return await ann.find("dialog").locator(".code").inner_text()


async def test_an_app_is_connected_listed_and_disconnected(visit, table, server):
    ann, app = await visit(), table.stranger()
    await ann.become(await table.person(), f"{server.url}/me")
    code = await code_for_an_app(ann, "<b>Peaks</b> on my watch")
    app.token = (await app.call("POST", "/v1/devices", {"code": code}, 201))["token"]
    socket = await app.join(await app.create_room())
    await ann.press("Close")
    await ann.sees("<b>Peaks</b> on my watch")
    await ann.press("Disconnect")
    assert await socket.closed() == 4501

    # Entered in the owner's own browser, an app's code must not cost them their rights.
    token = await ann.stored("token")
    await ann.page.goto(f"{server.url}/move#{await code_for_an_app(ann, '')}")
    await ann.press("Sign in")
    await ann.sees("That code was for an app")
    assert await ann.stored("token") == token
