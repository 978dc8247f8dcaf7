"""A room's list of races. People's names are looked up when it is shown, so none is kept in it."""

from collections.abc import Collection, Iterable, Mapping

from tripeaks_protocol.players import Player
from tripeaks_protocol.room_races import FinishedRace, NamedResult
from tripeaks_server.domain import generated_names, series
from tripeaks_server.domain.names import DELETED_NAME, distinct
from tripeaks_server.domain.race import DealtRace
from tripeaks_server.domain.room import Room

MOST_RACES_KEPT = 500
_TO_LOOK_UP = ""


def to_keep(room: Room, race: DealtRace, servers_bots: Collection[str]) -> FinishedRace:
    """`room` is as the race has left it."""
    racers = {racer.id: racer for racer in race.racers}
    results = [
        NamedResult(
            **vars(result),
            name=racers[result.player].name,
            bot=racers[result.player].bot,
            ghost=racers[result.player].ghost,
            team=racers[result.player].team,
        )
        for result in race.results or ()
    ]
    table = series.without(room.series, room.removed) if room.series else None
    kept = FinishedRace(
        id=race.id,
        number=room.finished_races,
        starts_at=race.starts_at,
        ends_at=race.ends_at,
        settings=race.settings,
        results=results,
        team_results=list(race.team_results),
        cut_short=race.cut_short,
        called_off=race.called_off,
        series=table if series.counts(race) else None,
    )
    return _with_names(kept, {p: _TO_LOOK_UP for p in _names_in(kept) if p not in servers_bots})


def to_look_up(races: Iterable[FinishedRace]) -> set[str]:
    return {p for race in races for p, name in _names_in(race).items() if name == _TO_LOOK_UP}


def named(race: FinishedRace, people: Mapping[str, Player], room: Room) -> FinishedRace:
    """`people` are those of `to_look_up` who still exist."""
    is_generated = race.settings.generated_names or room.setup.settings.generated_names
    names: dict[str, str] = {}
    # Seats first, so that look-alikes keep the suffixes that they have in the room.
    seated = {} if is_generated > room.setup.settings.generated_names else _seat_names(room)
    wanted = sorted(to_look_up([race]), key=lambda player: (player not in seated, player))
    for player in wanted:
        if player not in people:
            names[player] = DELETED_NAME
        elif player in seated:
            names[player] = seated[player]
        else:
            own = (
                generated_names.name_in(room.code, player) if is_generated else people[player].name
            )
            names[player] = distinct(own, names.values())
    return _with_names(race, names)


def _seat_names(room: Room) -> dict[str, str]:
    return {seat.id: seat.name for seat in room.seats}


def _names_in(race: FinishedRace) -> dict[str, str]:
    in_table = {row.player: row.name for row in race.series.table} if race.series else {}
    return in_table | {result.player: result.name for result in race.results}


def _with_names(race: FinishedRace, names: Mapping[str, str]) -> FinishedRace:
    results = [r.model_copy(update={"name": names.get(r.player, r.name)}) for r in race.results]
    if race.series is None:
        return race.model_copy(update={"results": results})
    rows = [r.model_copy(update={"name": names.get(r.player, r.name)}) for r in race.series.table]
    table = race.series.model_copy(update={"table": rows})
    return race.model_copy(update={"results": results, "series": table})
