"""Racing an event from its link."""

import pytest

from tests.support.events import dealt, plan, seated, skip_to
from tripeaks_client.terminal.errors import PlayError
from tripeaks_client.terminal.session import event_rounds


@pytest.fixture(autouse=True)
def quick_polls(monkeypatch):
    monkeypatch.setattr(event_rounds, "_POLL_S", 0.1)


async def test_one_command_goes_from_round_to_round_with_standings_between(
    play, table, redis, server
):
    ann = await table.person("Ann")
    event = await plan(ann, title="[b]Friday[/b]", rounds=2)
    link = f"{server.url}/e/{event['id']}"
    async with play(room=f"Come to {link}!") as tess:
        rival = await seated([ann], event)
        await tess.sees("Round 1 of 2  [b]Friday[/b]", "Coming: 2", "Round 1 starts by itself in")
        await tess.reads("you score 2 for everybody whom you beat")
        skip_to(redis, event["id"], 1)
        [anns] = await dealt(rival)
        await tess.sees("23 to draw")
        while anns.board["cards_left"] == 28:
            await anns.move(min(anns.board["legal"], key=lambda move: move["kind"] == "draw"))
        await anns.resign()
        tess.type("x", "y")
        await tess.sees("Ann wins!", "Standings after round 1", "+2 last round", "Round 2 starts")

        skip_to(redis, event["id"], 2, after_s=-9)
        await tess.sees("Round 2 of 2")
        skip_to(redis, event["id"], 2)
        await tess.app.ui.seat.sync()
        await tess.sees("23 to draw")
        tess.type("x", "y")
        await tess.sees("Final standings", "The event is over. You came 2nd.")
    with pytest.raises(PlayError, match=f"no round left to join.\nIts standings are at {link}"):
        async with play(room=link):
            pass


@pytest.mark.parametrize("cause", ["has been cancelled", "The organiser has removed you"])
async def test_whoever_is_waiting_is_told_why_they_will_not_race(play, table, server, cause):
    ann = await table.person("Ann")
    event = (await plan(ann))["id"]
    async with play(room=f"{server.url}/e/{event}") as tess:
        if "cancelled" in cause:
            await ann.call("POST", f"/v1/events/{event}/cancel")
        else:
            await ann.call("DELETE", f"/v1/events/{event}/entrants/{tess.seat.you}")
        await tess.until(lambda: tess.app.return_value)
        assert cause in str(tess.app.return_value)
