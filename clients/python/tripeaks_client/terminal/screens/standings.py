"""The panel of live standings, and the line on your own team or knockout place."""

from itertools import chain, zip_longest

from rich.console import Group, RenderableType
from rich.text import Text

from tripeaks_client import AsyncConnection, Standing
from tripeaks_client.terminal import drawing, words
from tripeaks_client.terminal.drawing import Space, plain
from tripeaks_client.terminal.games import GAMES
from tripeaks_client.terminal.screens import contests, names
from tripeaks_protocol.rooms import Progress, Race
from tripeaks_protocol.settings import TEAM_NAMES, Settings

_NARROW = 44
_DANGER = "▼"


def draw(seat: AsyncConnection, race: Race, space: Space) -> RenderableType:
    settings, room = race.settings, seat.room
    game, standings = GAMES[settings.game], seat.standings
    everyone = standings.racers
    away = {player.id for player in room.players if not player.connected}
    is_narrow = space.width < _NARROW
    bar_width = space.width - 14 if is_narrow else space.width // 2 - 14
    shown = _those_that_fit(everyone, seat.you, (space.height - 2) // (2 if is_narrow else 1))
    # Where rows are left out or places are at stake, the order alone says too little.
    is_numbered = settings.knockout or len(shown) < len(everyone)
    rows: list[RenderableType] = []
    table = drawing.grid(None, bar_width, 9)
    for each in shown:
        racer, counts = each.racer, each.progress
        lead = _lead(each, settings) if is_numbered else ""
        name = names.racer_name(racer, room, seat.you, lead=lead, is_in_danger=each.in_danger)
        bar = _bar(counts, settings, bar_width, is_away=racer.id in away)
        figure = f"{game.figure(counts, settings.scoring) if counts else '':>9}"
        if is_narrow:
            bar.align("left", bar_width)
            rows += [name, Text.assemble(bar, " ", figure)]
        else:
            table.add_row(name, bar, figure)
    teams = "  ".join(f"T{team.team} {team.score}%" for team in standings.teams)
    title = f"{_DANGER} {_at_stake(race, everyone)}" if race.to_drop else teams or "Standings"
    inside = Group(*rows) if is_narrow else table
    return drawing.panel(title, inside, space.height, hidden=len(everyone) - len(shown))


def your_part(seat: AsyncConnection, race: Race) -> Text:
    """A line on your team or your fate in a knockout. Empty in any other race."""
    if not (race.settings.knockout or race.settings.teams):
        return Text()
    everyone = seat.standings.racers
    own = next((each for each in everyone if each.racer.id == seat.you), None)
    if own is None:
        return Text()
    if team := own.racer.team:
        name = TEAM_NAMES[team - 1]
        return plain(f"You race for team {team} (T{team}), the {name}.", drawing.GOLD)
    if own.racer.unranked:
        why = "came late" if contests.why_unranked(seat.room, seat.you) == "late" else "are out"
        return plain(f"You {why}, so you race unranked.", drawing.QUIET)
    if not race.to_drop:
        return Text()
    ranked = [each for each in everyone if not each.racer.unranked]
    if all(each.place == 1 for each in ranked):
        stakes = _at_stake(race, everyone).lower()
        return plain(f"Knockout: {stakes}, unless all tie.", drawing.GOLD)
    place = f"{words.ordinal(own.place)} of {len(ranked)}"
    if own.in_danger:
        return plain(f"{_DANGER} You are in danger: {place}.", drawing.ALARM)
    return plain(f"You are safe for now: {place}.", drawing.GOOD)


def _at_stake(race: Race, everyone: list[Standing]) -> str:
    if sum(not racer.unranked for racer in race.racers) - race.to_drop == 1:
        return "The final"
    going = sum(each.in_danger for each in everyone)
    if not going and any(each.place > 1 and not each.racer.unranked for each in everyone):
        return "Tied: none go out"
    going = going or race.to_drop
    return "Last goes out" if going == 1 else f"Last {going} go out"


def _those_that_fit(everyone: list[Standing], you: str | None, most: int) -> list[Standing]:
    """Picks your own row, and then alternately rows near a knockout's cut and the leaders'."""
    rows = range(len(everyone))
    own = [row for row in rows if everyone[row].racer.id == you]
    in_danger = [row for row in rows if everyone[row].in_danger]
    near_the_line = [*in_danger[:1], *(row - 1 for row in in_danger[:1]), *in_danger[1:]]
    by_turns = (row for row in chain(*zip_longest(near_the_line, rows)) if row is not None)
    wanted = list(dict.fromkeys([*own, *by_turns]))
    return [everyone[row] for row in sorted(wanted[: max(0, most)])]


def _lead(standing: Standing, settings: Settings) -> str:
    place = "  -" if standing.racer.unranked else f"{standing.place:2}."
    return f"{place}{_DANGER if standing.in_danger else ' '} " if settings.knockout else f"{place} "


def _bar(counts: Progress | None, settings: Settings, width: int, *, is_away: bool) -> Text:
    if counts and counts.status != "playing":
        colour = drawing.GOLD if counts.status == "won" else drawing.BAD
        return plain(words.STATUSES[counts.status], colour)
    if is_away:
        return plain("Away", drawing.BAD)
    share = GAMES[settings.game].share_done(counts, settings.options) if counts else 0
    done = round(width * share)
    return Text.assemble(("█" * done, drawing.GOOD), ("·" * (width - done), drawing.FRAME))
