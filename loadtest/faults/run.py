"""One run, from an empty Redis to the evidence."""

import asyncio
import contextlib
from collections.abc import Callable
from dataclasses import dataclass

from loadtest.faults.crowd import Crowd
from loadtest.faults.evidence import Evidence, now_ms
from loadtest.faults.inquiry import inquire
from loadtest.faults.processes import Redis, Stalled
from loadtest.faults.schedule import Volley
from loadtest.faults.site import Site, fire, open_site
from tripeaks_server.domain.quick import gathering
from tripeaks_server.domain.race.deal import Deal, proven
from tripeaks_server.games.catalog import GAMES
from tripeaks_server.store import keys
from tripeaks_server.store.documents import Document
from tripeaks_server.store.keys import new_secret
from tripeaks_server.store.race.stock import shelf_of

_PAUSE_BETWEEN_VOLLEYS_S = 0.5
_LAG_SAMPLE_S = 0.1


@dataclass(frozen=True)
class Plan:
    seed: int
    volleys: list[Volley]
    gateways: int
    rooms: int
    quick_racers: int
    entrants: int
    race_s: int
    bug: str | None


async def run(plan: Plan, say: Callable[[str], None]) -> Evidence:
    evidence = Evidence()
    async with (
        open_site(plan.gateways, plan.bug) as site,
        contextlib.aclosing(Crowd(site.url, plan.seed, plan.race_s)) as crowd,
    ):
        if plan.quick_racers:
            await stock_up(site.redis)
        for number in range(plan.rooms):
            await crowd.open_room(number)
        for number in range(plan.quick_racers):
            await crowd.add_quick_racer(number)
        for number in range(plan.entrants):
            await crowd.add_entrant(number)
        evidence.histories = [watcher.history for watcher in crowd.everyone]
        timing_itself = asyncio.create_task(_note_lags(evidence.lags_ms))
        try:
            async with crowd.racing():
                await _fire_all(plan.volleys, site, evidence, say)
        except Stalled as stall:
            evidence.stalls.append(str(stall))
        finally:
            timing_itself.cancel()
        await inquire(site, crowd, evidence)
        evidence.logs = [gateway.output for gateway in site.gateways]
    return evidence


async def _fire_all(
    volleys: list[Volley], site: Site, evidence: Evidence, say: Callable[[str], None]
) -> None:
    """A stall ends only the faults. Races that it cut short would look as if they were lost."""
    try:
        for number, volley in enumerate(volleys, start=1):
            say(f"{number}/{len(volleys)}: {', '.join(map(str, volley))}")
            evidence.strikes += await fire(volley, site)
            await asyncio.sleep(_PAUSE_BETWEEN_VOLLEYS_S)
    except* Stalled as stalls:
        evidence.stalls += map(str, stalls.exceptions)


async def _note_lags(lags_ms: list[float]) -> None:
    while True:
        due_at = now_ms() + _LAG_SAMPLE_S * 1000
        await asyncio.sleep(_LAG_SAMPLE_S)
        lags_ms.append(max(0, now_ms() - due_at))


async def stock_up(redis: Redis) -> None:
    """Stocks deals for the first quick races, so that a short run spends no CPU on finding any."""
    settings, game = gathering.setup_for("tri_peaks").settings, GAMES["tri_peaks"]
    built = (game.build(settings.options, "easy", new_secret()) for _ in range(2 * game.shelf_size))
    deals = (proven(settings, each, new_secret()) for each in built)
    async with redis.client() as client:
        await client.rpush(keys.stock(shelf_of(settings)), *map(Document(Deal).write, deals))
