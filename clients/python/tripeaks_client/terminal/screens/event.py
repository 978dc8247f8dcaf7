"""An event's page between rounds: your last heat or the rules, and the standings."""

from rich.console import Group, RenderableType
from rich.text import Text

from tripeaks_client.terminal import drawing, settings_in_words, words
from tripeaks_client.terminal.drawing import Space, plain
from tripeaks_client.terminal.games import GAMES
from tripeaks_client.terminal.screens import lobby, names, tables
from tripeaks_client.terminal.session import event_rounds
from tripeaks_client.terminal.session.ui_state import UiState
from tripeaks_protocol.events import Event, EventStanding

_MOST_HEAT_ROWS = 5
_HOUR_MS = 3_600_000
_SCORING = "In each round you score 2 for everybody whom you beat, in any heat, and 1 for a tie."


def draw(ui: UiState, event: Event, space: Space) -> RenderableType:
    race = ui.seat.room.race
    top = tables.results(ui.seat, race, _MOST_HEAT_ROWS) if race else _rules(event)
    above = Group(top, *lobby.of_your_run(ui))
    height = space.height - len(drawing.lines_of(above, space.width))
    return Group(above, _standings(event, ui.seat.you, height))


def what_is_next(ui: UiState, event: Event) -> str:
    if coming := event_rounds.next_start(ui):
        number, wait_ms = coming
        if wait_ms >= _HOUR_MS:
            return f"Round {number} starts {words.moment(event.schedule[number - 1].starts_at)}."
        return f"Round {number} starts by itself in {words.clock(wait_ms + 999)}."
    if not event.over:
        return "Other heats are still racing."
    ending = "The rest of the event was cancelled." if event.cancelled else "The event is over."
    place = event.entry and event.entry.standing.place
    return f"{ending} You came {words.ordinal(place)}." if place else ending


def _rules(event: Event) -> RenderableType:
    game, rules = GAMES[event.settings.game], settings_in_words.of_a_race(event.settings)
    sentences = filter(None, [game.how_to_play, *rules.values(), _SCORING])
    return drawing.panel(game.title, Text(" ".join(sentences)))


def _standings(event: Event, you: str | None, height: int) -> RenderableType:
    """The leaders, and then those near you."""
    most = max(1, height - drawing.BORDERS)
    near = event.entry.near if event.entry else []
    rows = event.standings[:most]
    if any(row not in rows for row in near):
        leaders = [row for row in rows if row not in near][: max(0, most - len(near))]
        rows = tables.rows_that_fit([*leaders, *near], you, most)
    table = drawing.grid(5, 5, None, 16, 10)
    for row in rows:
        last = row.rounds[-1] if row.rounds else None
        table.add_row(
            Text(f"{row.place}." if row.place else "", justify="right"),
            _movement(row),
            names.Named(row.name, names.tags({"you": row.player == you, "bot": row.bot})),
            f"+{last.points} last round" if last else "",
            Text(words.counted(row.points, "pt") if row.place else "", justify="right"),
            style=drawing.LOUD if row.player == you else None,
        )
    scored = sum(each.scored for each in event.schedule)
    title = f"Standings after round {scored}" if scored else f"Coming: {event.total}"
    title = "Final standings" if event.over else title
    return drawing.panel(title, table, height, hidden=event.total - len(rows))


def _movement(row: EventStanding) -> Text:
    rise = row.previous_place - row.place if row.place and row.previous_place else 0
    if rise > 0:
        return plain(f"▲{rise}", drawing.GOOD)
    return plain(f"▼{-rise}" if rise else "", drawing.BAD)
