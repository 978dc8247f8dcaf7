"""Races. Each is one hash.

While a race is on, the hash has its document, its times, and each racer's run, rev and progress.
Once it is over, only the document and the runs are left, each of them packed.
"""

from asyncio import Semaphore
from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from weakref import WeakValueDictionary

from tripeaks_server.domain.race import views
from tripeaks_server.domain.race.board import Board
from tripeaks_server.domain.race.race import DealtRace, RaceState, RunLog
from tripeaks_server.domain.room.change import Change
from tripeaks_server.games.interface import IllegalMove
from tripeaks_server.slices import give_way
from tripeaks_server.store import keys, progress
from tripeaks_server.store.documents import Document
from tripeaks_server.store.lua import load_lua
from tripeaks_server.store.race import runs
from tripeaks_server.store.race.boards import KnownBoards
from tripeaks_server.store.redis.batching import long_reads
from tripeaks_server.store.redis.router import Router

EVERYONE = "*"
FINISHED_RACE = Document(DealtRace, remembered=100, is_packed=True)

_LOAD = load_lua("load_race", "allow-oom")
_RACE = Document(DealtRace, remembered=1000)
_MOVES_AT_A_TIME = 32
_LONG_RUN = 256
# A read of a full race is tens of kilobytes, and the reply to a move comes behind all of them.
_READS_OF_A_RACE_AT_ONCE = 8


class RaceStore:
    def __init__(self, router: Router, boards: KnownBoards) -> None:
        self._router = router
        self._boards = boards
        self._long_reads = long_reads()
        self._reads: WeakValueDictionary[tuple[str, bool], Semaphore] = WeakValueDictionary()

    async def load(self, race_id: str, run_of: str | None = None) -> RaceState | None:
        """The race with the run of one player, of EVERYONE, or of nobody."""
        if not keys.is_id(race_id):
            return None
        load = partial(self._router.run, _LOAD, [keys.by_id("race", race_id)], run_of or "")
        # Spectators queue apart, so that no number of them delays the race itself.
        queue = race_id, run_of is None
        async with self._reads.setdefault(queue, Semaphore(_READS_OF_A_RACE_AT_ONCE)):
            reply = await load(runs.field_of_move(run_of or "", _LONG_RUN))
        if reply == 0:
            async with self._long_reads:
                reply = await load()
        if reply is None:
            return None
        now, names, values = reply
        fields = dict(zip(names, values, strict=True))
        return await (self._under_way if "ends_at" in fields else _finished)(fields, now)

    async def packed_runs(self, race_id: str, players: list[str]) -> dict[str, str] | None:
        """Runs of a finished race, for `unpack_run`. None if the race has expired."""
        fields = map(runs.field_of_run, players)
        found = await self._router.command("HMGET", keys.by_id("race", race_id), *fields)
        return dict(zip(players, found, strict=True)) if all(found) else None

    async def _under_way(self, fields: Mapping[str, str], now: int) -> RaceState:
        race = replace(_RACE.read(fields["doc"]), ends_at=int(fields["ends_at"]))
        racers = [racer.id for racer in race.racers]
        counts = {p: progress.read(p, fields[f"progress:{p}"]) for p in racers}
        logs, boards = {}, {}
        for player in racers:
            if run := runs.read_run(fields, player, counts[player].n):
                logs[player] = run
                boards[player] = await self._board(race, player, run, fields.get(f"rev:{player}"))
                await give_way()
        return RaceState(
            race=race,
            now=now,
            sealed=fields.get("playing") == "0",
            runs=logs,
            boards=boards,
            progress=counts,
            live={player for player in racers if f"rev:{player}" in fields},
            planned_runs=runs.read_planned_runs(fields),
        )

    async def _board(self, race: DealtRace, player: str, run: RunLog, rev: str | None) -> Board:
        """The board that a run has reached. Only a person's run has a stored `rev`."""
        board = self._boards.get(race.room, race.id, player)
        if board and board.rev != rev:
            board = await _caught_up(board, run)
        if board is None or rev not in (None, board.rev):
            board = await _played_on(race.dealt(), run)
        # After a failover, the same moves may have been made again at other times.
        board = run.retimed(board, race.wait_ms(player) if board.lag else 0)
        # A cached board accepts moves, so none is cached for a racer who may still have to wait.
        # Nor does it replace a later one, as a watcher's read would if a move had overtaken it.
        known = self._boards.get(race.room, race.id, player)
        if board.n > 0 and (known is None or known.n <= board.n):
            self._boards.put(race.room, race.id, player, board)
        return board


async def _finished(fields: Mapping[str, str], now: int) -> RaceState:
    race = FINISHED_RACE.read(fields["doc"])
    logs, boards = {}, {}
    for racer in race.racers:
        if packed := fields.get(runs.field_of_run(racer.id)):
            logs[racer.id] = runs.unpack_run(packed)
            boards[racer.id] = await _played_on(race.dealt(), logs[racer.id])
    live = {racer.id for racer in race.racers if not racer.ghost}.intersection(race.people)
    return RaceState(race, now, True, logs, boards, views.last_progress(race), {}, live)


async def _caught_up(known: Board, run: RunLog) -> Board | None:
    """Brings a cached board up to date with its run. None if the cache doesn't fit the run."""
    if known.status != "playing" or known.n > len(run.steps):
        return None
    try:
        return await _played_on(known, run)
    except IllegalMove:
        return None


async def _played_on(board: Board, run: RunLog) -> Board:
    """Plays the rest of a run on a board that has had its first `board.n` moves."""
    for first in range(board.n, len(run.steps), _MOVES_AT_A_TIME):
        board = RunLog(run.steps[first : first + _MOVES_AT_A_TIME]).board(board)
        await give_way()
    return board if run.resigned_ms is None else board.resigned()


async def fields_of(race: DealtRace, change: Change) -> dict[str, str]:
    """What to write for a race that has changed. For one that is over, that is all its fields."""
    if race.results is not None:
        fields = {"doc": FINISHED_RACE.write(race)}
        for player, run in change.runs.items():
            fields[runs.field_of_run(player)] = runs.pack_run(run)
            await give_way()
        return fields
    fields = {
        "doc": _RACE.write(race),
        "starts_at": str(race.starts_at),
        "ends_at": str(race.ends_at),
        **runs.fields_of_runs(change.runs, change.planned_runs),
    }
    # A person's later progress is written with their moves.
    for player in change.runs:
        fields[f"progress:{player}"] = progress.write(change.boards[player])
    if change.movers:
        fields |= {f"rev:{player}": change.boards[player].rev for player in change.movers}
        fields |= {f"lead:{p}": str(ms) for p in change.movers if (ms := race.lead_ms(p))}
        fields["playing"] = str(len(change.movers))
    return fields
