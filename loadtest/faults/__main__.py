"""`python -m loadtest.faults`"""

import asyncio
import gc
import signal
import sys
from functools import partial

import click
import uvloop

from loadtest.faults.bugs import BUGS
from loadtest.faults.checks import violations
from loadtest.faults.evidence import Evidence
from loadtest.faults.processes import Stalled
from loadtest.faults.report import report
from loadtest.faults.run import Plan, run
from loadtest.faults.schedule import GATEWAYS, Kind, volleys
from tripeaks_client import TripeaksError
from tripeaks_server.cli.options import NumberRange
from tripeaks_server.embedded import EmbeddedRedisError
from tripeaks_server.gateway import open_files

_option = partial(click.option, show_default=True)


@click.command()
@_option("--seed", default=1, help="Decides the faults and the racers' choices.")
# A run of more faults would outlast the 500 races that a player's history keeps.
@_option("--faults", default=200, type=click.IntRange(0, 500))
@_option("--gateways", default=GATEWAYS, type=click.IntRange(1, 8))
@_option("--rooms", default=100, type=click.IntRange(1, 500))
@_option("--quick-racers", type=click.IntRange(0, 500), help="By default, one for two rooms.")
@_option("--entrants", default=20, type=click.IntRange(0, 100), help="In one event after another.")
@_option("--race-seconds", default=20, type=click.IntRange(2, 30), help="A race's time limit.")
@_option("--longest-fault", default=12.0, type=NumberRange(0.1), help="In seconds.")
@_option("--only", multiple=True, type=click.Choice([*map(str, Kind)]), help="May be repeated.")
@_option("--plant", type=click.Choice([*BUGS]), help="A bug for the checker to catch.")
def main(
    *,
    seed: int,
    faults: int,
    gateways: int,
    rooms: int,
    quick_racers: int | None,
    entrants: int,
    race_seconds: int,
    longest_fault: float,
    only: tuple[str, ...],
    plant: str | None,
) -> None:
    """Race on temporary servers while they fail. Exits with 1 if a promise was broken."""
    open_files.raise_limit()
    # A full collection of the growing histories would stall the relays, as a fault of its own.
    gc.set_threshold(20_000, 10, 1_000)

    schedule = volleys(seed, faults, set(map(Kind, only or Kind)), longest_fault, gateways)
    strangers = rooms // 2 if quick_racers is None else quick_racers
    plan = Plan(seed, schedule, gateways, rooms, strangers, entrants, race_seconds, plant)
    try:
        evidence = uvloop.run(_run_until_stopped(plan))
    except asyncio.CancelledError:
        raise click.Abort from None
    except (EmbeddedRedisError, Stalled, TripeaksError) as error:
        raise click.ClickException(str(error)) from None
    found = violations(evidence)
    click.echo("\n".join(report(evidence, found)))
    sys.exit(1 if any(found.values()) else 0)


async def _run_until_stopped(plan: Plan) -> Evidence:
    running = asyncio.create_task(run(plan, partial(click.echo, err=True)))

    def stop() -> None:
        # A second Ctrl-C must not cut the cleaning up short.
        if not running.cancelling():
            running.cancel()

    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        asyncio.get_running_loop().add_signal_handler(number, stop)
    return await running


main()
