"""Prometheus metrics: each worker counts in its `Tally`, and the first process adds them up.

prometheus-client's own metrics take a lock for each change, and share numbers between processes
through files that outlive a crash. A tally is bare numbers that only its worker writes.
"""

import asyncio
import multiprocessing
import time
from bisect import bisect_left
from collections.abc import Hashable, Iterable, Iterator, MutableSequence, Sequence
from contextlib import contextmanager, suppress
from enum import Enum
from itertools import accumulate, product
from typing import Any, Generic, TypeVar, cast, get_args

import psutil
from prometheus_client import Info, Metric, start_http_server
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, HistogramMetricFamily
from prometheus_client.registry import Collector, CollectorRegistry
from prometheus_client.utils import floatToGoString

from tripeaks_protocol.commands import AnyCommand
from tripeaks_protocol.errors import ErrorCode
from tripeaks_protocol.refusal import Refusal
from tripeaks_server.gateway.network import url_of
from tripeaks_server.service.service import Service
from tripeaks_server.store.store import RedisError
from tripeaks_server.version import VERSION

K = TypeVar("K", bound=Hashable)

UNKNOWN = "unknown"
"""The type of a frame that is no command, and the route of a path that is none of ours."""
ACK_BOUNDS_S = (0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1.0, 2.5)

_SAMPLE_EVERY_S = 1
_SHARE_OF_TIME_FOR_COUNTING = 0.05
_LONGEST_PAUSE_S = 60
_COMMAND_TYPES = [model.model_fields["type"].default for model in get_args(AnyCommand)]
_STATUS_CLASSES = ("2xx", "3xx", "4xx", "5xx")


class Reading(Enum):
    """What each worker reports for itself: the name of the metric, and its meaning."""

    SOCKETS = "tripeaks_sockets", "Open WebSockets."
    ROOMS_WATCHED = "tripeaks_rooms_watched", "Rooms with a socket on this worker."
    REDIS_UP = "tripeaks_redis_up", "1 while this worker reaches all of Redis."
    REDIS_MEMORY_BYTES = "tripeaks_redis_memory_bytes", "What Redis's masters hold."
    REDIS_FILL = "tripeaks_redis_fill_ratio", "The fullest master's share of its bound."
    REDIS_CPU_SECONDS = "tripeaks_redis_cpu_seconds_total", "Redis's masters' CPU time."
    MEMORY_BYTES = "process_resident_memory_bytes", "Resident memory."
    CPU_SECONDS = "process_cpu_seconds_total", "User and system CPU time."


class Numbers(Generic[K]):
    """A number for each of a fixed set of keys, so no caller can make a new series."""

    def __init__(self, keys: Iterable[K], shared: bool) -> None:
        self._places = {key: place for place, key in enumerate(keys)}
        self._cells = _zeros(len(self._places), shared)

    def __getitem__(self, key: K) -> float:
        return self._cells[self._places[key]]

    def __setitem__(self, key: K, value: float) -> None:
        self._cells[self._places[key]] = value

    def as_dict(self) -> dict[K, float]:
        return dict(zip(self._places, self._cells, strict=True))


class Tally:
    """One worker's numbers. If `shared`, the parent can read them, and they outlive the worker."""

    def __init__(self, routes: Iterable[str], shared: bool, is_first: bool) -> None:
        self.readings = Numbers(Reading, shared)
        self.is_first = is_first
        self.players_online = _zeros(1, shared)
        """On all gateways together, so only the first worker counts them."""
        self.races_finished = _zeros(1, shared)
        self.commands = Numbers(product([*_COMMAND_TYPES, UNKNOWN], ("ack", "error")), shared)
        """Commands by type and outcome, apart from acked moves."""
        self.refusals = Numbers(ErrorCode, shared)
        self.requests = Numbers(product([*routes, UNKNOWN], _STATUS_CLASSES), shared)
        self.acked_moves = _zeros(len(ACK_BOUNDS_S) + 1, shared)
        """A histogram: a count for each of `ACK_BOUNDS_S`, and a last one for slower acks."""
        self.ack_seconds = _zeros(1, shared)

    def count_acked_move(self, seconds: float) -> None:
        self.acked_moves[bisect_left(ACK_BOUNDS_S, seconds)] += 1
        self.ack_seconds[0] += seconds

    def clear_readings(self) -> None:
        for reading in Reading:
            self.readings[reading] = 0


def _zeros(count: int, shared: bool) -> MutableSequence[float]:
    if shared:
        return cast(MutableSequence[float], multiprocessing.RawArray("d", count))
    return [0.0] * count


