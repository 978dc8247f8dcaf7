"""Races. Each is one hash: the race, and each racer's run, rev and progress."""

from collections.abc import Mapping
from dataclasses import replace
from typing import NamedTuple

from pydantic import TypeAdapter

from tripeaks_protocol.rooms import Progress
from tripeaks_server.domain import views
from tripeaks_server.domain.board import Board
from tripeaks_server.domain.race import Race, RaceState, Run, Step
from tripeaks_server.games.notation import read_move
from tripeaks_server.store import keys
from tripeaks_server.store.router import Router
from tripeaks_server.store.scripts import Script

EVERYONE = "*"
RESIGN = "resign"

_LOAD = Script("load_race", "allow-oom")
_RACE = TypeAdapter(Race)
_RUNS_REMEMBERED = 500


class _Played(NamedTuple):
    text: str
    run: Run
    board: Board


class RaceStore:
    def __init__(self, router: Router) -> None:
        self._router = router
        self._recent: dict[tuple[str, str], _Played] = {}

    async def load(self, race_id: str, run_of: str | None = None) -> RaceState | None:
        """The race with the run of one player, of EVERYONE, or of nobody."""
        if not keys.is_id(race_id):
            return None
        reply = await self._router.run(_LOAD, [keys.by_id("race", race_id)], run_of or "")
        if reply is None:
            return None
        now, names, values = reply
        fields = dict(zip(names, values, strict=True))
        race = replace(_RACE.validate_json(fields["doc"]), ends_at=int(fields["ends_at"]))
        racers = [racer.id for racer in race.racers]
        played = {
            p: self._play(race, p, fields[f"run:{p}"]) for p in racers if f"run:{p}" in fields
        }
        return RaceState(
            race=race,
            now=now,
            sealed=fields.get("playing") == "0",
            runs={player: each.run for player, each in played.items()},
            boards={player: each.board for player, each in played.items()},
            progress={p: Progress.model_validate_json(fields[f"progress:{p}"]) for p in racers},
        )

    def _play(self, race: Race, player: str, text: str) -> _Played:
        """Goes on from where this run was last loaded, so a long run costs no more than a short."""
        known = self._recent.pop((race.id, player), None)
        if known is None or not text.startswith(known.text):
            known = _Played("", Run(), race.dealt())
        rest = _read_run(text[len(known.text) :])
        run = Run(known.run.steps + rest.steps, rest.resigned_ms)
        played = known if text == known.text else _Played(text, run, rest.board(known.board))
        self._recent[race.id, player] = played
        if len(self._recent) > _RUNS_REMEMBERED:
            del self._recent[next(iter(self._recent))]
        return played


def fields_of(race: Race, boards: Mapping[str, Board]) -> dict[str, str]:
    """What to write for a race that has changed, with any boards that begin or end with it."""
    fields = {
        "doc": _RACE.dump_json(race).decode(),
        "starts_at": str(race.starts_at),
        "ends_at": str(race.ends_at),
    }
    if boards:
        fields["playing"] = str(sum(board.status == "playing" for board in boards.values()))
    for player, board in boards.items():
        fields[f"progress:{player}"] = views.progress(player, board).model_dump_json()
        if race.results is None:
            fields |= {f"rev:{player}": board.rev, f"run:{player}": ""}
    return fields


def _read_run(text: str) -> Run:
    entries = [line.split(" ", 1) for line in text.splitlines()]
    steps = tuple(Step(int(at), read_move(entry)) for at, entry in entries if entry != RESIGN)
    return Run(steps, next((int(at) for at, entry in entries if entry == RESIGN), None))
