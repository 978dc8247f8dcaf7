"""What a person is told at a limit."""

import pytest

from tests.support.table import Table

pytestmark = pytest.mark.asyncio(loop_scope="session")


async def test_a_tab_or_a_room_too_many_is_explained_at_once(launch, redis, visit):
    gateway = launch("--redis-url", redis.url)
    ann = await visit()
    ann.excuse("status of 429")
    link = await ann.host(gateway.url)
    code = ann.code
    await ann.page.goto(gateway.url)
    async with Table(gateway) as table:
        elsewhere = table.stranger()
        elsewhere.token = await ann.page.evaluate("JSON.parse(localStorage.tripeaks).token")
        tabs = [await elsewhere.join(code) for _ in range(20)]

        await ann.page.goto(link)
        await ann.sees("Too many open tabs for one player: the most is 20.", "keeps trying")
        await tabs[0].close()
        await ann.reaches("Lobby")

        await tabs[1].close()
        await ann.page.goto(gateway.url)
        tabs += [await elsewhere.join(code) for _ in range(2)]
        await ann.page.goto(link)
        await ann.sees("keeps trying")
        # Only the clock that measures patience: a timer that jumped could fail a try in flight.
        await ann.page.evaluate("() => { performance.now = () => Infinity; }")
        await ann.reaches("That's over a limit")
        await ann.sees("Too many open tabs for one player: the most is 20.")

        await ann.page.goto(gateway.url)
        while (await elsewhere.request("POST", "/v1/rooms", {})).status_code == 201:
            pass
        await ann.press("Race a friend")
        await ann.sees("You have done that too often. Try again in")
        await ann.page.close()
