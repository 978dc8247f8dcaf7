"""The replays and analyses of finished races. No move is played again to read one."""

import asyncio
from collections.abc import AsyncIterator, Mapping
from typing import NamedTuple
from weakref import WeakValueDictionary

from tripeaks_protocol.refusal import Refusal
from tripeaks_protocol.replays import Analysis, Placing, Replay, RunAnalysis
from tripeaks_protocol.standings import merit_of
from tripeaks_server.domain.challenge import views as challenge_views
from tripeaks_server.domain.race import analysis
from tripeaks_server.domain.race import views as race_views
from tripeaks_server.domain.race.deal import Deal
from tripeaks_server.domain.race.race import DealtRace
from tripeaks_server.domain.room import renaming
from tripeaks_server.service.challenges import Challenges
from tripeaks_server.service.limits.allowances import SOLVER_SECONDS
from tripeaks_server.service.limits.limits import Caller, Limits
from tripeaks_server.service.long_answers import LongAnswer, json_with
from tripeaks_server.service.races.solving import Asker, Solving
from tripeaks_server.service.rooms.transitions import Transitions
from tripeaks_server.store.race.runs import unpack_run
from tripeaks_server.store.recent import Recent
from tripeaks_server.store.store import Store

_ANALYSES_REMEMBERED = 200
_RUNS_REMEMBERED = 256
_RUNS_A_READ = 8


class _ShownRun(NamedTuple):
    moves_json: str
    last_change_ms: int


class Replays:
    """A whole room asks for its replay at once, so results are cached and shared."""

    def __init__(
        self,
        store: Store,
        transitions: Transitions,
        solving: Solving,
        challenges: Challenges,
        limits: Limits,
    ) -> None:
        self._challenges = challenges
        self._solving = solving
        self._store = store
        self._transitions = transitions
        self._limits = limits
        self._runs: Recent[str, _ShownRun] = Recent(_RUNS_REMEMBERED)
        """Runs that were shown lately, by their stored text."""
        self._analyses: Recent[str, Analysis] = Recent(_ANALYSES_REMEMBERED)
        self._turns: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()

    async def replay(self, race_id: str, viewer: str | None) -> LongAnswer[Replay]:
        race, deal = await self._opened(race_id, viewer)
        standing = None
        if (link := race.challenge) and race.results:
            [result] = race.results
            rank = await self._store.challenges.rank(link, result.player, merit_of(result))
            standing = Placing(
                challenge=link, place=rank.place, total=rank.total, ranked=rank.listed
            )
        people, stored = await asyncio.gather(
            self._store.players.existing(race.people), self._store.rooms.load(race.room)
        )
        raced, seed = race.settings, race.room
        if race.round:
            # Its organiser may have switched generated names on since, and the heat may be gone.
            loaded, seed = await self._store.events.load(race.round.event), race.round.event
            raced = loaded.event.setup.settings if loaded and not raced.generated_names else raced
        names = renaming.names_to_show(race.people, people, raced, seed, stored.room)
        return LongAnswer(
            race_views.replay(race, deal, standing), "runs", self._runs_of(race, names)
        )

    async def own_moves(self, race_id: str, player: str) -> tuple[Deal, str]:
        """The deal, and the player's moves as JSON."""
        race, deal = await self._opened(race_id, player)
        packed = await self._packed_runs(race, [player])
        return deal, race_views.moves_json(unpack_run(packed[player]))

    async def analysis(self, race_id: str, caller: Caller) -> Analysis:
        race, _ = await self._opened(race_id, caller.player)
        return await self._shared_analysis(race, caller)

    async def own_analysis(self, race_id: str, player: str, caller: Caller) -> RunAnalysis:
        race, _ = await self._finished(race_id)
        if not race.ran_live(player):
            raise Refusal("was_not_in_race")
        return analysis.own_part(await self._shared_analysis(race, caller), player)

    async def _runs_of(self, race: DealtRace, names: Mapping[str, str]) -> AsyncIterator[str]:
        for first in range(0, len(race.racers), _RUNS_A_READ):
            racers = race.racers[first : first + _RUNS_A_READ]
            packed = await self._packed_runs(race, [racer.id for racer in racers])
            for racer in racers:
                shown = self._shown(packed[racer.id])
                run = race_views.run(
                    race, racer, names.get(racer.id, racer.name), shown.last_change_ms
                )
                yield json_with(run, "moves", shown.moves_json)

    def _shown(self, packed: str) -> _ShownRun:
        shown = self._runs.get(packed)
        if shown is None:
            run = unpack_run(packed)
            shown = _ShownRun(race_views.moves_json(run), run.last_change_ms)
            self._runs.put(packed, shown)
        return shown

    async def _shared_analysis(self, race: DealtRace, caller: Caller) -> Analysis:
        async with self._turns.setdefault(race.id, asyncio.Lock()):
            return self._analyses.get(race.id) or await self._analyse(race, caller)

    async def _analyse(self, race: DealtRace, caller: Caller) -> Analysis:
        # The solver's time is paid for beforehand, or one address could fill its queue.
        await self._limits.spend(caller, SOLVER_SECONDS)
        try:
            runs = await self._packed_runs(race, [racer.id for racer in race.racers])
            asker = Asker(caller.address, caller.player)
            found, seconds = await self._solving.analyse(race, runs, asker)
        except Refusal:
            await self._limits.give_back(caller, SOLVER_SECONDS, 1)
            raise
        self._analyses.put(race.id, found)
        await self._limits.give_back(caller, SOLVER_SECONDS, 1 - seconds)
        return found

    async def _packed_runs(self, race: DealtRace, players: list[str]) -> dict[str, str]:
        runs = await self._store.races.packed_runs(race.id, players)
        if runs is None:
            raise Refusal("race_not_found", id=race.id)
        return runs

    async def _opened(self, race_id: str, viewer: str | None) -> tuple[DealtRace, Deal]:
        race, now = await self._finished(race_id)
        challenge = await self._challenges.load(race.challenge, viewer) if race.challenge else None
        return race, challenge_views.opened_deal(race, challenge, now)

    async def _finished(self, race_id: str) -> tuple[DealtRace, int]:
        """The race, and the time."""
        state = await self._store.races.load(race_id)
        if state and state.sealed and state.race.results is None:
            # The last finisher may ask before the race is settled; reading its room settles it.
            await self._transitions.read(state.race.room)
            state = await self._store.races.load(race_id)
        if state is None:
            raise Refusal("race_not_found", id=race_id)
        race_views.require_over(state.race)
        return state.race, state.now
