"""`tripeaks bot`"""

import asyncio
import contextlib
import hashlib
import signal
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import click

from tripeaks_client import (
    AsyncConnection,
    Connected,
    Event,
    Reconnecting,
    Refused,
    Retrying,
    TripeaksError,
)
from tripeaks_client.address import is_event_link, room_code
from tripeaks_client.rounds import even_if_unseated
from tripeaks_client.terminal.errors import PlayError, while_in_a_room
from tripeaks_client.terminal.session.connect import PlayOptions, Session, enter
from tripeaks_client.terminal.session.saved_players import SavedPlayers
from tripeaks_client.terminal.words import STATUSES, counted, moment, ordinal, printable
from tripeaks_protocol.errors import ErrorCode
from tripeaks_protocol.text import MAX_NAME_LENGTH
from tripeaks_server.cli import play
from tripeaks_server.cli.options import POLICY_FILE, timeout_option
from tripeaks_server.cli.policies import jobs
from tripeaks_server.cli.policies.worker import Fault, Unloadable, Worker, prepare
from tripeaks_server.cli.signals import handling

_SHARED_WITH_PLAY = [
    each for each in play.command.params if each.name in ("url", "access_code", "config_dir")
]
_OVERTAKEN = (ErrorCode.WRONG_PHASE, ErrorCode.NOT_RACING)


@click.command("bot", params=_SHARED_WITH_PLAY)
@click.argument("file", type=POLICY_FILE)
@click.argument("link")
@click.option("--name", help="The bot's name. By default, the file's.")
@click.option("--races", type=click.IntRange(1), help="Stop after this many races in a room.")
@timeout_option
def command(
    *,
    file: Path,
    link: str,
    name: str | None,
    races: int | None,
    timeout_s: float,
    url: str,
    access_code: str | None,
    config_dir: Path,
) -> None:
    """Race FILE's choose(board) in the room or the event at LINK, as a declared bot.

    In a room it stays for every rematch, until Ctrl+C. If choose raises, hangs or moves
    illegally, the bot resigns that race. This runs the file's code, with all your rights.
    """
    try:
        if not is_event_link(link):
            room_code(link)
    except Refused:
        raise click.BadParameter("give a room's or an event's link", param_hint="LINK") from None
    options = PlayOptions(
        url=url,
        room=link,
        name=name or file.stem[:MAX_NAME_LENGTH],
        bot=True,
        access_code=access_code or play.ask_access_code,
    )
    # Each file keeps its own players, apart from yours and from other files of its name.
    folder = hashlib.sha256(bytes(file.resolve())).hexdigest()[:16]
    players = SavedPlayers(config_dir / "bots" / folder)
    prepare()
    try:
        with (
            handling(signal.default_int_handler),
            asyncio.Runner() as runner,
            # Closed before the runner, which waits for the thread that a move may be holding.
            contextlib.closing(Worker(file, timeout_s)) as worker,
        ):
            worker.load()
            runner.run(_run(worker, options, players, races))
    except Unloadable as error:
        raise click.ClickException(error.described(f"{file} can't be loaded: it")) from None
    except PlayError as error:
        raise click.ClickException(error.cause) from None


async def _run(
    worker: Worker, options: PlayOptions, players: SavedPlayers, races: int | None
) -> None:
    async with enter(options, players, lambda: "", _say) as session:
        _say(f"{session.player.name} has a seat at {session.link}")
        session.listener = session.client.on_event = _tell_of_the_connection
        try:
            if session.event:
                await _race_in_event(worker, session, session.event.id)
            else:
                await _race_in_room(worker, session.seat, races)
        except TripeaksError as error:
            raise while_in_a_room(error, session.link) from None


async def _race_in_room(worker: Worker, seat: AsyncConnection, races: int | None) -> None:
    def is_awaited() -> bool:
        is_ready = any(each.id == seat.you and each.ready for each in seat.room.players)
        return seat.room.phase in ("lobby", "results") and not is_ready

    raced = 0
    while raced != races:
        await seat.wait_until(lambda: is_awaited() or (seat.board and seat.board.legal))
        if is_awaited():
            with _even_if_overtaken():
                await seat.ready()
                _say("Ready for the next race.")
            continue
        race = await _race(worker, seat)
        await seat.wait_until(partial(_is_over, seat, race))
        results = (seat.room.race.results if seat.room.race else None) or []
        for result in results:
            if result.player == seat.you:
                _say(f"Came {ordinal(result.place)} of {len(results)}.")
        raced += 1


async def _race_in_event(worker: Worker, session: Session, event: str) -> None:
    client = session.client
    if heat := session.seat.room.heat:
        _say(f"Round {heat.round} starts {moment(heat.starts_at)}.")
    await session.seat.close()
    async for seat in client.event_races(event):
        with even_if_unseated():
            await _race(worker, seat)
        _say("Waiting for the round to end.")
    entry = (await client.get_event(event, limit=1)).entry
    if entry and (place := entry.standing.place):
        _say(f"Came {ordinal(place)}, with {counted(entry.standing.points, 'point')}.")
    _say(f"The event is over. Its standings are at {session.link}")


async def _race(worker: Worker, seat: AsyncConnection) -> str:
    """Plays the seat's board to its end, and gives the race's id."""
    board = first = await seat.wait_until(lambda: seat.board)
    _say("Racing.")
    while board.legal:
        [move] = await asyncio.to_thread(list, worker.map(jobs.choose, [board]))
        if isinstance(move, Fault):
            click.echo(move.described("Resigning, because the policy"), err=True)
            move = None
        # While the policy thought, the race may have ended, or a restart taken a move back.
        if seat.board == board:
            with _even_if_overtaken():
                await (seat.move(move) if move else seat.resign())
        if not seat.board or seat.board.race != first.race:
            break
        board = seat.board
    left = counted(board.cards_left, "card")
    _say(f"{STATUSES[board.status] or 'Stopped'} after {counted(board.n, 'move')}, {left} left.")
    return first.race


def _is_over(seat: AsyncConnection, race: str) -> bool:
    return not (now := seat.room.race) or now.id != race or now.results is not None


@contextlib.contextmanager
def _even_if_overtaken() -> Iterator[None]:
    """A command can cross the start or the end of a race. The state then says what to do next."""
    try:
        yield
    except Refused as refusal:
        if not (refusal.board or refusal.code in _OVERTAKEN):
            raise


def _tell_of_the_connection(event: Event) -> None:
    match event:
        case Reconnecting() | Retrying():
            _say(f"Trying again in {event.pause_s:.1f} s: {event.reason}")
        case Connected(resumed=True):
            _say("Connected again.")


def _say(news: str) -> None:
    click.echo(printable(news))
