"""Judging the steps of a capacity run, and saying what they found."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from tripeaks_loadtest import rows
from tripeaks_loadtest.rows import Row

# CPU is in cores.
_BUSY_CPU = 0.9
_IDLE_CPU = 0.25
# A sample waits for about three turns of locust's loop: to be sent, read and timed.
_TURNS_A_SAMPLE = 3


@dataclass(frozen=True)
class Step:
    """One measurement of a number of players."""

    players: int
    moves: int
    p99_ms: Mapping[Row, float]
    """The p99 of each row that had samples."""
    fail_ratio: float
    locust_cpu: float
    locust_lag_ms: float
    server_cpu: float | None
    """That of all the gateways or of Redis, whichever was busier. None if it was not read."""


@dataclass(frozen=True)
class Limit:
    why: str
    doubt: str = ""
    """Why this says nothing of the server's capacity, and what to do. Empty if it does."""


@dataclass
class Finding:
    """The steps so far. One that breaks is measured again, and believed if it breaks again."""

    thresholds: Mapping[Row, float]
    max_fail_ratio: float
    least_moves: int
    steps: list[Step] = field(default_factory=list)
    held: int = 0
    """The players of the last step that held."""
    limit: Limit | None = None

    def add(self, step: Step) -> Limit | None:
        """Gives what broke in this measurement, if anything did."""
        is_second = bool(self.steps) and self.steps[-1].players == step.players
        self.steps.append(step)
        limit = self._limit_in(step)
        if limit is None:
            self.held = step.players
        elif is_second:
            self.limit = limit
        return limit

    def _limit_in(self, step: Step) -> Limit | None:
        remedy = "give it more --processes, or a machine of its own"
        if step.locust_cpu >= _BUSY_CPU:
            return Limit(f"locust's own CPU ran out ({step.locust_cpu:.0%} of a core)", remedy)
        # Players who are turned away keep trying, and add no load.
        if refusal := next(filter(rows.is_turning_away, step.p99_ms), None):
            return Limit(f"players were turned away ({refusal.name})")
        if step.fail_ratio > self.max_fail_ratio:
            why = f"{step.fail_ratio * 100:.3g}% of the requests failed"
            return _unless_idle(step, why, "the report's failures name the cause")
        noise = "the load generator, the network or a noisy machine is the likely cause"
        if not step.moves:
            return _unless_idle(step, "no move was acked", noise)
        if step.moves < self.least_moves:
            why = f"a p99 needs {self.least_moves:,} moves, and there were {step.moves:,}"
            return Limit(why, "raise --step-users or --step-seconds")
        slow = [row for row, most in self.thresholds.items() if step.p99_ms.get(row, 0) > most]
        if not slow:
            return None
        row = max(slow, key=step.p99_ms.__getitem__)
        limit = _unless_idle(step, f"{row.name} p99 passed {self.thresholds[row]:g} ms", noise)
        if not limit.doubt and step.p99_ms[row] <= step.locust_lag_ms * _TURNS_A_SAMPLE:
            return Limit(f"locust itself ran up to {step.locust_lag_ms:,.0f} ms late", remedy)
        return limit

    def __str__(self) -> str:
        floor = f"holds at least {in_words(self.held)}" if self.held else "no capacity was measured"
        if self.limit is None:
            return f"{floor}: the run ended before a limit was found"
        last, why = self.steps[-1], self.limit.why
        if self.limit.doubt:
            return f"{floor}: {why} at {in_words(last.players)}: {self.limit.doubt}"
        unread = " (the server's CPU was not read)" if last.server_cpu is None else ""
        if not self.held:
            return f"holds fewer than {in_words(last.players)}: {why} in the first step{unread}"
        return f"holds about {in_words(self.held)}: {why} at {last.players:,}{unread}"


def _unless_idle(step: Step, why: str, cause: str) -> Limit:
    if step.server_cpu is None or step.server_cpu >= _IDLE_CPU:
        return Limit(why)
    idle = f"the gateways and Redis were idle (at most {step.server_cpu:.0%} of a core)"
    return Limit(why, f"{idle}, so {cause}")


def in_words(players: int) -> str:
    return "1 player" if players == 1 else f"{players:,} players"