async def keep_sampling(tally: Tally, service: Service) -> None:
    # A Redis that is slow to answer must not hold up the other readings.
    service.background.start(_keep_sampling_redis(tally, service))
    if tally.is_first:
        service.background.start(_keep_counting_players(tally, service))
    process, readings = psutil.Process(), tally.readings
    by_earlier_workers = tally.races_finished[0]
    while True:
        tally.races_finished[0] = by_earlier_workers + service.admin_queries.races_finished_here
        readings[Reading.ROOMS_WATCHED] = service.delivery.rooms_watched
        readings[Reading.MEMORY_BYTES] = process.memory_info().rss
        readings[Reading.CPU_SECONDS] = time.process_time()
        readings[Reading.REDIS_UP] = service.leases.reaches_redis
        fill = service.limits.memory.fill
        readings[Reading.REDIS_FILL] = fill.used / fill.most if fill else 0
        await asyncio.sleep(_SAMPLE_EVERY_S)


async def _keep_sampling_redis(tally: Tally, service: Service) -> None:
    while True:
        with suppress(OSError, RedisError, Refusal):
            size = await service.admin_queries.size()
            tally.readings[Reading.REDIS_MEMORY_BYTES] = size.used_bytes
            tally.readings[Reading.REDIS_CPU_SECONDS] = size.cpu_s
        await asyncio.sleep(_SAMPLE_EVERY_S)


async def _keep_counting_players(tally: Tally, service: Service) -> None:
    """A count reads every room that is in use, so a busy server counts less often."""
    while True:
        pause_s = 0.0
        with suppress(OSError, RedisError, Refusal):
            began = time.monotonic()
            tally.players_online[0] = await service.admin_queries.players_online()
            pause_s = (time.monotonic() - began) / _SHARE_OF_TIME_FOR_COUNTING
        await asyncio.sleep(min(max(pause_s, _SAMPLE_EVERY_S), _LONGEST_PAUSE_S))


@contextmanager
def serving_metrics(tallies: Sequence[Tally], host: str, port: int) -> Iterator[str]:
    """Serves the metrics and gives their URL. A port of their own is easy to keep private."""
    registry = CollectorRegistry()
    Info("tripeaks_build", "The release that runs.", registry=registry).info({"version": VERSION})
    registry.register(_Tallies(tallies))
    server, _ = start_http_server(port, host, registry)
    try:
        yield f"{url_of(host, server.server_port)}/metrics"
    finally:
        server.shutdown()
        server.server_close()


class _Tallies(Collector):
    def __init__(self, tallies: Sequence[Tally]) -> None:
        self._tallies = tallies

    def collect(self) -> Iterator[Metric]:
        tallies = self._tallies
        yield from map(self._by_worker, Reading)
        yield GaugeMetricFamily(
            "tripeaks_players_online",
            "Players with a socket to a seat, on any gateway. Take the largest, not the sum.",
            tallies[0].players_online[0],
        )
        yield CounterMetricFamily(
            "tripeaks_races_finished_total",
            "Races that this gateway brought to their results.",
            sum(tally.races_finished[0] for tally in tallies),
        )

        buckets = list(accumulate(map(sum, zip(*(t.acked_moves for t in tallies), strict=True))))
        yield HistogramMetricFamily(
            "tripeaks_move_ack_seconds",
            "From taking up a socket's move to sending its ack.",
            list(zip(map(floatToGoString, (*ACK_BOUNDS_S, "inf")), buckets, strict=True)),
            sum(tally.ack_seconds[0] for tally in tallies),
        )
        commands = _summed(tally.commands for tally in tallies)
        commands["move", "ack"] = buckets[-1]
        yield _counter(
            "tripeaks_commands_total",
            "Commands answered on sockets.",
            ("type", "outcome"),
            commands,
        )
        refusals = _summed(tally.refusals for tally in tallies)
        yield _counter(
            "tripeaks_refusals_total",
            "Refusals, on sockets and over HTTP.",
            ("code",),
            {(code.value,): count for code, count in refusals.items()},
        )
        yield _counter(
            "tripeaks_http_requests_total",
            "HTTP requests answered.",
            ("route", "status"),
            _summed(tally.requests for tally in tallies),
        )

    def _by_worker(self, reading: Reading) -> Metric:
        name, meaning = reading.value
        kind = CounterMetricFamily if name.endswith("_total") else GaugeMetricFamily
        family = kind(name, meaning, labels=["worker"])
        for worker, tally in enumerate(self._tallies):
            family.add_metric([str(worker)], tally.readings[reading])
        return family


def _summed(by_worker: Iterable[Numbers[Any]]) -> dict[Any, float]:
    counts = [numbers.as_dict() for numbers in by_worker]
    return {key: sum(count[key] for count in counts) for key in counts[0]}


def _counter(
    name: str, meaning: str, labels: Sequence[str], counts: dict[tuple[str, ...], float]
) -> Metric:
    family = CounterMetricFamily(name, meaning, labels=labels)
    for values, count in counts.items():
        family.add_metric(values, count)
    return family
