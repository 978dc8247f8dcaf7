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

    def play_share(entrant: Entrant, worker: Worker, share: Sequence[Deal]) -> None:
        ends = worker.map(partial(jobs.play, bot=entrant.bot), share)
        has_given_up = False
        for deal in share:
            has_given_up |= entrant.hangs >= _MOST_HANGS and not entrant.outcomes
            try:
                end = entrant.error or (_GIVEN_UP if has_given_up else next(ends))
            except Unloadable as error:
                end = entrant.error = error
            if isinstance(end, Fault):
                entrant.faults[deal.seed] = end
                entrant.hangs += end.cause == HUNG
            else:
                entrant.outcomes[deal.seed] = end
            advance()

    tasks = [
        (partial(play_share, each), each.file, timeout_s if each.file else _OUR_TIMEOUT_S)
        for each in entrants
    ]
    _on_every_core(tasks, deals)


def solve(deals: Sequence[Deal], advance: Callable[[], None]) -> dict[str, bool | None]:
    """Whether each deal can be won, by seed. None is for a deal that the solver can't settle."""
    verdicts: dict[str, bool | None] = {}

    def solve_share(worker: Worker, share: Sequence[Deal]) -> None:
        for deal, verdict in zip(share, worker.map(jobs.solve, share), strict=True):
            verdicts[deal.seed] = None if isinstance(verdict, Fault) else verdict
            advance()

    _on_every_core([(solve_share, None, _OUR_TIMEOUT_S)], deals)
    return verdicts


_Task = Callable[[Worker, Sequence[Deal]], None]


def _on_every_core(
    tasks: Sequence[tuple[_Task, Path | None, float]], deals: Sequence[Deal]
) -> None:
    def work(task: _Task, worker: Worker, share: Sequence[Deal]) -> None:
        task(worker, share)
        worker.close()

    # Shares are fixed in advance, so even a policy that remembers earlier deals repeats itself.
    shares = [
        (task, Worker(file, timeout_s), deals[core::CORES])
        for task, file, timeout_s in tasks
        for core in range(CORES)
    ]
    with ThreadPoolExecutor(CORES) as threads:
        try:
            for future in [threads.submit(work, *share) for share in shares]:
                future.result()
        finally:
            threads.shutdown(wait=False, cancel_futures=True)
            for _, worker, _ in shares:
                worker.close()
