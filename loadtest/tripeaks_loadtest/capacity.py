"""`--shape capacity`: more players at each step, until something gives way."""

import logging
import math
from argparse import Namespace
from collections import Counter

from locust.runners import Runner
from locust.stats import RequestStats, calculate_response_time_percentile

from tripeaks_loadtest import options, rows
from tripeaks_loadtest.effort import Efforts
from tripeaks_loadtest.rows import Row
from tripeaks_loadtest.steps import USUAL_THRESHOLDS, Finding, Step, in_words, limit_in

logger = logging.getLogger("loadtest")

_ARRIVAL_S = 5
_PATIENCE_S = 30


class _Counts:
    """The statistics at one moment. Locust's own only add up from the start of the run."""

    def __init__(self, stats: RequestStats) -> None:
        entries = {Row(*key): entry for key, entry in stats.entries.items()}
        self.samples = Counter({row: entry.num_requests for row, entry in entries.items()})
        self.times = {row: Counter(entry.response_times) for row, entry in entries.items()}
        self.failures: int = stats.total.num_failures

    def p99_ms_since(self, earlier: "_Counts") -> dict[Row, float]:
        p99_ms: dict[Row, float] = {}
        for row in self.samples - earlier.samples:
            times = self.times[row] - earlier.times.get(row, Counter())
            p99_ms[row] = calculate_response_time_percentile(times, times.total(), 0.99)
        return p99_ms

    def fail_ratio_since(self, earlier: "_Counts") -> float:
        samples = (self.samples - earlier.samples).total()
        return max(self.failures - earlier.failures, 0) / max(samples, 1)


class Climb:
    def __init__(self, runner: Runner, chosen: Namespace, efforts: Efforts) -> None:
        self.finding = Finding()
        self._runner, self._chosen, self._efforts = runner, chosen, efforts
        self._thresholds = options.thresholds_of(chosen) or USUAL_THRESHOLDS
        # With no `-u`, locust puts 1 in its place.
        self._most = chosen.num_users if (chosen.num_users or 1) > 1 else math.inf
        self._rate = max(chosen.spawn_rate or 1, chosen.step_users / _ARRIVAL_S)
        self._begin_step(0)

    def tick(self, elapsed: float) -> tuple[int, float] | None:
        """The users to have and how fast they come, or None at the end."""
        if self._full_at is None:
            if self._runner.user_count >= self._players or elapsed > self._all_due_at + _PATIENCE_S:
                self._full_at = elapsed
        elif self._has_ended(elapsed - self._full_at):
            if self.finding.limit or self._players >= self._most:
                return None
            self._begin_step(elapsed)
        return self._players, self._rate

    def _begin_step(self, elapsed: float) -> None:
        self._players = int(min(self.finding.held + self._chosen.step_users, self._most))
        self._full_at: float | None = None
        self._all_due_at = elapsed + self._chosen.step_users / self._rate
        self._before = _Counts(self._runner.stats)
        self._efforts.take()

    def _has_ended(self, held_s: float) -> bool:
        """Judges the step once its time is up."""
        if held_s < self._chosen.step_seconds:
            return False
        now = _Counts(self._runner.stats)
        p99_ms, fail_ratio = now.p99_ms_since(self._before), now.fail_ratio_since(self._before)
        # A short step may hold nothing but countdowns.
        shows_something = rows.MOVE_TO_ACK in p99_ms or any(map(rows.is_turning_away, p99_ms))
        if not (shows_something or fail_ratio) and held_s < self._chosen.step_seconds + _PATIENCE_S:
            return False
        step = Step(self._players, p99_ms, fail_ratio, self._efforts.take())
        self.finding.limit = limit_in(step, self._thresholds, self._chosen.max_fail_ratio)
        if not self.finding.limit:
            self.finding.held = step.players
        times = (f"{row.name} p99 {p99_ms[row]:g} ms" for row in self._thresholds if row in p99_ms)
        logger.info("%s: %s", in_words(step.players), ", ".join(times) or "no samples")
        return True
