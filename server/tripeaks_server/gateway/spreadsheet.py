"""A room's races as a CSV file, with a row for each result."""

import csv
import io
import re
from collections.abc import Iterator
from datetime import UTC, datetime

from starlette.requests import Request
from starlette.responses import Response

from tripeaks_protocol.paging import PageQuery
from tripeaks_protocol.refusal import Refusal
from tripeaks_protocol.room_races import FinishedRace
from tripeaks_server.gateway.problems import problem
from tripeaks_server.gateway.requests import Call
from tripeaks_server.service.allowances import SPREADSHEETS

_OF_RESULT = (
    *("place", "player", "status", "cards_left", "score", "elapsed_ms", "reached_ms", "credit_ms"),
    *("bot", "ghost", "too_fast", "unranked", "team"),
)
_COLUMNS = (
    *("race", "started_utc", "game", "name", *_OF_RESULT, "team_place", "champion"),
    *("series_id", "series_race", "cut_short", "race_id"),
)
_FORMULA_START = re.compile(r"""(?:^|(?<=[;,]))(?=[\s"]*[-+=@－＋＝＠])""")


async def room_races_csv(request: Request) -> Response:
    call, text = Call(request), io.StringIO()
    sheet = csv.DictWriter(text, _COLUMNS, quoting=csv.QUOTE_NONNUMERIC)
    sheet.writeheader()
    try:
        await call.spend(SPREADSHEETS)
        await call.check_code()
        offset: int | None = 0
        written: set[str] = set()
        # A page at a time, so that other work gets its turn. A race may end between two.
        while offset is not None:
            page = await call.service.rooms.races(call.code, PageQuery(offset=offset, limit=10))
            sheet.writerows(row for r in page.races if r.id not in written for row in _rows(r))
            written.update(race.id for race in page.races)
            offset = page.next_offset
    except Refusal as refusal:
        return problem(refusal)
    headers = {
        "Cache-Control": "no-store",
        "Content-Disposition": f'attachment; filename="races-{call.code}.csv"',
    }
    # Excel reads a file with no byte-order mark in the machine's own code page.
    return Response(text.getvalue().encode("utf-8-sig"), 200, headers, "text/csv")


def _rows(race: FinishedRace) -> Iterator[dict[str, object]]:
    started = datetime.fromtimestamp(race.starts_at // 1000, UTC)
    team_places = {result.team: result.place for result in race.team_results}
    for result in race.results:
        yield {name: getattr(result, name) for name in _OF_RESULT} | {
            "race": race.number,
            "started_utc": f"{started:%Y-%m-%d %H:%M:%S}",
            "game": race.settings.game,
            "name": as_text(result.name),
            "team_place": team_places.get(result.team or 0),
            "champion": race.series is not None and race.series.champion == result.player,
            "series_id": race.series and race.series.id,
            "series_race": race.series and race.series.races,
            "cut_short": race.cut_short,
            "race_id": race.id,
        }


def as_text(name: str) -> str:
    """Puts an apostrophe wherever a spreadsheet could take what follows for a formula.

    That is not only at the start: one that splits cells at semicolons ignores our quotes.
    """
    return _FORMULA_START.sub("'", name)
