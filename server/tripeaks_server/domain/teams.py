"""Teams: who is in which, and how a race scores for them."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from fractions import Fraction
from random import Random

from tripeaks_protocol.refusal import invalid
from tripeaks_protocol.rooms import Result, TeamResult
from tripeaks_server.domain.room import Room


def filled(room: Room) -> Room:
    """Puts each seat that has no team in the smallest one."""
    count = room.setup.settings.teams
    if not count or all(seat.team for seat in room.seats):
        return room
    return _dealt(room, [seat.id for seat in room.seats if not seat.team], range(1, count + 1))


def disbanded(room: Room) -> Room:
    return replace(room, seats=tuple(replace(seat, team=None) for seat in room.seats))


def shuffled(room: Room, chance: Random) -> Room:
    count = _count_to_change(room)
    players = chance.sample([seat.id for seat in room.seats], len(room.seats))
    return _dealt(disbanded(room), players, chance.sample(range(1, count + 1), count))


def moved(room: Room, player: str, team: int) -> Room:
    if team > (count := _count_to_change(room)):
        raise invalid(f"team: this room has only {count} teams")
    return room.with_seat(player, team=team)


def results_of(results: Sequence[Result], teams: Mapping[str, int | None]) -> list[TeamResult]:
    """A share of duels is the same on average for a team of any size, which a sum is not."""
    places: dict[int, list[int]] = {}
    for result in results:
        if team := teams[result.player]:
            places.setdefault(team, []).append(result.place)
    if len(places) < 2:
        return []
    shares = {
        team: _share_won(
            own, [place for other in places.keys() - {team} for place in places[other]]
        )
        for team, own in places.items()
    }
    placed = (
        TeamResult(
            team=team,
            place=1 + sum(other > share for other in shares.values()),
            score=round(100 * share),
            racers=len(places[team]),
        )
        for team, share in shares.items()
    )
    return sorted(placed, key=lambda result: (result.place, result.team))


def _share_won(own: Sequence[int], others: Sequence[int]) -> Fraction:
    halves = sum((mine < theirs) + (mine <= theirs) for mine in own for theirs in others)
    return Fraction(halves, 2 * len(own) * len(others))


def _dealt(room: Room, players: Sequence[str], teams: Sequence[int]) -> Room:
    """Those who could race now go first, so that the teams are even in the race itself."""
    sizes = Counter(seat.team for seat in room.seats if not seat.sitting_out)
    for player in sorted(players, key=lambda each: not room.seat(each).can_race):
        team = min(teams, key=sizes.__getitem__)
        sizes[team] += not room.seat(player).sitting_out
        room = room.with_seat(player, team=team)
    return room


def _count_to_change(room: Room) -> int:
    room.require_no_race("change the teams")
    if not room.setup.settings.teams:
        raise invalid("this room has no teams: set `teams` first")
    return room.setup.settings.teams
