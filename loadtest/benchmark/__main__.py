"""Runs the scenarios in interleaved rounds, and prints each figure's median and range."""

import resource
from collections import defaultdict
from collections.abc import Awaitable, Callable
from contextlib import AbstractAsyncContextManager
from functools import partial
from pathlib import Path
from statistics import median

import click
import uvloop

from loadtest.benchmark import scenarios, servers
from loadtest.benchmark.plot import draw

_Contenders = dict[str, Callable[[], AbstractAsyncContextManager[servers.Server]]]
_Scenario = Callable[[servers.Server, float], Awaitable[scenarios.Figures]]

_ALL: _Contenders = {"ours": servers.ours, "relay": servers.relay, "Colyseus": servers.colyseus}
_OURS: _Contenders = {"ours": servers.ours}
_SCENARIOS: dict[str, tuple[_Scenario, _Contenders]] = {
    "saturation": (scenarios.saturation, _ALL),
    "paced": (scenarios.paced, _ALL),
    "growth": (scenarios.growth, _OURS),
    "many_rooms": (scenarios.many_rooms, _OURS),
    "audience": (scenarios.audience, _OURS),
    "start_spread": (scenarios.start_spread, {"ours": partial(servers.ours, gateways=2)}),
    "storage": (scenarios.storage, _OURS),
}

Samples = dict[str, dict[str, list[float]]]
"""By figure, and then by server."""


async def _run(name: str, peers: bool, seconds: float, samples: Samples) -> None:
    scenario, contenders = _SCENARIOS[name]
    for label, start in contenders.items():
        if peers or label == "ours":
            click.echo(f"{name}: {label}", err=True)
            async with start() as server:
                for figure, value in (await scenario(server, seconds)).items():
                    samples[figure].setdefault(label, []).append(value)


def _cell(values: list[float]) -> str:
    digits = 0 if median(values) >= 20 else 1
    low, middle, high = (f"{v:,.{digits}f}" for v in (min(values), median(values), max(values)))
    return f"{middle} ({low}-{high})"


def _print(name: str, samples: Samples) -> None:
    labels = list(next(iter(samples.values())))
    click.echo(f"\n| {name} | {' | '.join(labels)} |\n|{'---|' * (len(labels) + 1)}")
    for figure, by_server in samples.items():
        click.echo(f"| {figure} | {' | '.join(_cell(by_server[label]) for label in labels)} |")


@click.command()
@click.argument("names", nargs=-1, type=click.Choice(list(_SCENARIOS)))
@click.option("--rounds", default=3, type=click.IntRange(1, 20), show_default=True)
@click.option("--seconds", default=6.0, type=click.FloatRange(1, 60), show_default=True)
@click.option("--peers/--no-peers", default=True, help="Run the relay and Colyseus too.")
@click.option("--plot", type=click.Path(dir_okay=False, path_type=Path), help="An SVG of `growth`.")
def main(
    names: tuple[str, ...], rounds: int, seconds: float, peers: bool, plot: Path | None
) -> None:
    """Run the named scenarios, or all of them. Nothing else should be running."""
    _, most_files = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (most_files, most_files))
    servers.pin_driver()
    results: dict[str, Samples] = {name: defaultdict(dict) for name in names or _SCENARIOS}
    for _ in range(rounds):
        for name, samples in results.items():
            uvloop.run(_run(name, peers, seconds, samples))
    for name, samples in results.items():
        _print(name, samples)
    if plot and "growth" in results:
        draw({n: results["growth"][f"{n}: ack p99, ms"]["ours"] for n in scenarios.STEPS}, plot)


main()
