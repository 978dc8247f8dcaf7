"""Soaks a temporary server that has the default limits and short lifetimes."""

import asyncio
import time
from random import Random

import click
import psutil
from redis import Redis

from loadtest.soak.verdict import MOST_GROWTH, growth, kinds_in, leftovers
from loadtest.soak.visits import visit
from tripeaks_server.cli.options import NumberRange
from tripeaks_server.cli.temporary_server import temporary_redis, temporary_server

_FLAGS = "--keep-rooms 20s --keep-replays 30s --keep-players 60s --trusted-proxies 127.0.0.1"
# An abandoned quick race may run to its time limit, and its records then last as players do.
_LONGEST_LIFETIME_S = 420
_SAMPLES = 90


async def _soak(url: str, redis: Redis, seconds: float, groups: int, seed: int) -> list[int]:
    """Gives the gateway's memory, at even steps."""
    [gateway] = (child for child in psutil.Process().children() if "serve" in child.cmdline())
    races, memory, until = 0, [], time.monotonic() + seconds

    async def keep_visiting(chance: Random) -> None:
        nonlocal races
        while time.monotonic() < until:
            begun = await visit(url, chance)
            races += begun

    async with asyncio.timeout(seconds + 120), asyncio.TaskGroup() as tasks:
        for group in range(groups):
            tasks.create_task(keep_visiting(Random(f"{seed} {group}")))
        for sample in range(1, _SAMPLES + 1):
            await asyncio.sleep(seconds / _SAMPLES)
            memory.append(gateway.memory_info().rss)
            if sample % 6 == 0:
                stored = redis.info("memory")["used_memory"]
                click.echo(
                    f"{sample * seconds / _SAMPLES / 60:4.1f} min: {races} races, "
                    f"gateway {memory[-1] / 1e6:.1f} MB, Redis {stored / 1e6:.1f} MB"
                )
    return memory


def _keys_left(redis: Redis) -> dict[str, int]:
    click.echo(f"waiting up to {_LONGEST_LIFETIME_S} s for keys to expire")
    until = time.monotonic() + _LONGEST_LIFETIME_S
    while leftovers(kinds := kinds_in(redis)) and time.monotonic() < until:
        time.sleep(5)
    click.echo(f"keys at the end: {dict(kinds)}")
    return leftovers(kinds)


@click.command()
@click.option("--minutes", default=15.0, type=NumberRange(0.1, 240), show_default=True)
@click.option("--groups", default=40, type=click.IntRange(1, 200), show_default=True)
@click.option("--seed", default=1, show_default=True)
def main(minutes: float, groups: int, seed: int) -> None:
    """Have groups of friends come and go, and then check that nothing is left of them."""
    with (
        temporary_redis() as redis_url,
        Redis.from_url(redis_url, protocol=2, decode_responses=True) as redis,
        temporary_server("--redis-url", redis_url, *_FLAGS.split()) as url,
    ):
        grown = growth(asyncio.run(_soak(url, redis, 60 * minutes, groups, seed)))
        click.echo(
            f"the gateway's memory changed by {grown:+.1%} from the middle third to the last"
        )
        if left := _keys_left(redis):
            raise click.ClickException(f"keys outlived their lifetimes: {left}")
    if grown > MOST_GROWTH:
        raise click.ClickException(f"memory grew by more than {MOST_GROWTH:.0%}")


main()
