"""A room's table. It keeps running totals, so any span is the difference of two snapshots."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from tripeaks_protocol.clubs import TableRow
from tripeaks_protocol.rooms import FinishedRace, NamedResult

_MOST_ROWS = 256
_MOST_BESTS = 200
_WHOLE_SHARE = 1_000_000
# Ranking adds this many races at 50% to everybody's, so that one lucky race can't top the table.
_EVEN_RACES = 4


class Totals(NamedTuple):
    races: int = 0
    wins: int = 0
    contested: int = 0
    """The races that had a rival."""
    shares: int = 0
    """The sum of each race's share of rivals beaten, in millionths."""

    @property
    def merit(self) -> tuple[float, int]:
        lead = 2 * self.shares - self.contested * _WHOLE_SHARE
        return lead / (self.contested + _EVEN_RACES) if self.contested else -_WHOLE_SHARE, self.wins


@dataclass(frozen=True, slots=True)
class Member:
    first_at: int
    name: str
    """Only the server's bots have one. A person's is looked up when it is shown."""
    bot: bool
    is_disguised: bool = True
    """All of their races had generated names."""
    totals: Totals = field(default_factory=Totals)
    bests: tuple[tuple[int, int], ...] = ()
    """The start and time of each clear that no later one beats. A span's first is its best."""


class Snapshot(NamedTuple):
    """Everybody's totals just before the race that started `at`."""

    at: int
    totals: Mapping[str, Totals]


@dataclass(frozen=True, slots=True)
class Tally:
    counted: int = 0
    """The number of the last race that was added."""
    last_at: int = 0
    members: Mapping[str, Member] = field(default_factory=dict)
    """Longest absent first."""

    def before(self, race: FinishedRace) -> Snapshot:
        return Snapshot(race.starts_at, {p: each.totals for p, each in self.members.items()})

    def after(self, race: FinishedRace) -> "Tally":
        ranked = [result for result in race.results if not (result.unranked or race.called_off)]
        members = dict(self.members)
        for own in ranked:
            member = members.pop(own.player, None) or Member(race.starts_at, own.name, own.bot)
            rivals = [other.place for other in ranked if other is not own]
            members[own.player] = _with_result(member, race, own, rivals)
        return Tally(race.number, race.starts_at, dict(list(members.items())[-_MOST_ROWS:]))

    def rows(self, since: int, then: Snapshot, names: Mapping[str, str]) -> Iterator[TableRow]:
        """The rows of those in `names`, best first. `then` is the first snapshot from `since`."""
        spans = {}
        for player in names:
            member = self.members[player]
            start, earlier = then.at, then.totals.get(player, Totals())
            if member.first_at >= since:
                start, earlier = since, Totals()
            totals = Totals(*(now - was for now, was in zip(member.totals, earlier, strict=True)))
            if totals.races > 0:
                spans[player] = totals, next((ms for at, ms in member.bests if at >= start), None)
        in_order = sorted(spans, key=lambda player: spans[player][0].merit, reverse=True)
        places: dict[tuple[float, int], int] = {}
        for place, player in enumerate(in_order, 1):
            totals, best = spans[player]
            most = totals.contested * _WHOLE_SHARE
            yield TableRow(
                player=player,
                name=names[player],
                bot=self.members[player].bot,
                place=places.setdefault(totals.merit, place),
                races=totals.races,
                wins=totals.wins,
                best_time_ms=best,
                share=round(100 * totals.shares / most) if most else None,
            )


def _with_result(member: Member, race: FinishedRace, own: NamedResult, rivals: list[int]) -> Member:
    races, wins, contested, shares = member.totals
    if rivals:
        halves = sum((own.place < place) + (own.place <= place) for place in rivals)
        wins += own.place == 1 and (own.status == "won" or max(rivals) > 1)
        contested += 1
        shares += round(_WHOLE_SHARE * halves / (2 * len(rivals)))
    bests = member.bests
    if own.status == "won" and not own.too_fast:
        faster = [best for best in bests if best[1] < own.elapsed_ms]
        bests = (*faster[:_MOST_BESTS], (race.starts_at, own.elapsed_ms))
    return replace(
        member,
        is_disguised=member.is_disguised and race.settings.generated_names,
        totals=Totals(races + 1, wins, contested, shares),
        bests=bests,
    )
