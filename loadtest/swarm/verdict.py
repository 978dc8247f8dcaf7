"""Whether the run passed."""

import logging
from argparse import ArgumentTypeError, Namespace
from collections.abc import Iterator

from locust.env import Environment
from locust.runners import WorkerRunner
from locust.stats import RequestStats

from loadtest.swarm import options, rows

logger = logging.getLogger("loadtest")


def set_exit_code(environment: Environment) -> None:
    runner = environment.runner
    if runner is None or isinstance(runner, WorkerRunner):
        return
    chosen = options.of(environment)
    misses = [*_wrong_counts(runner.stats, chosen), *_slow_rows(runner.stats, chosen.max_p99)]
    if runner.exceptions:
        misses.append("a user raised an exception")
    if rows.RESULTS_AGREE not in runner.stats.entries:
        logger.warning("No race ended, so none was checked: run for longer than --race-seconds")
    for miss in misses:
        logger.error("Failed: %s", miss)
    environment.process_exit_code = 1 if misses else 0


def _wrong_counts(stats: RequestStats, chosen: Namespace) -> Iterator[str]:
    for fault in stats.errors.values():
        if (fault.name, fault.method) in (rows.MOVES_KEPT, rows.RESULTS_AGREE):
            yield f"{fault.error} (seen {fault.occurrences} times)"
    succeeded = sum(
        stats.entries[row].num_requests for row in rows.TIMED.values() if row in stats.entries
    )
    if succeeded < chosen.min_requests:
        yield f"too few requests: {succeeded} succeeded, --min-requests is {chosen.min_requests}"
    if rows.MOVE_TO_ACK not in stats.entries:
        yield "no move was acked"
    if (ratio := stats.total.fail_ratio) > chosen.max_fail_ratio:
        yield f"{ratio:.2g} of the requests failed, --max-fail-ratio is {chosen.max_fail_ratio:g}"


def _slow_rows(stats: RequestStats, max_p99: str) -> Iterator[str]:
    try:
        thresholds = options.read_thresholds(max_p99)
    except ArgumentTypeError as error:  # The web page's form does not check what is typed.
        yield f"--max-p99: {error}"
        return
    for row, limit in thresholds.items():
        if row not in stats.entries:
            yield f"{row.name} has a threshold, but no samples"
        elif (p99 := stats.entries[row].get_response_time_percentile(0.99)) > limit:
            yield f"{row.name} p99 is {p99} ms, over {limit:g} ms"
