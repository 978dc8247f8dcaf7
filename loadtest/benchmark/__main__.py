"""Runs the scenarios, and prints each figure's median and range, and its paired ratios."""

import contextlib
import signal
import time
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, replace
from functools import partial

import click
import uvloop

from loadtest.benchmark import servers
from loadtest.benchmark.bystander.scenario import bystander
from loadtest.benchmark.scenarios import capacity, latency, overload, rest_moves, storage, visits
from loadtest.benchmark.scenarios.event import LARGE_FIELDS, event
from loadtest.benchmark.servers import Server
from loadtest.benchmark.sources import Source, source_at
from loadtest.benchmark.tables import OURS, Figures, Samples, in_turn, record, table
from tripeaks_server.cli.options import NumberRange
from tripeaks_server.domain.event.event import MOST_ENTRANTS
from tripeaks_server.gateway import open_files

_Start = Callable[[], contextlib.AbstractAsyncContextManager[Server]]

_PEERS: dict[str, _Start] = {
    "Colyseus": servers.colyseus,
    "Colyseus with Redis": partial(servers.colyseus, is_durable=True),
}


@dataclass(frozen=True)
class _Scenario:
    """A scenario runs on all the servers `together`, or on each `alone`, freshly started."""

    alone: Callable[[Server, float], Awaitable[Figures]] | None = None
    together: Callable[[dict[str, Server], float], Awaitable[Samples]] | None = None
    rounds: int = 1
    has_peers: bool = False
    gateways: int = 1
    needs_new_routes: bool = False
    """The last release can't run it, so `--against` applies only if it is asked for by name."""


_SCENARIOS = {
    "saturation": _Scenario(together=capacity.saturation, has_peers=True),
    "rest_moves": _Scenario(together=rest_moves.rest_moves),
    "capacity": _Scenario(together=capacity.capacity),
    "bystander": _Scenario(bystander, needs_new_routes=True),
    "overload": _Scenario(overload.overload),
    "paced": _Scenario(latency.paced, rounds=3, has_peers=True),
    "many_rooms": _Scenario(latency.many_rooms, rounds=3),
    "audience": _Scenario(latency.audience, rounds=3),
    "event": _Scenario(event, gateways=2, needs_new_routes=True),
    "visits": _Scenario(visits.visits, rounds=3),
    "storage": _Scenario(storage.storage),
}


async def _run(
    scenario: _Scenario, starts: dict[str, _Start], rounds: int, seconds: float
) -> Samples:
    samples: Samples = {}
    if scenario.alone:
        for label in in_turn(list(starts), rounds):
            async with starts[label]() as server:
                record(samples, label, await scenario.alone(server, seconds))
    elif scenario.together:
        for _ in range(rounds):
            async with contextlib.AsyncExitStack() as stack:
                running = {
                    label: await stack.enter_async_context(starts[label]()) for label in starts
                }
                for figure, row in (await scenario.together(running, seconds)).items():
                    for label, values in row.items():
                        samples.setdefault(figure, {}).setdefault(label, []).extend(values)
    return samples


@click.command()
@click.argument("names", nargs=-1, type=click.Choice(list(_SCENARIOS)))
@click.option("--against", metavar="COMMIT", help="Run that commit's server beside ours.")
@click.option("--rounds", type=click.IntRange(1, 20), help="By default 1 or 3, by the scenario.")
@click.option("--seconds", default=6.0, type=NumberRange(1, 60), show_default=True)
@click.option("--only", default="", metavar="TEXT", help="In `bystander`, the cases named so.")
@click.option(
    "--entrants",
    multiple=True,
    default=LARGE_FIELDS,
    type=click.IntRange(101, MOST_ENTRANTS),
    help="In `event`, a field to compare with one of 100. May be repeated.",
)
@click.option("--peers/--no-peers", default=True, help="Run Colyseus too, with Redis and without.")
def main(
    *,
    names: tuple[str, ...],
    against: str | None,
    rounds: int | None,
    seconds: float,
    only: str,
    entrants: tuple[int, ...],
    peers: bool,
) -> None:
    """Run the named scenarios, or all of them. Nothing else should be running."""
    open_files.raise_limit()
    servers.pin_driver()
    # So that a run that is told to stop takes its servers with it.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with contextlib.ExitStack() as stack:
        sources = {OURS: Source()}
        if against:
            sources[against] = stack.enter_context(source_at(against))
        click.echo("The default limits are on, and each player has an address of their own.")
        click.echo("A cell is a median and its range. Ratios are of samples taken side by side.")
        for name in names or _SCENARIOS:
            scenario, began = _SCENARIOS[name], time.monotonic()
            if name == "bystander":
                scenario = replace(scenario, alone=partial(bystander, only=only))
            if name == "event":
                scenario = replace(scenario, alone=partial(event, large=entrants))
            starts: dict[str, _Start] = {
                label: partial(servers.tripeaks, source, scenario.gateways)
                for label, source in sources.items()
                if label == OURS or names or not scenario.needs_new_routes
            }
            if peers and scenario.has_peers:
                starts |= _PEERS
            samples = uvloop.run(_run(scenario, starts, rounds or scenario.rounds, seconds))
            click.echo(f"\n{table(name, samples)}")
            click.echo(f"{name} took {time.monotonic() - began:.0f} s", err=True)


main()
