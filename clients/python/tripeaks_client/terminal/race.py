"""The pages of a race: the countdown, your board, and the view from the stands."""

import math

from rich.align import Align
from rich.console import Console, Group, RenderableType
from rich.text import Text

from tripeaks_client import AsyncConnection
from tripeaks_client.terminal import lobby, look, rules, words
from tripeaks_client.terminal.desk import Desk
from tripeaks_client.terminal.games import GAMES
from tripeaks_client.terminal.look import Space, plain
from tripeaks_protocol.rooms import Progress, Race
from tripeaks_protocol.settings import Settings

_CHAT_HEIGHT = 7
_NARROW = 44
_FIGURES = [
    "█▀█ ▀█  ▀▀█ ▀▀█ █ █ █▀▀ █▀▀ ▀▀█ █▀█ █▀█",
    "█ █  █  █▀▀  ▀█ ▀▀█ ▀▀█ █▀█   █ █▀█ ▀▀█",
    "▀▀▀ ▀▀▀ ▀▀▀ ▀▀▀   ▀ ▀▀▀ ▀▀▀   ▀ ▀▀▀ ▀▀▀",
]


def draw(desk: Desk, race: Race, console: Console, space: Space) -> RenderableType:
    seat = desk.seat
    if board := desk.hand.board:
        beside = standings(seat, race, desk.view.standings_space(board, space))
        return desk.view.draw(board, beside, space)
    if seconds := seconds_to_go(seat):
        return _countdown(race, seconds, space)
    above = standings(seat, race, Space(space.width, space.height - _CHAT_HEIGHT))
    return Group(above, lobby.chat(desk, console, Space(space.width, _CHAT_HEIGHT)))


def seconds_to_go(seat: AsyncConnection) -> int | None:
    """Until your own start, which others' head starts put off. None once there is no wait."""
    race = seat.room.race
    if race is None or race.results is not None or seat.board:
        return None
    own = next((racer for racer in race.racers if racer.id == seat.you), None)
    if own is None and seat.room.phase != "countdown":
        return None
    behind_s = max(racer.head_start_s for racer in race.racers) - own.head_start_s if own else 0
    return max(1, math.ceil((race.starts_at - seat.now()) / 1000) + behind_s)


def _countdown(race: Race, seconds: int, space: Space) -> RenderableType:
    digits = [int(digit) * 4 for digit in str(seconds)]
    number = [" ".join(row[at : at + 3] for at in digits) for row in _FIGURES]
    terms = rules.of_a_race(race.settings, is_solo=len(race.racers) == 1)
    lines = [
        Text(f"Starting in {seconds}", "bold"),
        Text(" "),
        plain(" · ".join(racer.name for racer in race.racers)),
        Text(" "),
        Text(GAMES[race.settings.game].how_to_play, look.QUIET),
        Text(" "),
        Text(" ".join(filter(None, terms.values()))),
    ]
    for line in lines:
        line.justify = "center"
    page = Group(Align.center(Text("\n".join(number), look.GOLD)), *lines)
    return Align.center(page, vertical="middle", width=60, height=space.height)


def standings(seat: AsyncConnection, race: Race, space: Space) -> RenderableType:
    settings, known = race.settings, seat.progress
    game = GAMES[settings.game]
    progress = {racer.id: known.get(racer.id) for racer in race.racers}
    racers = sorted(race.racers, key=lambda racer: _behind(progress[racer.id]))
    away = {player.id for player in seat.room.players if not player.connected}
    seated = {player.id for player in seat.room.players}
    is_narrow = space.width < _NARROW
    bar_width = space.width - 14 if is_narrow else space.width // 2 - 14
    most = (space.height - 2) // (2 if is_narrow else 1)
    rows: list[RenderableType] = []
    shown = look.rows_that_fit([racer.id for racer in racers], seat.you, most)
    for index in shown:
        racer = racers[index]
        name = look.racer_name(racer, seat.you, has_left=racer.id not in seated)
        counts = progress[racer.id]
        bar = _bar(counts, settings, bar_width, is_away=racer.id in away)
        figure = Text(game.figure(counts, settings.scoring) if counts else "", justify="right")
        row = look.grid(None, 9) if is_narrow else look.grid(None, bar_width, 9)
        row.add_row(*([] if is_narrow else [name]), bar, figure)
        rows += [name, row] if is_narrow else [row]
    return look.panel("Standings", Group(*rows), space.height, hidden=len(racers) - len(shown))


def _behind(counts: Progress | None) -> tuple[float, int]:
    """Orders racers as the results will."""
    return (-counts.score, (counts.reached_ms or 0) - counts.credit_ms) if counts else (math.inf, 0)


def _bar(counts: Progress | None, settings: Settings, width: int, *, is_away: bool) -> Text:
    if counts and counts.status != "playing":
        return plain(
            words.STATUSES[counts.status], look.GOLD if counts.status == "won" else look.BAD
        )
    if is_away:
        return plain("Away", look.BAD)
    share = GAMES[settings.game].share_done(counts, settings.options) if counts else 0
    done = round(width * share)
    return Text.assemble(("█" * done, look.GOOD), ("·" * (width - done), look.FRAME))
