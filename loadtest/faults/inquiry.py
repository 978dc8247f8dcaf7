"""Reads what the server and its Redis hold once a run is over, for the checker."""

import contextlib
from collections.abc import Awaitable

from loadtest.faults.crowd import Crowd
from loadtest.faults.evidence import Evidence, Peek, now_ms
from loadtest.faults.site import Site
from tripeaks_client import AsyncClient, Refused
from tripeaks_protocol.rooms import FinishedRace
from tripeaks_server.domain.challenge.challenge import DAY_MS
from tripeaks_server.domain.race import views
from tripeaks_server.domain.race.race import DealtRace
from tripeaks_server.domain.room.origins import Strangers
from tripeaks_server.store import keys
from tripeaks_server.store.lifetimes import Lifetimes
from tripeaks_server.store.race.races import EVERYONE
from tripeaks_server.store.store import Store, open_store

_ONLY_READ = Lifetimes(room_ms=DAY_MS, replay_ms=DAY_MS, player_ms=DAY_MS)


async def inquire(site: Site, crowd: Crowd, evidence: Evidence) -> None:
    """Call this after noting the clients' last views: reading a room settles an overdue race."""
    races = [keys.id_in(key) for key in await site.redis.keys(keys.all_of("race"))]
    async with AsyncClient(site.url) as client, open_store(site.redis.url, _ONLY_READ) as store:
        for code in {history.room for history in evidence.histories if history.room}:
            evidence.rooms[code] = await client.get_room(code)
        for race in races:
            if state := await store.races.load(race):
                await _note_race(state.race, client, store, evidence)
        for code in {race.room for race in evidence.stored.values() if _has_its_room(race)}:
            evidence.room_races[code] = await _races_of(code, client)
        evidence.events = [await client.get_event(e, limit=100) for e in crowd.programme.events]
    for racer in crowd.racers:
        export = await racer.client.export_me()
        evidence.exports[export.player.id] = export
        for race in (past.race for past in export.races if past.quick):
            evidence.peeks += [
                Peek(race, "replay", await _refusal(racer.client.get_replay(race))),
                Peek(race, "analysis", await _refusal(racer.client.get_analysis(race))),
            ]


async def _note_race(
    race: DealtRace, client: AsyncClient, store: Store, evidence: Evidence
) -> None:
    """The checker reports a race that is left with no replay."""
    with contextlib.suppress(Refused):
        evidence.replays[race.id] = await client.get_replay(race.id)
    if race.results is None or race.opens_at:
        # Asking for the replay may have settled it.
        state = await store.races.load(race.id, EVERYONE)
        race = state.race if state else race
        if state and race.results and race.opens_at:
            names = {player: player for player in race.people}
            evidence.replays[race.id] = views.whole_replay(race, race.deal, state.runs, names)
    evidence.stored[race.id] = race


def _has_its_room(race: DealtRace) -> bool:
    """A room of strangers goes soon after its race, and this inquiry takes a while too."""
    return (
        not (race.quick or race.round)
        or now_ms() < race.ends_at + (Strangers.most_idle_ms or 0) / 2
    )


async def _races_of(code: str, client: AsyncClient) -> list[FinishedRace]:
    page = await client.get_room_races(code)
    races = [*page.races]
    while page.next_offset is not None:
        page = await client.get_room_races(code, offset=page.next_offset)
        races += page.races
    return races


async def _refusal(call: Awaitable[object]) -> str | None:
    try:
        await call
    except Refused as refused:
        return refused.code
    return None
