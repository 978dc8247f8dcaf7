"""The pages of a race: the countdown, your board or a rival's, and what a spectator sees."""

import math
from collections.abc import Iterator
from functools import partial

from rich.align import Align
from rich.console import Group, RenderableType
from rich.text import Text

from tripeaks_client import AsyncConnection
from tripeaks_client.terminal import drawing, settings_in_words
from tripeaks_client.terminal.drawing import Space, plain
from tripeaks_client.terminal.games import GAMES
from tripeaks_client.terminal.screens import lobby, standings
from tripeaks_client.terminal.session.ui_state import UiState
from tripeaks_client.terminal.words import WHAT_A_GHOST_IS, counted
from tripeaks_protocol.rooms import Race

_CHAT_HEIGHT = 7
_MOST_NAMED = 5
_FIGURES = [
    "█▀█ ▀█  ▀▀█ ▀▀█ █ █ █▀▀ █▀▀ ▀▀█ █▀█ █▀█",
    "█ █  █  █▀▀  ▀█ ▀▀█ ▀▀█ █▀█   █ █▀█ ▀▀█",
    "▀▀▀ ▀▀▀ ▀▀▀ ▀▀▀   ▀ ▀▀▀ ▀▀▀   ▀ ▀▀▀ ▀▀▀",
]


def draw(ui: UiState, race: Race, space: Space) -> RenderableType:
    seat = ui.seat
    if board := ui.rivals.board:
        return ui.rivals.view.draw(board, partial(standings.draw, seat, race), space)
    if ui.rivals.chosen:
        # Any other board would pass for the one that is on its way.
        return standings.draw(seat, race, space)
    if board := ui.seat.predicted_board:
        return ui.view.draw(board, partial(standings.draw, seat, race), space)
    if seconds := seconds_to_go(seat):
        return _countdown(seat, race, seconds, space)
    above = standings.draw(seat, race, Space(space.width, space.height - _CHAT_HEIGHT))
    return Group(above, lobby.chat(ui, Space(space.width, _CHAT_HEIGHT)))


def seconds_to_go(seat: AsyncConnection) -> int | None:
    """The seconds until you start, others' head starts included. None once there is no wait."""
    race = seat.room.race
    if race is None or race.results is not None or seat.board:
        return None
    own = next((racer for racer in race.racers if racer.id == seat.you), None)
    if own is None and seat.room.phase != "countdown":
        return None
    behind_s = max(racer.head_start_s for racer in race.racers) - own.head_start_s if own else 0
    return max(1, math.ceil((race.starts_at - seat.now()) / 1000) + behind_s)


def _countdown(seat: AsyncConnection, race: Race, seconds: int, space: Space) -> RenderableType:
    digits = [int(digit) * 4 for digit in str(seconds)]
    number = [" ".join(row[at : at + 3] for at in digits) for row in _FIGURES]
    rules = settings_in_words.of_a_race(race.settings, is_solo=len(race.racers) == 1)
    lines = [
        Text(f"Starting in {seconds}", "bold"),
        Text(" "),
        *_line_up(race),
        *filter(None, [standings.your_part(seat, race)]),
        Text(" "),
        Text(GAMES[race.settings.game].how_to_play, drawing.QUIET),
        Text(" "),
        Text(" ".join(filter(None, rules.values()))),
    ]
    for line in lines:
        line.justify = "center"
    page = Group(Align.center(Text("\n".join(number), drawing.GOLD)), *lines)
    return Align.center(page, vertical="middle", width=60, height=space.height)


def _line_up(race: Race) -> Iterator[Text]:
    if len(race.racers) > _MOST_NAMED:
        yield Text(counted(len(race.racers), "racer"))
    else:
        for racer in race.racers:
            yield plain(racer.name + (" (ghost)" if racer.ghost else " (bot)" if racer.bot else ""))
    if any(racer.ghost for racer in race.racers):
        yield Text(WHAT_A_GHOST_IS, drawing.QUIET)
