"""One run, from an empty Redis to the evidence."""

import asyncio
import contextlib
from collections.abc import Callable
from dataclasses import dataclass

from loadtest.faults.crowd import Crowd
from loadtest.faults.evidence import Evidence, now_ms
from loadtest.faults.schedule import Volley
from loadtest.faults.site import open_site
from loadtest.faults.strikes import fire
from loadtest.faults.waiting import Stalled
from tripeaks_client import AsyncClient, Refused

_PAUSE_BETWEEN_VOLLEYS_S = 0.5
_LAG_SAMPLE_S = 0.1


@dataclass(frozen=True)
class Plan:
    seed: int
    volleys: list[Volley]
    rooms: int
    race_s: int
    bug: str | None


async def run(plan: Plan, say: Callable[[str], None]) -> Evidence:
    evidence = Evidence()
    async with (
        open_site(plan.bug) as site,
        contextlib.aclosing(Crowd(site.url, plan.seed, plan.race_s)) as crowd,
    ):
        for number in range(plan.rooms):
            await crowd.open_room(number)
        evidence.histories = [watcher.history for watcher in crowd.everyone]
        timing_itself = asyncio.create_task(_note_lags(evidence.lags_ms))
        try:
            async with crowd.racing():
                for number, volley in enumerate(plan.volleys, start=1):
                    say(f"{number}/{len(plan.volleys)}: {', '.join(map(str, volley))}")
                    evidence.strikes += await fire(volley, site)
                    await asyncio.sleep(_PAUSE_BETWEEN_VOLLEYS_S)
        except* Stalled as stalls:
            evidence.stalls += map(str, stalls.exceptions)
        finally:
            timing_itself.cancel()
        await _ask_the_server(site.url, crowd, evidence)
        evidence.logs = [gateway.output for gateway in site.gateways]
    return evidence


async def _note_lags(lags_ms: list[float]) -> None:
    while True:
        due_at = now_ms() + _LAG_SAMPLE_S * 1000
        await asyncio.sleep(_LAG_SAMPLE_S)
        lags_ms.append(max(0, now_ms() - due_at))


async def _ask_the_server(url: str, crowd: Crowd, evidence: Evidence) -> None:
    """Call this after noting the clients' last views: reading a room settles an overdue race."""
    races = {seen.race.id for history in evidence.histories for seen in history.races}
    for racer in crowd.racers:
        export = await racer.client.export_me()
        evidence.exports[export.player.id] = export
        races.update(past.race for past in export.races)
    async with AsyncClient(url) as client:
        for code in {history.room for history in evidence.histories}:
            evidence.rooms[code] = await client.get_room(code)
        for race in races:
            # The checker reports a race that has no replay.
            with contextlib.suppress(Refused):
                evidence.replays[race] = await client.get_replay(race)
