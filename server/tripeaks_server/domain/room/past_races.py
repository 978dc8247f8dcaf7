"""A room's list of races.

A race is stored once, and never rewritten. What can change afterwards is applied when it is shown:
people's names, and who has been removed from its series.
"""

from collections.abc import Collection, Mapping
from dataclasses import replace

from tripeaks_protocol.players import Player
from tripeaks_protocol.rooms import FinishedRace, NamedResult
from tripeaks_protocol.series import Series
from tripeaks_server.domain.contest import contest_of, series
from tripeaks_server.domain.identity.names import TO_LOOK_UP
from tripeaks_server.domain.race.race import DealtRace
from tripeaks_server.domain.room import renaming
from tripeaks_server.domain.room.room import Room, SeriesRemovals

MOST_RACES_KEPT = 500


def entry_for(
    room: Room, race: DealtRace, part_of: Series | None, servers_bots: Collection[str]
) -> FinishedRace:
    """The entry for a race that has just ended. `room` and `part_of` already include it."""
    racers = {racer.id: racer for racer in race.racers}
    results = [
        NamedResult(
            **vars(result),
            name=racers[result.player].name,
            bot=racers[result.player].bot,
            ghost=racers[result.player].ghost,
            team=racers[result.player].team,
            head_start_s=racers[result.player].head_start_s,
        )
        for result in race.results or ()
    ]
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
        series=part_of,
    )
    return _with_names(kept, {p: TO_LOOK_UP for p in _names_in(kept) if p not in servers_bots})


def with_removals_noted(room: Room) -> Room:
    """Notes who is removed from the room's series. Later removals leave a past series alone."""
    if room.series is None:
        return room
    key = room.series.id
    players = tuple(row.player for row in room.series.table if row.player in room.removed)
    if not players and key not in room.series_removals:
        return room
    oldest = room.finished_races - MOST_RACES_KEPT
    noted = {k: each for k, each in room.series_removals.items() if each.finished_races > oldest}
    noted[key] = SeriesRemovals(players, room.series.races, room.finished_races)
    return replace(room, series_removals=noted)


def after_removals(race: FinishedRace, room: Room) -> FinishedRace:
    """The race with the table and the champion that removals have left its series."""
    removals = room.series_removals.get(race.series.id) if race.series else None
    if race.series is None or removals is None:
        return race
    if race.series.races == removals.races:
        standing = contest_of(race.settings).decided(race.series, removals.players)
    else:
        standing = race.series.model_copy(update={"champion": None, "champion_team": None})
    return race.model_copy(update={"series": series.without(standing, removals.players)})


def to_look_up(race: FinishedRace) -> set[str]:
    return {player for player, name in _names_in(race).items() if name == TO_LOOK_UP}


def named(race: FinishedRace, people: Mapping[str, Player], room: Room) -> FinishedRace:
    """Fills in today's names. `people` are those of `to_look_up` who still exist."""
    wanted = sorted(to_look_up(race))
    return _with_names(
        race, renaming.names_to_show(wanted, people, race.settings, room.names_seed, room)
    )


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
