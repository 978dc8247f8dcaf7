"""A run's report: how much it did, how quickly play recovered, and which promises it broke.

Durations are in milliseconds.
"""

from collections import Counter
from collections.abc import Iterator, Mapping
from statistics import median

from loadtest.faults.evidence import Evidence, Exchange, History, Strike
from loadtest.faults.schedule import Kind
from tripeaks_protocol.commands import MakeMove, Resign

_OUTAGES = (Kind.KILL_REDIS, Kind.FREEZE_REDIS, Kind.FAIL_OVER)


def counts(evidence: Evidence) -> dict[str, int]:
    exchanges = [exchange for history in evidence.histories for exchange in history.exchanges]
    kinds = Counter(strike.fault.kind for strike in evidence.strikes)
    quick = [race.quick for race in evidence.stored.values() if race.quick]
    ratings = [rating for export in evidence.exports.values() for rating in export.ratings]
    return {
        "faults": len(evidence.strikes),
        **{f"faults: {kind}": kinds[kind] for kind in Kind},
        "clients": len(evidence.histories),
        "races": len(evidence.replays),
        "quick races among them": len(quick),
        "heats among them": sum(bool(race.round) for race in evidence.stored.values()),
        "ghosts": sum(len(terms.ghosts) for terms in quick),
        "changes of rating": sum(rating.races for rating in ratings),
        "acked moves": sum(isinstance(e.command, MakeMove) and not e.refusal for e in exchanges),
        "sockets lost in mid-run": sum(len(history.drops) for history in evidence.histories),
        "turns that got `unavailable`": sum(len(each.setbacks) for each in evidence.histories),
        "`/readyz` answers with Redis away": sum(len(s.readiness) for s in evidence.strikes),
    }


def durations(evidence: Evidence) -> dict[str, list[float]]:
    def lone(kind: Kind) -> list[Strike]:
        return [s for s in evidence.strikes if s.fault.kind is kind and s.alone]

    def resumptions(deaths: list[Strike]) -> list[float]:
        return [ms for death in deaths for ms in _resumptions(evidence, death)]

    deaths = [strike for strike in evidence.strikes if strike.fault.kind is Kind.KILL_GATEWAY]
    return {
        "a gateway's death to a racer's next answer": resumptions(lone(Kind.KILL_GATEWAY)),
        "the same, amid other faults": resumptions([d for d in deaths if not d.alone]),
        "a turn to its `unavailable`, Redis killed": _refusals(evidence, lone(Kind.KILL_REDIS)),
        "a turn to its `unavailable`, Redis frozen": _refusals(evidence, lone(Kind.FREEZE_REDIS)),
        "Redis's return to a waiting turn's answer": list(_recoveries(evidence)),
        "a race's end to its results, Redis being up": list(_settlements(evidence)),
        "the run's own lag, for want of CPU": evidence.lags_ms,
    }


def _turns(history: History) -> Iterator[tuple[str, Exchange]]:
    for exchange in history.exchanges:
        if isinstance(exchange.command, MakeMove | Resign):
            yield exchange.command.race, exchange


def _resumptions(evidence: Evidence, death: Strike) -> Iterator[float]:
    """How long it took to play again, for each racer whom `death` cut off in mid-run."""
    for history in evidence.histories:
        drop = next((d for d in history.drops if death.began_at <= d.at <= death.ended_at), None)
        if drop:
            answers = (turn.answered_at for race, turn in _turns(history) if race == drop.race)
            if answered_at := next((at for at in answers if at > drop.at), None):
                yield answered_at - death.began_at


def _refusals(evidence: Evidence, outages: list[Strike]) -> list[float]:
    return [
        refused_at - sent_at
        for history in evidence.histories
        for sent_at, refused_at in history.setbacks
        if any(outage.began_at <= sent_at <= outage.ended_at for outage in outages)
    ]


def _recoveries(evidence: Evidence) -> Iterator[float]:
    returns = [s.ended_at for s in evidence.strikes if s.fault.kind in _OUTAGES and s.alone]
    for history in evidence.histories:
        for _, turn in _turns(history):
            spanned = [at for at in returns if turn.sent_at < at < turn.answered_at]
            if spanned:
                yield turn.answered_at - spanned[-1]


def _settlements(evidence: Evidence) -> Iterator[float]:
    """For each race, how long its results took to reach the first client in the room."""
    waits: dict[str, tuple[int, float]] = {}
    for history in evidence.histories:
        for race, at in history.races:
            if race.results is not None and (race.id not in waits or at < waits[race.id][1]):
                waits[race.id] = race.ends_at, at
    outages = [strike for strike in evidence.strikes if strike.fault.kind in _OUTAGES]
    for ended_at, told_at in waits.values():
        if not any(each.began_at < told_at and ended_at < each.ended_at for each in outages):
            yield told_at - ended_at


_MOST_EXAMPLES = 5


def report(evidence: Evidence, violations: Mapping[str, list[str]]) -> Iterator[str]:
    yield "\n| what | count |\n|---|---|"
    for name, count in counts(evidence).items():
        yield f"| {name} | {count:,} |"

    yield "\n| time, in ms | samples | median | p99 | worst |\n|---|---|---|---|---|"
    for name, samples in durations(evidence).items():
        if ordered := sorted(samples):
            p99 = ordered[len(ordered) * 99 // 100]
            cells = (len(ordered), median(ordered), p99, ordered[-1])
            yield f"| {name} | {' | '.join(f'{cell:,.0f}' for cell in cells)} |"

    yield "\n| check | violations |\n|---|---|"
    for name, found in violations.items():
        yield f"| {name} | {len(found):,} |"
    yield ""
    for name, found in violations.items():
        for finding in found[:_MOST_EXAMPLES]:
            yield f"- {name}: {finding}"
    yield f"{sum(map(len, violations.values())):,} violations in {len(evidence.strikes)} faults."
