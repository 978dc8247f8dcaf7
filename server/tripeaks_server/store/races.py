"""Races. Each is one hash: the race, and each racer's run, rev and progress."""

from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

from tripeaks_protocol.rooms import Progress
from tripeaks_server.domain import views
from tripeaks_server.domain.board import RESIGN, Board
from tripeaks_server.domain.change import Change
from tripeaks_server.domain.race import DealtRace, RaceState, RunLog, Step, anonymised
from tripeaks_server.games.notation import read_move, write_move
from tripeaks_server.store import keys
from tripeaks_server.store.documents import Document
from tripeaks_server.store.recent import Recent
from tripeaks_server.store.redis.router import Router
from tripeaks_server.store.scripts import load_lua
from tripeaks_server.store.transaction import Transaction
from tripeaks_server.store.tries import tries

EVERYONE = "*"

_LOAD = load_lua("load_race", "allow-oom")
_RACE = Document(DealtRace)
# Named like a run, so that only a load of all runs reads it.
_PLANNED = "run:planned:"
_RUNS_REMEMBERED = 500
_BOARDS_REMEMBERED = 5000


class _Played(NamedTuple):
    text: str
    run: RunLog
    board: Board


class RaceStore:
    def __init__(self, router: Router) -> None:
        self._router = router
        self._runs: Recent[tuple[str, str], _Played] = Recent(_RUNS_REMEMBERED)
        self.boards: Recent[tuple[str, str, str], Board] = Recent(_BOARDS_REMEMBERED)
        """By room, race and player: boards that this gateway dealt or saw end. Any may be stale."""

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
        played = {p: self._play(race, p, fields) for p in racers if f"run:{p}" in fields}
        return RaceState(
            race=race,
            now=now,
            sealed=fields.get("playing") == "0",
            runs={player: each.run for player, each in played.items()},
            boards={player: each.board for player, each in played.items()},
            progress={p: Progress.model_validate_json(fields[f"progress:{p}"]) for p in racers},
            live={player for player in racers if f"rev:{player}" in fields},
            planned_runs={
                name.removeprefix(_PLANNED): _read_planned_run(text)
                for name, text in fields.items()
                if name.startswith(_PLANNED)
            },
        )

    async def anonymise(self, race_id: str, player: str) -> None:
        """Takes a player's name out of a finished race."""
        key = keys.by_id("race", race_id)
        for _ in tries():
            change = Transaction(self._router)
            doc = await change.read("HGET", key, "doc")
            if doc is None:
                return
            race = _RACE.read(doc)
            race = replace(race, racers=tuple(anonymised(race.racers, player)))
            change.write("HSET", key, "doc", _RACE.write(race))
            if await change.commit():
                return

    def _play(self, race: DealtRace, player: str, fields: dict[str, str]) -> _Played:
        """Goes on from where this run was last loaded, so a long run costs no more than a short."""
        text, known = fields[f"run:{player}"], self._runs.get((race.id, player))
        if known is None or not text.startswith(known.text):
            known = _Played("", RunLog(), race.dealt())
        if text == known.text:
            return known
        rest = read_run(text[len(known.text) :])
        board = self.boards.take((race.room, race.id, player))
        if board is None or board.rev != fields.get(f"rev:{player}"):
            board = rest.board(known.board)
        run = RunLog(known.run.steps + rest.steps, rest.resigned_ms)
        # After a failover, the same moves may have been made again at other times.
        played = _Played(text, run, board.scored_at(run.scored_ms(board)))
        self._runs.put((race.id, player), played)
        return played


def fields_of(race: DealtRace, change: Change) -> dict[str, str]:
    """What to write for a race that has changed."""
    fields = {
        "doc": _RACE.write(race),
        "starts_at": str(race.starts_at),
        "ends_at": str(race.ends_at),
    }
    for player, run in change.runs.items():
        fields[f"run:{player}"] = write_run(run)
        fields[f"progress:{player}"] = views.progress_json(player, change.boards[player])
    fields |= {_PLANNED + player: write_run(run) for player, run in change.planned_runs.items()}
    if change.movers:
        fields |= {f"rev:{player}": change.boards[player].rev for player in change.movers}
        fields |= {f"lead:{p}": str(ms) for p in change.movers if (ms := race.lead_ms(p))}
        fields["playing"] = str(len(change.movers))
    return fields


def write_run(run: RunLog) -> str:
    lines = [f"{step.at_ms} {write_move(step.move)}\n" for step in run.steps]
    return "".join(lines if run.resigned_ms is None else [*lines, f"{run.resigned_ms} {RESIGN}\n"])


def read_run(text: str) -> RunLog:
    entries = [line.split(" ", 1) for line in text.splitlines()]
    steps = tuple(Step(int(at), read_move(entry)) for at, entry in entries if entry != RESIGN)
    return RunLog(steps, next((int(at) for at, entry in entries if entry == RESIGN), None))


# A planned run is read again at each of its steps.
_read_planned_run = lru_cache(maxsize=_RUNS_REMEMBERED)(read_run)
