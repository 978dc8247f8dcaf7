"""`--shape capacity`: more players at each step, until something gives way twice."""

import logging
import math
from argparse import Namespace
from collections import Counter, defaultdict

from locust.runners import Runner
from locust.stats import calculate_response_time_percentile

from tripeaks_loadtest import options, rows
from tripeaks_loadtest.effort import Effort
from tripeaks_loadtest.readings import busiest_cpu
from tripeaks_loadtest.rows import Row
from tripeaks_loadtest.scraping import Scraper
from tripeaks_loadtest.steps import Finding, Step, in_words

logger = logging.getLogger("loadtest")

_USUAL_THRESHOLDS = {rows.MOVE_TO_ACK: 100.0}
_ARRIVAL_S = 5
_ARRIVAL_PATIENCE_S = 30
_MOVES_PATIENCE_S = 90


class _Counts:
    """The statistics at one moment. Locust's own only add up from the start of the run."""

    def __init__(self, runner: Runner) -> None:
        entries = {Row(*key): entry for key, entry in runner.stats.entries.items()}
        self.samples = Counter({row: entry.num_requests for row, entry in entries.items()})
        times = {row: Counter(entry.response_times) for row, entry in entries.items()}
        self.times = defaultdict(Counter, times)
        self.failures: int = runner.stats.total.num_failures


class Climb:
    def __init__(self, runner: Runner, chosen: Namespace, effort: Effort, scraper: Scraper) -> None:
        thresholds = options.read_thresholds(chosen.max_p99) or _USUAL_THRESHOLDS
        self.finding = Finding(thresholds, chosen.max_fail_ratio, chosen.step_moves)
        self._runner, self._chosen, self._effort, self._scraper = runner, chosen, effort, scraper
        # With no `-u`, locust puts 1 in its place.
        self._most = chosen.num_users if (chosen.num_users or 1) > 1 else math.inf
        self._rate = max(chosen.spawn_rate or 1, chosen.step_users / _ARRIVAL_S)
        self._begin_step(0)

    def tick(self, elapsed: float) -> tuple[int, float] | None:
        """The users to have and how fast they come, or None at the end."""
        if self._full_at is None:
            if self._runner.user_count >= self._players or elapsed > self._all_due_at:
                self._full_at = elapsed
        elif step := self._measure(elapsed - self._full_at - self._chosen.step_seconds):
            self._judge(step)
            if self.finding.limit or self.finding.held >= self._most:
                return None
            self._begin_step(elapsed)
        return self._players, self._rate

    def _begin_step(self, elapsed: float) -> None:
        """After a step that broke, this is the same step again."""
        self._players = int(min(self.finding.held + self._chosen.step_users, self._most))
        self._full_at: float | None = None
        self._all_due_at = elapsed + self._chosen.step_users / self._rate + _ARRIVAL_PATIENCE_S
        self._before = _Counts(self._runner)
        self._first_reading = max(len(self._scraper.readings) - 1, 0)
        self._effort.take()

    def _measure(self, overtime_s: float) -> Step | None:
        """None while the step lasts, which is beyond its time if it has too few moves."""
        if overtime_s < 0:
            return None
        now, before = _Counts(self._runner), self._before
        samples = now.samples - before.samples
        moves = samples[rows.MOVE_TO_ACK]
        fail_ratio = max(now.failures - before.failures, 0) / max(samples.total(), 1)
        has_failed = fail_ratio > self._chosen.max_fail_ratio
        has_broken = has_failed or any(map(rows.is_turning_away, samples))
        if moves < self._chosen.step_moves and not has_broken and overtime_s < _MOVES_PATIENCE_S:
            return None
        p99_ms: dict[Row, float] = {}
        # Nobody arrives in a step's second measurement, so a row like `join` keeps its first p99.
        if (steps := self.finding.steps) and steps[-1].players == self._players:
            first = steps[-1].p99_ms
            p99_ms = {row: first[row] for row in self.finding.thresholds if row in first}
        for row in samples:
            times = now.times[row] - before.times[row]
            p99_ms[row] = calculate_response_time_percentile(times, times.total(), 0.99)
        locust_cpu, lag_ms = self._effort.take()
        self._scraper.read()
        server_cpu = busiest_cpu(self._scraper.readings[self._first_reading :])
        return Step(self._players, moves, p99_ms, fail_ratio, locust_cpu, lag_ms, server_cpu)

    def _judge(self, step: Step) -> None:
        timed = (row for row in self.finding.thresholds if row in step.p99_ms)
        said = [f"{row.name} p99 {step.p99_ms[row]:g} ms" for row in timed]
        said.append(f"{step.moves:,} moves")
        if (limit := self.finding.add(step)) and not self.finding.limit:
            said.append(f"to be measured again since {limit.why}")
        logger.info("%s: %s", in_words(step.players), ", ".join(said))
