"""Playing every policy on every deal, on all cores."""

import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from tripeaks_protocol.settings import Strength
from tripeaks_server.cli.policies import jobs
from tripeaks_server.cli.policies.jobs import Deal, Outcome
from tripeaks_server.cli.policies.worker import HUNG, Fault, Unloadable, Worker

CORES = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
_MOST_HANGS = 10
_GIVEN_UP = Fault(f"was not played, after hanging on {_MOST_HANGS} deals and finishing none")
_OUR_TIMEOUT_S = 60


@dataclass
class Entrant:
    """A file, or else one of our bots, and how it did on each deal, by seed."""

    name: str
    file: Path | None = None
    bot: Strength | None = None
    outcomes: dict[str, Outcome] = field(default_factory=dict)
    faults: dict[str, Fault] = field(default_factory=dict)
    hangs: int = 0
    error: Unloadable | None = None

    @property
    def won(self) -> set[str]:
        return set() if self.error else {seed for seed, end in self.outcomes.items() if end.won}


def play(
    entrants: Sequence[Entrant],
    deals: Sequence[Deal],
    timeout_s: float,
    advance: Callable[[], None],
) -> None:
    """Fills in the entrants."""

    def play_one(entrant: Entrant, worker: Worker, deal: Deal) -> None:
        try:
            if entrant.hangs >= _MOST_HANGS and not entrant.outcomes:
                entrant.faults[deal.seed] = _GIVEN_UP
            elif not entrant.error:
                entrant.outcomes[deal.seed] = worker.call(jobs.play, deal, entrant.bot)
        except Unloadable as error:
            entrant.error = error
        except Fault as fault:
            entrant.faults[deal.seed] = fault.with_traceback(None)
            entrant.hangs += fault.cause == HUNG
        advance()

    tasks = [
        (partial(play_one, each), each.file, timeout_s if each.file else _OUR_TIMEOUT_S)
        for each in entrants
    ]
    _on_every_core(tasks, deals)


def solve(deals: Sequence[Deal], advance: Callable[[], None]) -> dict[str, bool | None]:
    """Whether each deal can be won, by seed. None is for a deal that the solver can't settle."""
    verdicts: dict[str, bool | None] = {}

    def solve_one(worker: Worker, deal: Deal) -> None:
        verdicts[deal.seed] = worker.call(jobs.solve, deal)
        advance()

    _on_every_core([(solve_one, None, _OUR_TIMEOUT_S)], deals)
    return verdicts


_Step = Callable[[Worker, Deal], None]


def _on_every_core(
    tasks: Sequence[tuple[_Step, Path | None, float]], deals: Sequence[Deal]
) -> None:
    def work(step: _Step, worker: Worker, share: Sequence[Deal]) -> None:
        for deal in share:
            if is_over:
                break
            step(worker, deal)
        worker.close()

    # Shares are fixed in advance, so even a policy that remembers earlier deals repeats itself.
    shares = [
        (step, Worker(file, timeout_s), deals[core::CORES])
        for step, file, timeout_s in tasks
        for core in range(CORES)
    ]
    is_over = False
    with ThreadPoolExecutor(CORES) as threads:
        try:
            for future in [threads.submit(work, *share) for share in shares]:
                future.result()
        finally:
            is_over = True
            for _, worker, _ in shares:
                worker.close()
