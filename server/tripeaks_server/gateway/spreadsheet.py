"""CSV files: a room's races, its table, and an event's standings."""

import csv
import io
import re
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator, Mapping, Sequence
from datetime import UTC, datetime
from typing import Any

from pydantic import TypeAdapter
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from tripeaks_protocol.clubs import TableQuery, TableRow
from tripeaks_protocol.events import Event
from tripeaks_protocol.paging import MAX_PAGE_SIZE, PageQuery
from tripeaks_protocol.rooms import FinishedRace
from tripeaks_protocol.series import Series
from tripeaks_protocol.settings import TEAM_NAMES
from tripeaks_server.gateway.problems import as_refusal, problem
from tripeaks_server.gateway.requests import Call
from tripeaks_server.gateway.routing import response_of
from tripeaks_server.service.limits.allowances import SPREADSHEETS

_OF_RESULT = (
    *("place", "player", "status", "cards_left", "score", "elapsed_ms", "reached_ms", "credit_ms"),
    *("bot", "ghost", "too_fast", "unranked", "team"),
)
_COLUMNS = (
    *("race", "started_utc", "game", "name", *_OF_RESULT, "team_place", "champion"),
    *("series_id", "series_race", "cut_short", "race_id"),
    *("called_off", "team_name", "team_score", "series_champion"),
)
_OF_STANDING = ("place", "name", "player", "bot", "points", "cleared", "time_ms")
_TABLE_QUERY = TypeAdapter(TableQuery)
_TEAM_NAMES = dict(enumerate(TEAM_NAMES, 1))
_FORMULA = r"""[\s"]*[-+=@－＋＝＠]"""
_NOT_TEXT = re.compile(
    rf"""{_FORMULA}
    | ['\#]                     # The mark of text itself, or an error such as #N/A.
    | (true|false)$
    | [\W_]*\d                  # 007, 1/2, 1e5, 50%, $5, (5), 1 PM, 5 May
    | ((mon|tues?|wed(nes)?|thu(rs)?|fri|sat(ur)?|sun)(day)?\W+)?
      ( jan(uary)? | feb(ruary)? | mar(ch)? | apr(il)? | may | june? | july? | aug(ust)?
      | sep(t|tember)? | oct(ober)? | (nov|dec)(ember)? ) \W*\d
    """,
    re.IGNORECASE | re.VERBOSE,
)
# A spreadsheet that splits cells at semicolons ignores our quotes. A wink, ";-)", is no formula.
_FORMULA_AFTER_SEMICOLON = re.compile(rf"(?<=;)(?={_FORMULA}(?!\)))")


Rows = AsyncIterator[Mapping[str, Any]]
Sheet = tuple[str, Sequence[str], Rows]
"""A file's name, its columns and its rows."""


async def _races(call: Call) -> Sheet:
    await call.check_code()
    races, champions = await call.service.rooms.all_races(call.code), _Champions()
    rows = (row async for race in races for row in _rows(race, champions))
    return f"races-{call.code}", _COLUMNS, rows


async def _table(call: Call) -> Sheet:
    async def rows() -> Rows:
        for row in await call.service.clubs.table(call.code, call.query(_TABLE_QUERY).since):
            yield dict(row)

    await call.check_code()
    columns = dict.fromkeys(["place", "name", *TableRow.model_fields])
    return f"table-{call.code}", list(columns), rows()


async def _standings(call: Call) -> Sheet:
    async def page(offset: int) -> Event:
        query = PageQuery(offset=offset, limit=MAX_PAGE_SIZE)
        return await call.service.standings.view(call.id, None, query)

    async def rows(event: Event | None) -> Rows:
        while event:
            for row in event.standings:
                points = (score and score.points for score in row.rounds)
                yield dict(row) | dict(zip(rounds, points, strict=False))
            event = await page(event.next_offset) if event.next_offset else None

    first = await page(0)
    rounds = [f"round_{each.number}" for each in first.schedule]
    return f"standings-{first.id}", [*_OF_STANDING, *rounds], rows(first)


