"""The checks of events. Their arithmetic shares nothing with the server's."""

from collections import Counter, defaultdict

from loadtest.faults.evidence import Evidence, Findings
from tripeaks_protocol.rooms import Result
from tripeaks_server.domain.race.race import DealtRace


def rounds_count_once(evidence: Evidence) -> Findings:
    points = Counter[tuple[str, str]]()
    for (event, _), heats in _heats_by_round(evidence).items():
        field = {
            result.player: _merit(result)
            for heat in heats
            for result in heat.results or ()
            if not evidence.missed(heat.id, result.player)
        }
        for player, own in field.items():
            others = (merit for other, merit in field.items() if other != player)
            points[event, player] += sum(2 * (own > merit) + (own == merit) for merit in others)
    shown = {(e.id, row.player): row.points for e in evidence.events for row in e.standings}
    for key in sorted({*points, *shown}):
        if shown.get(key) != points[key]:
            yield f"{key[1]} has {shown.get(key)} points in {key[0]}; the heats give {points[key]}"


def heats_make_one_round(evidence: Evidence) -> Findings:
    for (event, number), heats in _heats_by_round(evidence).items():
        where = f"round {number} of {event}"
        if len({heat.deal.deck for heat in heats}) > 1:
            yield f"{where} had several deals"
        if len({heat.starts_at for heat in heats}) > 1:
            yield f"{where} had several starts"
        seats = Counter(racer.id for heat in heats for racer in heat.racers)
        yield from (f"{player} had {n} seats in {where}" for player, n in seats.items() if n > 1)


def _heats_by_round(evidence: Evidence) -> dict[tuple[str, int], list[DealtRace]]:
    heats = defaultdict(list)
    for race in evidence.stored.values():
        if race.round:
            heats[race.round.event, race.round.number].append(race)
    return heats


def _merit(result: Result) -> tuple[int, int]:
    return result.score, result.credit_ms - (result.reached_ms or 0)
