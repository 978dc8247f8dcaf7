"""`tripeaks demo`: a few SDK players race on a real server."""

import asyncio
import math
import random
from contextlib import AsyncExitStack, nullcontext

import click
from rich import box
from rich.console import Console, Group
from rich.live import Live
from rich.progress_bar import ProgressBar
from rich.table import Table
from rich.text import Text

from tripeaks_client import AsyncClient, AsyncConnection, TripeaksError
from tripeaks_protocol.games import AnyBoard, AnyMove
from tripeaks_protocol.rooms import Result
from tripeaks_server.cli.temporary_server import temporary_server
from tripeaks_server.games.tri_peaks import STANDARD

NAMES = ["Ann", "Bo", "Chidi", "Dara", "Emil", "Farah", "Goro", "Hana"]
# Players this simple lose most deals. They win this one about three times in four.
FRIENDLY_SEED = "friday"


@click.command("demo")
@click.option("--url", help="Race on this running server, and start no temporary one.")
@click.option(
    "--players",
    type=click.IntRange(2, len(NAMES)),
    default=4,
    show_default=True,
    help="How many players race.",
)
@click.option("--seed", default=FRIENDLY_SEED, show_default=True, help="The seed of the deal.")
@click.option(
    "--pace",
    type=click.IntRange(1, 1000),
    default=6,
    show_default=True,
    help="About how many moves a player makes in a second.",
)
def command(url: str | None, players: int, seed: str, pace: int) -> None:
    """Watch a few bots race on a real server."""
    console = Console(markup=False, highlight=False, emoji=False)
    if url is None:
        console.print("Starting a temporary server.")
    with temporary_server() if url is None else nullcontext(url) as server:
        try:
            asyncio.run(_race(console, server, NAMES[:players], seed, pace))
        except TripeaksError as error:
            raise click.ClickException(str(error)) from None


async def _race(console: Console, url: str, names: list[str], seed: str, pace: int) -> None:
    async with AsyncExitStack() as stack:
        visitor, host, *guests = [
            await stack.enter_async_context(AsyncClient(url)) for _ in range(len(names) + 1)
        ]
        for client, name in zip([host, *guests], names, strict=True):
            await client.sign_up(name)
        room = await host.create_room(deal={"kind": "seed", "seed": seed}, countdown_s=2)
        seats = [await client.join(room.code) for client in (host, *guests)]
        console.print(f"{len(names)} players race one deal in room {room.code} at {host.url}\n")

        # The scoreboard shows just what any spectator is sent.
        spectator = await visitor.spectate(room.code)
        scoreboard = Scoreboard(spectator)
        with Live(scoreboard, console=console, refresh_per_second=12):
            await asyncio.gather(*(_play(seat, pace) for seat in seats))
            results = await spectator.wait_for_results()
        console.print("", scoreboard.podium(results))


async def _play(seat: AsyncConnection, pace: int) -> None:
    seconds_a_move = random.uniform(0.75, 1.25) / pace
    await seat.ready()
    board = await seat.wait_for_board()
    while board.legal:
        await asyncio.sleep(random.uniform(0.2, 1.8) * seconds_a_move)
        board = await seat.move(_choose(board))


def _choose(board: AnyBoard) -> AnyMove:
    """Any card that can be played, or else a draw."""
    moves: list[AnyMove] = list(board.legal)
    return random.choice([move for move in moves if move.kind == "play"] or moves)


_STATUS_STYLES = {"playing": "cyan", "won": "green"}
_PLACE_STYLES = {1: "bold yellow", 2: "bold", 3: "dark_orange3"}


class Scoreboard:
    """Draws what a connection knows at the moment."""

    def __init__(self, connection: AsyncConnection) -> None:
        self._connection = connection

    def __rich__(self) -> Group:
        bars = Table.grid(padding=(0, 2))
        progress = self._connection.progress
        for seat in self._connection.room.players:
            known = progress.get(seat.id)
            left = known.cards_left if known else STANDARD.size
            status = known.status if known else "playing"
            style = _STATUS_STYLES.get(status, "red")
            bar = ProgressBar(
                STANDARD.size, STANDARD.size - left, 42, complete_style=style, finished_style=style
            )
            outcome = Text("" if status == "playing" else _in_words(status), style)
            bars.add_row(Text(seat.name, "bold"), bar, f"{left:2} left", outcome)
        return Group(Text(self._headline(), "dim"), bars)

    def podium(self, results: list[Result]) -> Table:
        race = self._connection.room.race
        names = {racer.id: racer.name for racer in race.racers} if race else {}
        table = Table("Place", "Player", "Result", box=box.SIMPLE_HEAD, show_edge=False)
        table.add_column("Cards left", justify="right")
        table.add_column("Time", justify="right")
        for result in results:
            table.add_row(
                str(result.place),
                Text(names[result.player]),
                _in_words(result.status),
                str(result.cards_left),
                f"{(result.reached_ms or 0) / 1000:.2f} s",
                style=_PLACE_STYLES.get(result.place),
            )
        return table

    def _headline(self) -> str:
        room = self._connection.room
        if not self._connection.connected:
            return "Reconnecting"
        if room.race is None:
            return "Getting ready"
        seconds = (self._connection.now() - room.race.starts_at) / 1000
        if room.phase == "countdown":
            return f"Starting in {max(1, math.ceil(-seconds))}"
        return f"Racing: {max(0, seconds):.1f} s" if room.phase == "racing" else "Finished"


def _in_words(status: str) -> str:
    return status.replace("_", " ")
