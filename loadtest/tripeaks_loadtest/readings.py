"""What the server's metrics say that a number of players costs."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise

from prometheus_client.parser import text_string_to_metric_families

from tripeaks_loadtest.steps import in_words

_MOST_LEVELS = 30


@dataclass(frozen=True)
class Reading:
    at: float
    players: int
    cpu_s: float
    memory_bytes: float
    moves: float
    redis_cpu_s: float
    redis_bytes: float

    @classmethod
    def of(cls, at: float, players: int, pages: Iterable[str]) -> "Reading":
        """Adds up the gateways' pages of metrics. Raises `ValueError` for any other page."""
        values: dict[str, list[float]] = defaultdict(list)
        for page in pages:
            if "tripeaks_move_ack_seconds_count" not in page:
                raise ValueError("these are not a Tri Peaks server's metrics: see --metrics-port")
            for family in text_string_to_metric_families(page):
                for sample in family.samples:
                    values[sample.name].append(sample.value)
        return cls(
            at,
            players,
            cpu_s=sum(values["process_cpu_seconds_total"]),
            memory_bytes=sum(values["process_resident_memory_bytes"]),
            moves=sum(values["tripeaks_move_ack_seconds_count"]),
            # Every worker reports the one Redis.
            redis_cpu_s=max(values["tripeaks_redis_cpu_seconds_total"], default=0),
            redis_bytes=max(values["tripeaks_redis_memory_bytes"], default=0),
        )


@dataclass(frozen=True)
class Level:
    """The cost of about this many players. CPU is in cores, and sizes are the largest seen."""

    players: int
    moves_per_s: float
    cpu: float
    redis_cpu: float
    memory_mb: float
    redis_mb: float

    @classmethod
    def of(cls, spans: Sequence[tuple[Reading, Reading]]) -> "Level":
        def rise(counter: str) -> float:
            # A counter starts again from zero when its process does.
            return sum(max(getattr(b, counter) - getattr(a, counter), 0.0) for a, b in spans)

        seconds, ends = rise("at"), [end for _, end in spans]
        return cls(
            players=max(end.players for end in ends),
            moves_per_s=rise("moves") / seconds,
            cpu=rise("cpu_s") / seconds,
            redis_cpu=rise("redis_cpu_s") / seconds,
            memory_mb=max(end.memory_bytes for end in ends) / 1e6,
            redis_mb=max(end.redis_bytes for end in ends) / 1e6,
        )

    @property
    def cpu_ms_a_move(self) -> float | None:
        """All the CPU of the gateways and Redis, divided by the number of moves."""
        return 1000 * (self.cpu + self.redis_cpu) / self.moves_per_s if self.moves_per_s else None


def levels(readings: Sequence[Reading]) -> list[Level]:
    """Fewest players first."""
    spans = [(a, b) for a, b in pairwise(readings) if b.players]
    # Arrivals cost more than play, so they are left out if the run held still at several levels.
    still = [(a, b) for a, b in spans if a.players == b.players]
    is_in_steps = len({b.players for _, b in still}) > 1
    most = max((b.players for _, b in spans), default=0)
    by_level = defaultdict(list)
    for a, b in still if is_in_steps else spans:
        by_level[b.players * _MOST_LEVELS // most].append((a, b))
    return [Level.of(by_level[level]) for level in sorted(by_level)]


def busiest_cpu(readings: Sequence[Reading]) -> float | None:
    """The CPU of the gateways or of Redis, whichever used more. None unless both were read."""
    if len(readings) < 2 or not (readings[-1].cpu_s and readings[-1].redis_cpu_s):
        return None
    level = Level.of(list(pairwise(readings)))
    return max(level.cpu, level.redis_cpu)


def summary(readings: Sequence[Reading]) -> str | None:
    """The cost of the most players that there were."""
    if not (found := levels(readings)):
        return None
    top = found[-1]
    parts = [f"gateways {top.cpu:.0%} of a core and {top.memory_mb:,.0f} MB"]
    if top.redis_mb:
        parts.append(f"Redis {top.redis_cpu:.0%} and {top.redis_mb:,.1f} MB")
    if top.cpu_ms_a_move is not None:
        parts.append(f"{top.cpu_ms_a_move:.2f} ms of CPU a move")
    return f"Server at {in_words(top.players)}: {', '.join(parts)}"
