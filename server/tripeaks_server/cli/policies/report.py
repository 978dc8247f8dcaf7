"""What an evaluation found: first as JSON, and from that as text."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import combinations, pairwise
from statistics import fmean
from typing import Any

from rich import box
from rich.table import Column, Table

from tripeaks_client.terminal.words import counted
from tripeaks_server.cli.policies.jobs import Deal
from tripeaks_server.cli.policies.statistics import lead_interval, p_value, share_interval
from tripeaks_server.cli.policies.trial import Entrant
from tripeaks_server.cli.policies.worker import Fault

Json = dict[str, Any]

_WORST_LOSSES = 3
_MOST_FILES_IN_FULL = 3
_SIGNIFICANT = 0.05


def summary(
    entrants: Sequence[Entrant],
    deals: Sequence[Deal],
    winnable: Mapping[str, bool | None],
    link: Callable[[str], str],
) -> Json:
    """`winnable` lacks the deals that nobody won and the solver was not asked about."""
    rows = [(each, _row(each, deals, winnable, link)) for each in entrants]
    verdicts = [winnable.get(deal.seed) for deal in deals]
    played = [(each, each.won) for each in entrants if not each.error]
    return {
        "policies": [row for each, row in rows if each.file],
        "bots": [row for each, row in rows if each.bot],
        "ceiling": {
            "winnable": verdicts.count(True),
            "unwinnable": verdicts.count(False),
            "unknown": verdicts.count(None),
        },
        "comparisons": [
            {"first": a.name, "second": b.name} | _compared(a_won, b_won, len(deals))
            for (a, a_won), (b, b_won) in combinations(played, 2)
            if a.file
        ],
    }


def _row(
    entrant: Entrant,
    deals: Sequence[Deal],
    winnable: Mapping[str, bool | None],
    link: Callable[[str], str],
) -> Json:
    row = {"name": entrant.name, "wins": len(entrant.won), "error": None}
    if error := entrant.error:
        return row | {"error": {"cause": error.cause, "detail": error.detail}}
    seeds, ends = [deal.seed for deal in deals], entrant.outcomes
    faults: dict[str, Json] = {}
    for seed in seeds:
        if fault := entrant.faults.get(seed):
            first = {"cause": fault.cause, "detail": fault.detail, "link": link(seed), "seeds": []}
            faults.setdefault(fault.cause, first)["seeds"].append(seed)
    scores = [
        (ends[deal.seed] if deal.seed in ends else deal.dealt().board).score for deal in deals
    ]
    losses = [seed for seed in seeds if winnable.get(seed) and seed in ends and not ends[seed].won]
    losses.sort(key=lambda seed: -ends[seed].cards_left)
    moves = sum(end.moves for end in ends.values())
    thought_ms = 1000 * sum(end.thought_s for end in ends.values())
    return row | {
        "win_rate": len(entrant.won) / len(deals),
        "interval": share_interval(len(entrant.won), len(deals)),
        "mean_score": fmean(scores),
        "move_ms": thought_ms / moves if moves else None,
        "faults": list(faults.values()),
        "worst_losses": [
            {"seed": seed, "cards_left": ends[seed].cards_left, "link": link(seed)}
            for seed in losses[:_WORST_LOSSES]
        ],
    }


def _compared(first: set[str], second: set[str], deals: int) -> Json:
    only_first, only_second = len(first - second), len(second - first)
    return {
        "only_first": only_first,
        "only_second": only_second,
        "lead": (only_first - only_second) / deals,
        "interval": lead_interval(only_first, only_second, deals),
        "p": p_value(only_first, only_second),
    }


def as_text(found: Json) -> Iterator[str | Table]:
    """Faults come first, so that the table is what stays on the screen."""
    for row in found["policies"]:
        for fault in row.get("faults", ()):
            lost = f"{row['name']} lost {counted(len(fault['seeds']), 'deal')} because it"
            yield Fault(fault["cause"], fault["detail"]).described(lost)
            yield f"    The first was {fault['link']}\n"
    files = [row for row in found["policies"] if not row["error"]]
    ranked = sorted(files + found["bots"], key=lambda row: (-row["wins"], -row["mean_score"]))
    yield _table(ranked, found["deals"])
    yield _ceiling(found["ceiling"], found["deals"])
    pairs = found["comparisons"]
    if len(files) > _MOST_FILES_IN_FULL:
        neighbours = [{a["name"], b["name"]} for a, b in pairwise(ranked)]
        pairs = [p for names in neighbours for p in pairs if {p["first"], p["second"]} == names]
    if pairs:
        yield "\nDeal by deal (lead in points of win rate, with its 95% interval):"
        yield from map(_comparison, pairs)
    for row in files:
        if losses := row["worst_losses"][: 1 if len(files) > _MOST_FILES_IN_FULL else None]:
            yield f"\nThe worst losses of {row['name']}, on deals that can be won:"
            yield from (f"  {loss['cards_left']} left  {loss['link']}" for loss in losses)


def _table(rows: Sequence[Json], deals: int) -> Table:
    figures = ("wins", "rate", "95% interval", "score", "ms a move", "faults")
    columns = [Column(title, justify="right", no_wrap=True) for title in figures]
    table = Table(Column("policy", overflow="fold"), *columns, box=box.SIMPLE_HEAD, pad_edge=False)
    for row in rows:
        table.add_row(
            row["name"],
            f"{row['wins']:,}",
            f"{row['wins'] / deals:.1%}",
            "{:.1%} to {:.1%}".format(*row["interval"]),
            f"{row['mean_score']:.1f}",
            "" if row["move_ms"] is None else f"{row['move_ms']:.3f}",
            f"{sum(len(fault['seeds']) for fault in row['faults']):,}",
        )
    return table


def _ceiling(counts: Mapping[str, int], deals: int) -> str:
    least, unknown = counts["winnable"], counts["unknown"]
    words = f"{least:,} of {deals:,} ({least / deals:.1%}) can be won by seeing every card."
    if unknown:
        return f"Ceiling: at least {words} Not settled either way: {unknown:,}."
    return f"Ceiling: {words}"


def _comparison(pair: Json) -> str:
    verdict = "beats" if pair["lead"] > 0 else "loses to"
    verdict = verdict if pair["p"] < _SIGNIFICANT else "can't be told from"
    low, high = (100 * end for end in pair["interval"])
    return (
        f"  {pair['first']} {verdict} {pair['second']}: {100 * pair['lead']:+.1f} "
        f"({low:+.1f} to {high:+.1f}); won alone {pair['only_first']:,} to {pair['only_second']:,}"
    )
