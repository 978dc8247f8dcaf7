"""The page between races: the invite or the last results, the rules, the seats and the chat."""

from collections.abc import Iterator

from rich.console import Group, RenderableType
from rich.text import Text

from tripeaks_client.terminal import drawing, settings_in_words, words
from tripeaks_client.terminal.drawing import Space, plain
from tripeaks_client.terminal.games import GAMES
from tripeaks_client.terminal.screens import contests, tables
from tripeaks_client.terminal.session.ui_state import UiState

_LEAST_FOR_SEATS = 4
_A_CROWD = 6
_MOST_TOPICS = 3
_INDENT = "  "


def draw(ui: UiState, space: Space) -> RenderableType:
    seat, race = ui.seat, ui.seat.room.race
    middle = Group(*remarks(ui), *([] if _is_short_of_space(ui) else [next_rules(ui)]))

    free = space.height - len(drawing.lines_of(middle, space.width))
    if race and race.results:
        rows = free - _LEAST_FOR_SEATS - drawing.BORDERS
        # The seats get a share of what is to spare, since they say who is ready.
        most = max(1, len(race.team_results), min(rows, max(4, rows * 2 // 3)))
        contest = tables.beside_the_results(seat, race, most)
        top = tables.results(seat, race, most, is_narrow=contest is not None)
        if contest:
            beside = drawing.grid(None, space.width * 3 // 8, gap=0)
            beside.add_row(top, contest)
            top = beside
    else:
        top = invite(ui)
    height = max(free - len(drawing.lines_of(top, space.width)), drawing.BORDERS + 1)
    for_chat = Space(space.width * 9 // 20, height)
    below = drawing.grid(None, for_chat.width, gap=0)
    seats = tables.seats(seat, ui.session.player.muted, height - drawing.BORDERS, height)
    below.add_row(seats, chat(ui, for_chat))
    return Group(top, middle, below)


def _is_short_of_space(ui: UiState) -> bool:
    """In a crowd, the rules give way to the results, if you have just raced by the same ones."""
    room = ui.seat.room
    is_a_crowd = len(room.players) > _A_CROWD
    return bool(is_a_crowd and ui.seat.board and room.race and room.race.settings == room.settings)


def remarks(ui: UiState) -> Iterator[Text]:
    """The lines under the results: the contest, your run, the seed and the news."""
    room, deal = ui.seat.room, ui.last_race
    of_the_contest = list(contests.remarks(room, ui.seat.you))
    yield from (plain(f" {line}", drawing.LOUD) for line in of_the_contest)
    if room.race and (room.series or room.race.team_results):
        # Beside another table, the results have no space to show the lag credit.
        for result in room.race.results or []:
            if result.player == ui.seat.you and result.credit_ms:
                raw, credit = words.time_and_credit(result)
                counts = words.deciding_time(result, room.race.settings)
                yield plain(f" Your {raw}, less {credit} of lag credit, counts as {counts}.")
    if room.race and room.race.cut_short:
        yield plain(" The host ended the race early, so it sets no record.", drawing.QUIET)
    yield from of_your_run(ui)
    if deal and deal.fault:
        yield plain(f" {deal.fault}", drawing.QUIET)
    elif deal and deal.replay and not of_the_contest:
        seed = deal.replay.seed
        yield plain(f" Seed: {seed}" if seed else " That deal has no seed, but Z copies its deck.")
    if ui.news.lines:
        yield plain(f" News: {' '.join(ui.news.lines)}", drawing.QUIET)


def of_your_run(ui: UiState) -> Iterator[Text]:
    deal = ui.last_race
    if ui.lost_moves:
        yield plain(f" {words.lost_to_the_end(ui.lost_moves)}", drawing.BAD)
    if deal and deal.offers_recovery:
        offer = " Y makes a recovery code, so your player can't be lost."
        yield plain(offer, drawing.LOUD)
    if deal and deal.losing_move:
        yield plain(f" {deal.losing_move}", drawing.LOUD)
        if deal.board_before_loss:
            yield plain(" M shows that board.", drawing.QUIET)


def next_rules(ui: UiState) -> RenderableType:
    """The rules of the next race. Those that the host has changed are marked."""
    room, changed = ui.seat.room, ui.news.changed
    game = GAMES[room.settings.game]
    parts = [] if room.race and "the game" not in changed else [Text(game.how_to_play)]
    for topic, text in settings_in_words.of_a_room(room.settings).items():
        if text:
            parts.append(Text(f"»{text}", drawing.LOUD) if topic in changed else Text(text))
    title = f"{'Next: ' if room.race else ''}{game.title}"
    named, rest = changed[:_MOST_TOPICS], len(changed) - _MOST_TOPICS
    news = f"The host changed {', '.join(named)}" if changed else ""
    news += f" and {rest} more" if rest > 0 else ""
    return drawing.panel(title, Text(" ").join(parts), footer=news)


def chat(ui: UiState, space: Space) -> RenderableType:
    seat, most = ui.seat, space.height - drawing.BORDERS
    lines = []
    for line in ui.unmuted_chat[-most:]:
        said = Text.assemble(plain(f"{line.name}: ", f"bold {drawing.GOOD}"), plain(line.text))
        first, *rest = said.wrap(drawing.RULER, space.width - drawing.SIDES - len(_INDENT))
        # The indent keeps the end of a long line from passing for somebody else's.
        lines += [first, *(Text(_INDENT) + each for each in rest)]
    is_on = seat.room.settings.chat
    nothing = "Only muted players have spoken." if seat.chat else "Nothing said yet."
    silence = Text(nothing if is_on else "The chat is off.", drawing.QUIET)
    title = "Emotes" if seat.room.quick else "Chat" if is_on else "Chat: off"
    return drawing.panel(title, Group(*lines[-most:] or [silence]), space.height)


def invite(ui: UiState) -> RenderableType:
    session, code = ui.session, ui.seat.room.code
    link = Text(session.invite or session.link, "bold", overflow="fold")
    link.stylize(drawing.on_click(key="i"))
    if session.invite:
        hint = "They can open it in a browser, or give it to `tripeaks play`."
    else:
        hint = (
            "For this computer only. To invite friends anywhere, run `tripeaks serve --share`; "
            "for those on your network, `tripeaks serve --host 0.0.0.0`."
        )
    line = Text.assemble(
        link, (" or code ", drawing.QUIET), plain(f"{code[:3]} {code[3:]}", "bold")
    )
    return drawing.panel("Invite your friends", Group(line, Text(hint, drawing.QUIET)))
