"""Races. Each is one hash: the race, and each racer's run, rev and progress."""

from collections.abc import Callable
from dataclasses import replace

from tripeaks_protocol.rooms import Progress
from tripeaks_server.domain import renaming, views
from tripeaks_server.domain.board import Board
from tripeaks_server.domain.change import Change
from tripeaks_server.domain.race import DealtRace, RaceState, RunLog, anonymised
from tripeaks_server.games.interface import IllegalMove
from tripeaks_server.store import keys
from tripeaks_server.store.boards import KnownBoards
from tripeaks_server.store.documents import Document
from tripeaks_server.store.redis.router import Router
from tripeaks_server.store.runs import fields_of_runs, read_planned_runs, read_run
from tripeaks_server.store.scripts import load_lua
from tripeaks_server.store.transaction import Transaction
from tripeaks_server.store.tries import tries

EVERYONE = "*"

_LOAD = load_lua("load_race", "allow-oom")
_RACE = Document(DealtRace, remembered=1000)


class RaceStore:
    def __init__(self, router: Router, boards: KnownBoards) -> None:
        self._router = router
        self._boards = boards

    async def load(self, race_id: str, run_of: str | None = None) -> RaceState | None:
        """The race with the run of one player, of EVERYONE, or of nobody."""
        if not keys.is_id(race_id):
            return None
        reply = await self._router.run(_LOAD, [keys.by_id("race", race_id)], run_of or "")
        if reply is None:
            return None
        now, names, values = reply
        fields = dict(zip(names, values, strict=True))
        race = replace(_RACE.read(fields["doc"]), ends_at=int(fields["ends_at"]))
        racers = [racer.id for racer in race.racers]
        progress = {p: Progress.model_validate_json(fields[f"progress:{p}"]) for p in racers}
        runs = {p: run for p in racers if (run := read_run(fields, p, progress[p].n))}
        return RaceState(
            race=race,
            now=now,
            sealed=fields.get("playing") == "0",
            runs=runs,
            boards={p: self._board(race, p, runs[p], fields.get(f"rev:{p}")) for p in runs},
            progress=progress,
            live={player for player in racers if f"rev:{player}" in fields},
            planned_runs=read_planned_runs(fields),
        )

    async def anonymise(self, race_id: str, player: str) -> None:
        """Takes a player's name out of a finished race."""
        await self._edit(
            race_id, lambda race: replace(race, racers=tuple(anonymised(race.racers, player)))
        )

    async def rename(self, race_id: str, player: str, name: str) -> None:
        """Changes a player's name in a finished race."""
        await self._edit(race_id, lambda race: renaming.in_race(race, player, name))

    async def _edit(self, race_id: str, edited: Callable[[DealtRace], DealtRace]) -> None:
        key = keys.by_id("race", race_id)
        for _ in tries():
            change = Transaction(self._router)
            doc = await change.read("HGET", key, "doc")
            if doc is None:
                return
            change.write("HSET", key, "doc", _RACE.write(edited(_RACE.read(doc))))
            if await change.commit():
                return

    def _board(self, race: DealtRace, player: str, run: RunLog, rev: str | None) -> Board:
        """The board that a run has reached. Only a person's run has a stored `rev`."""
        board = self._boards.get(race.room, race.id, player)
        if board and board.rev != rev:
            board = _played_on(board, run)
        if board is None or rev not in (None, board.rev):
            board = run.board(race.dealt())
        # After a failover, the same moves may have been made again at other times.
        board = run.retimed(board, race.wait_ms(player) if board.lag else 0)
        # A known board can take a move, so a racer who must wait out a head start has none.
        if board.n > 0 and race.results is None:
            self._boards.put(race.room, race.id, player, board)
        return board


def _played_on(board: Board, run: RunLog) -> Board | None:
    """A known board after the rest of the run, if the run can have passed through it."""
    if board.status != "playing" or board.n > len(run.steps):
        return None
    try:
        return RunLog(run.steps[board.n :], run.resigned_ms).board(board)
    except IllegalMove:
        return None


def fields_of(race: DealtRace, change: Change) -> dict[str, str]:
    """What to write for a race that has changed."""
    fields = {
        "doc": _RACE.write(race),
        "starts_at": str(race.starts_at),
        "ends_at": str(race.ends_at),
        **fields_of_runs(change.runs, change.planned_runs),
    }
    # Until the end, a person's progress is written only with their moves.
    for player in change.runs if race.results is None else change.boards:
        fields[f"progress:{player}"] = views.progress_json(player, change.boards[player])
    if change.movers:
        fields |= {f"rev:{player}": change.boards[player].rev for player in change.movers}
        fields |= {f"lead:{p}": str(ms) for p in change.movers if (ms := race.lead_ms(p))}
        fields["playing"] = str(len(change.movers))
    return fields
