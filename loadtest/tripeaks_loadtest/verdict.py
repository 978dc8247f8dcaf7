"""Whether the run passed."""

import logging
from argparse import ArgumentTypeError, Namespace
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from locust.runners import Runner
from locust.stats import RequestStats

from tripeaks_loadtest import options, rows
from tripeaks_loadtest.steps import Finding, in_words

logger = logging.getLogger("loadtest")


@dataclass(frozen=True)
class Verdict:
    misses: Sequence[str]
    summary: str = ""
    """What is said if nothing was missed."""

    def __str__(self) -> str:
        return f"Verdict: failed: {'; '.join(self.misses)}" if self.misses else self.summary

    def log(self) -> None:
        for miss in self.misses:
            logger.error("Failed: %s", miss)


def judge(runner: Runner, chosen: Namespace, players: int, finding: Finding | None) -> Verdict:
    """A capacity run has a `finding`. It is meant to break a threshold, so that is no miss."""
    stats = runner.stats
    misses = list(_failed_checks(stats))
    if runner.exceptions:
        misses.append("a user raised an exception")
    if finding:
        if misses or not finding.held:
            misses.append(str(finding))
        return Verdict(misses, f"Verdict: {finding}")
    misses += [*_wrong_counts(stats, chosen), *_slow_rows(stats, chosen)]
    return Verdict(misses, "" if misses else f"Verdict: passed: {_figures(stats, players)}")


def _figures(stats: RequestStats, players: int) -> str:
    moves = stats.entries[rows.MOVE_TO_ACK]
    if rows.RESULTS_AGREE in stats.entries:
        checked = f"{stats.entries[rows.RESULTS_AGREE].num_requests:,} results checked"
    else:
        checked = "no race ended, so none was checked (run for longer than --race-seconds)"
    return (
        f"{in_words(players)}, {moves.num_requests:,} moves, "
        f"move-to-ack p99 {moves.get_response_time_percentile(0.99):g} ms, "
        f"{stats.total.num_failures:,} failures, {checked}"
    )


def _failed_checks(stats: RequestStats) -> Iterator[str]:
    for fault in stats.errors.values():
        if (fault.name, fault.method) in rows.CHECKS:
            yield f"{fault.error} (seen {fault.occurrences} times)"


def _wrong_counts(stats: RequestStats, chosen: Namespace) -> Iterator[str]:
    succeeded = sum(
        stats.entries[row].num_requests for row in rows.TIMED.values() if row in stats.entries
    )
    if succeeded < chosen.min_requests:
        yield f"too few requests: {succeeded} succeeded, --min-requests is {chosen.min_requests}"
    if rows.MOVE_TO_ACK not in stats.entries:
        yield "no move was acked"
    if (ratio := stats.total.fail_ratio) > chosen.max_fail_ratio:
        commonest = max(stats.errors.values(), key=lambda fault: fault.occurrences, default=None)
        yield (
            f"{ratio:.2g} of the requests failed, --max-fail-ratio is {chosen.max_fail_ratio:g}"
            + (f" (most often: {commonest.error})" if commonest else "")
        )


def _slow_rows(stats: RequestStats, chosen: Namespace) -> Iterator[str]:
    try:
        thresholds = options.thresholds_of(chosen)
    except ArgumentTypeError as error:  # The web page's form does not check what is typed.
        yield str(error)
        return
    for row, limit in thresholds.items():
        if row not in stats.entries:
            yield f"{row.name} has a threshold, but no samples"
        elif (p99 := stats.entries[row].get_response_time_percentile(0.99)) > limit:
            yield f"{row.name} p99 is {p99} ms, over {limit:g} ms"
