"""Whether the run passed."""

from argparse import ArgumentTypeError, Namespace
from collections.abc import Iterator

from locust.runners import Runner
from locust.stats import RequestStats

from tripeaks_loadtest import options, rows
from tripeaks_loadtest.steps import Finding, in_words

FAILED = "Verdict: failed: "


def judge(runner: Runner, chosen: Namespace, players: int, finding: Finding | None) -> str:
    """A capacity run has a `finding`. It is meant to break a threshold, so that is no miss."""
    stats = runner.stats
    misses = list(_failed_checks(stats))
    if runner.exceptions:
        misses.append("a user raised an exception")
    if finding is None:
        misses += [*_wrong_counts(stats, chosen), *_slow_rows(stats, chosen)]
    elif misses or not finding.held:
        misses.append(str(finding))
    if misses:
        return FAILED + "; ".join(misses)
    return f"Verdict: {finding}" if finding else f"Verdict: passed: {_figures(stats, players)}"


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
        thresholds = options.read_thresholds(chosen.max_p99)
    except ArgumentTypeError as error:  # The web page's form does not check what is typed.
        yield str(error)
        return
    for row, limit in thresholds.items():
        if row not in stats.entries:
            yield f"{row.name} has a threshold, but no samples"
        elif (p99 := stats.entries[row].get_response_time_percentile(0.99)) > limit:
            yield f"{row.name} p99 is {p99} ms, over {limit:g} ms"
