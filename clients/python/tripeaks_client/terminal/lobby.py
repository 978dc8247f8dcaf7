"""The page between races: the invite or the last results, the rules, the seats and the chat."""

from rich.console import Console, Group, RenderableType
from rich.text import Text

from tripeaks_client import AsyncConnection
from tripeaks_client.terminal import look, rules, words
from tripeaks_client.terminal.desk import Desk
from tripeaks_client.terminal.games import GAMES
from tripeaks_client.terminal.look import Space, plain
from tripeaks_protocol.rooms import Race, Result, Seat

_BORDERS = 2
_SIDES = 4
_LEAST_FOR_SEATS = 6


def draw(desk: Desk, console: Console, space: Space) -> RenderableType:
    seat, race = desk.seat, desk.seat.room.race
    settings = seat.room.settings
    how = "" if race else f"{GAMES[settings.game].how_to_play} "
    title = f"{'Next: ' if race else ''}{GAMES[settings.game].title}"
    terms = look.panel(
        title, Text(how + " ".join(filter(None, rules.of_a_room(settings).values())))
    )

    def height_left(*above: RenderableType) -> int:
        options = console.options.update(width=space.width, height=None)
        return space.height - len(console.render_lines(Group(*above), options))

    if race and race.results:
        most = height_left(terms) - _LEAST_FOR_SEATS - _BORDERS
        top = _results(seat, race, race.results, most)
    else:
        top = _invite(desk)
    half = Space(space.width // 2, max(height_left(top, terms), _BORDERS + 1))
    below = look.grid(space.width - half.width, half.width, gap=0)
    below.add_row(_seats(seat, half.height), chat(seat, console, half))
    return Group(top, terms, below)


def chat(seat: AsyncConnection, console: Console, space: Space) -> RenderableType:
    most = space.height - _BORDERS
    said = (
        Text.assemble(plain(f"{line.name}: ", f"bold {look.GOOD}"), plain(line.text))
        for line in seat.chat[-most:]
    )
    lines = [line for text in said for line in text.wrap(console, space.width - _SIDES)]
    silence = "Nothing said yet." if seat.room.settings.chat else "The chat is off."
    return look.panel("Chat", Group(*lines[-most:] or [Text(silence, look.QUIET)]), space.height)


def _invite(desk: Desk) -> RenderableType:
    visit, code = desk.visit, desk.seat.room.code
    link = Text(visit.invite or visit.link, "bold", overflow="fold")
    link.stylize(look.on_click(key="i"))
    if visit.invite:
        hint = "They can open it in a browser, or give it to `tripeaks play`."
    else:
        hint = "Only this computer can reach it. For others: tripeaks serve --host 0.0.0.0"
    line = Text.assemble(link, (" or code ", look.QUIET), plain(f"{code[:3]} {code[3:]}", "bold"))
    return look.panel("Invite your friends", Group(line, Text(hint, look.QUIET)))


def _seats(connection: AsyncConnection, height: int) -> RenderableType:
    room, you = connection.room, connection.you
    table = look.grid(None, 12)
    for index in look.rows_that_fit([seat.id for seat in room.players], you, height - _BORDERS):
        seat = room.players[index]
        roles = {"you": seat.id == you, "host": seat.id == room.host, "bot": seat.bot}
        tags = ", ".join(role for role, applies in roles.items() if applies)
        table.add_row(look.named(seat.name, tags), _readiness(seat))
    title = f"Players: {len(room.players)} of {room.settings.max_players}"
    return look.panel(title + (", locked" if room.locked else ""), table, height)


def _readiness(seat: Seat) -> Text:
    if not seat.connected:
        return Text("  Away", look.BAD)
    if seat.sitting_out:
        return Text("  Watching", look.QUIET)
    return Text("✓ Ready", look.GOOD) if seat.ready else Text("· Not ready", look.QUIET)


def _results(seat: AsyncConnection, race: Race, results: list[Result], most: int) -> RenderableType:
    racers = {racer.id: racer for racer in race.racers}
    table = look.grid(3, None, 12, 10, 9)
    for index in look.rows_that_fit([result.player for result in results], seat.you, most):
        result = results[index]
        table.add_row(
            f"{result.place:2}.",
            look.racer_name(racers[result.player], seat.you),
            words.STATUSES[result.status],
            f"{GAMES[race.settings.game].figure(result, race.settings.scoring):>9}",
            f"{words.deciding_time(result, race.settings):>9}",
            style=f"bold {look.GOLD}" if result.place == 1 else None,
        )
    winners = [result for result in results if result.place == 1]
    if race.called_off:
        headline = "Called off"
    elif len(winners) > 1:
        headline = "It's a tie"
    elif len(results) == 1:
        headline = words.STATUSES[results[0].status]
    elif results[0].player == seat.you:
        headline = "You win!"
    else:
        headline = f"{racers[results[0].player].name} wins!"
    note = " (ended early: no records)" if race.cut_short else ""
    return look.panel(f"Results: {headline}{note}", table)