def _download(path: str, sheet: Callable[[Call], Awaitable[Sheet]]) -> Route:
    async def answer(request: Request) -> Response:
        call = Call(request)
        try:
            await call.spend(SPREADSHEETS)
            name, columns, rows = await sheet(call)
            disposition = f'attachment; filename="{name}.csv"'
            headers = {"Cache-Control": "no-store", "Content-Disposition": disposition}
            return await response_of(_lines(columns, rows), headers, "text/csv")
        except Exception as error:
            return problem(as_refusal(error))

    return Route(path, answer)


ROUTES = [
    _download("/r/{code}/races.csv", _races),
    _download("/r/{code}/table.csv", _table),
    _download("/e/{id}/standings.csv", _standings),
]


async def _lines(columns: Sequence[str], rows: Rows) -> AsyncIterator[str]:
    # Excel reads a file with no byte-order mark in the machine's own code page.
    yield "\N{BYTE ORDER MARK}" + _line(columns)
    async for row in rows:
        cells = {**row, "name": as_text(row["name"]), "player": id_as_text(row["player"])}
        yield _line([cells.get(column) for column in columns])


def _line(cells: Sequence[object]) -> str:
    text = io.StringIO()
    csv.writer(text, quoting=csv.QUOTE_NONNUMERIC).writerow(cells)
    return text.getvalue()


class _Champions:
    """Follows a room's races, latest first, so it meets the end of a series before the rest."""

    def __init__(self) -> None:
        self.name = ""
        """Of the player or the team that won the series of the race last met."""
        self._series: str | None = None
        self._unmarked: set[str] = set()

    def meet(self, series: Series) -> None:
        if series.id != self._series:
            self._series, self.name, self._unmarked = series.id, "", set()
        if team := series.champion_team:
            self.name = _TEAM_NAMES[team]
            self._unmarked = {row.player for row in series.table if row.team == team}
        elif series.champion:
            self.name = next(row.name for row in series.table if row.player == series.champion)
            self._unmarked = {series.champion}

    def mark(self, player: str) -> bool:
        """True once for each champion, at their last result, since they may miss the last race."""
        is_due = player in self._unmarked
        self._unmarked.discard(player)
        return is_due


def _rows(race: FinishedRace, champions: _Champions) -> Iterator[dict[str, object]]:
    started = datetime.fromtimestamp(race.starts_at // 1000, UTC)
    has_winner = not race.called_off and not all(result.unranked for result in race.results)
    teams = {result.team: result for result in race.team_results if has_winner}
    if series := race.series:
        champions.meet(series)
    for result in race.results:
        team = teams.get(result.team or 0)
        yield {name: getattr(result, name) for name in _OF_RESULT} | {
            "race": race.number,
            "started_utc": f"{started:%Y-%m-%d %H:%M:%S}",
            "game": race.settings.game,
            "name": result.name,
            "place": result.place if has_winner else None,
            "team_place": team and team.place,
            "champion": series is not None and champions.mark(result.player),
            "series_id": series and id_as_text(series.id),
            "series_race": series and series.races,
            "cut_short": race.cut_short,
            "race_id": id_as_text(race.id),
            "called_off": race.called_off,
            "team_name": _TEAM_NAMES.get(result.team or 0),
            "team_score": team and team.score,
            "series_champion": series and as_text(champions.name),
        }


def as_text(name: str) -> str:
    """Marks a name with an apostrophe if a spreadsheet could take it for anything but text."""
    return ("'" if _NOT_TEXT.match(name) else "") + _FORMULA_AFTER_SEMICOLON.sub("'", name)


def id_as_text(hex_id: str) -> str:
    """About one id in 4,000 is spelled like a number, whose digits a spreadsheet would round."""
    return f"'{hex_id}" if re.fullmatch(r"\d+(e\d+)?", hex_id) else hex_id
