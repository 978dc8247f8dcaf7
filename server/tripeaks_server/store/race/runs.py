"""How a run is stored in its race's hash: a line of text for each change, in one or more fields.

Redis logs the whole of a field that changes, so a run kept in one field would cost the square of
its length. A person's moves go on in a new field every few moves. The first field may be of any
length: a bot's or a ghost's run is written whole, and so is every run once its race is over.

A line is the time, any lag credit after a plus sign, and the change: `5120+140 draw`.
"""

from collections.abc import Mapping
from functools import lru_cache

from tripeaks_server.domain.race.board import RESIGN
from tripeaks_server.domain.race.race import RunLog, Step
from tripeaks_server.games.notation import read_move, write_move
from tripeaks_server.store.packing import pack, unpack

_MOVES_A_FIELD = 16
_FIELDS_REMEMBERED = 512
# The prefix of the fields with bots' and ghosts' whole runs. Only a load of all runs reads them.
_PLANNED = "run:planned:"


def field_of_run(player: str) -> str:
    return f"run:{player}"


def pack_run(run: RunLog) -> str:
    return pack(_write(run))


def unpack_run(packed: str) -> RunLog:
    return _read(unpack(packed))


def field_of_move(player: str, n: int) -> str:
    """The field to which move `n` is appended, or a resignation after `n` moves."""
    return f"run:{player}" if n < _MOVES_A_FIELD else f"run:{player}:{n // _MOVES_A_FIELD}"


def fields_of_runs(runs: Mapping[str, RunLog], planned: Mapping[str, RunLog]) -> dict[str, str]:
    fields = {field_of_run(player): _write(run) for player, run in runs.items()}
    return fields | {_PLANNED + player: _write(run) for player, run in planned.items()}


def read_run(fields: Mapping[str, str], player: str, moves: int) -> RunLog | None:
    """Reads a player's run of this many moves. None if it is not among these fields."""
    names = [field_of_move(player, n) for n in range(0, moves + 1, _MOVES_A_FIELD)]
    parts = [_read_field(fields[name]) for name in names if name in fields]
    if not parts:
        return None
    return RunLog(tuple(step for part in parts for step in part.steps), parts[-1].resigned_ms)


def read_planned_runs(fields: Mapping[str, str]) -> dict[str, RunLog]:
    planned = (name for name in fields if name.startswith(_PLANNED))
    return {name.removeprefix(_PLANNED): _read_field(fields[name]) for name in planned}


def _write(run: RunLog) -> str:
    lines = [_write_step(step) for step in run.steps]
    return "".join(lines if run.resigned_ms is None else [*lines, f"{run.resigned_ms} {RESIGN}\n"])


def _write_step(step: Step) -> str:
    credit = f"+{step.credit_ms}" if step.credit_ms else ""
    return f"{step.at_ms}{credit} {write_move(step.move)}\n"


@lru_cache(maxsize=_FIELDS_REMEMBERED)
def _read_field(text: str) -> RunLog:
    return _read(text)


def _read(text: str) -> RunLog:
    steps, resigned_ms = [], None
    for line in text.splitlines():
        timing, change = line.split(" ", 1)
        at_ms, _, credit_ms = timing.partition("+")
        if change == RESIGN:
            resigned_ms = int(timing)
        else:
            steps.append(Step(int(at_ms), read_move(change), int(credit_ms) if credit_ms else 0))
    return RunLog(tuple(steps), resigned_ms)
