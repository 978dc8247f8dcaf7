"""`tripeaks serve`"""

import asyncio
import contextlib
import math
import signal
import sys
from collections.abc import Sequence
from pathlib import Path

import click

from tripeaks_server.cli.options import HomePath
from tripeaks_server.cli.server import flags
from tripeaks_server.cli.server.banner import announce, announce_in_log, announcer
from tripeaks_server.cli.server.flags import option
from tripeaks_server.cli.server.latency import simulating_latency
from tripeaks_server.cli.server.listening import listen, local_url
from tripeaks_server.cli.server.sharing import sharing, tunnel_peers
from tripeaks_server.cli.server.tunnel import TunnelError, find_cloudflared
from tripeaks_server.cli.server.units import duration, size
from tripeaks_server.domain.room.pace import Pace
from tripeaks_server.embedded import EmbeddedRedis, EmbeddedRedisError, default_data_dir
from tripeaks_server.gateway import open_files, server
from tripeaks_server.gateway.config import Config, TunnelAddress
from tripeaks_server.gateway.logs import LogSettings, logger, passwords_in, start_logging
from tripeaks_server.gateway.metrics import Tally, serving_metrics
from tripeaks_server.gateway.network import network_url
from tripeaks_server.store.lifetimes import Lifetimes
from tripeaks_server.store.store import StoreError, open_store


@click.command("serve", cls=flags.ServeCommand)
@option("--host", default="127.0.0.1", help="Address to listen on; 0.0.0.0 lets your network in.")
@option("--share", is_flag=True, help="Get a public link for friends anywhere, with cloudflared.")
@option("--port", or_variable="PORT", default=8000, type=flags.PORT, help="0 picks a free one.")
@option("--workers", default=1, type=click.IntRange(min=1), help="Gateway processes.")
@option("--redis-url", help="A Redis or Redis Cluster to use instead of the embedded one.")
@option("--no-replica-wait", is_flag=True, help="Play on with no replica; a failover loses moves.")
@option("--data-dir", type=HomePath(), help="Where the embedded Redis keeps data.")
@option("--redis-memory", type=size, help="The embedded Redis's bound; a third of all memory.")
@option(
    "--public-url", callback=flags.read_public_url, help="Where players find it; may have a path."
)
@option("--access-code", callback=flags.read_access_code, help="Let in only those who know it.")
@option("--no-rate-limits", is_flag=True, help="Lift every rate limit and quota.")
@option("--trusted-proxies", callback=flags.read_networks, help="Whose X-Forwarded-For to believe.")
@option(
    "--load-test-key", callback=flags.read_secret, help="Lifts the per-address limits for locust."
)
@option(
    "--blocked-words",
    type=HomePath(dir_okay=False),
    callback=flags.read_blocked_words,
    help=f"Words to keep out of names and chat: a text file of up to {flags.MAX_WORDS_KB} KB.",
)
@option("--keep-rooms", default="24h", type=duration, help="Once empty, unless two have raced.")
@option("--keep-replays", default="30d", type=duration, help="And closed challenges.")
@option("--keep-players", default="400d", type=duration, help="And their records, once idle.")
@option("--lease", default="6s", type=duration, help="Until a silent gateway counts as dead.")
@option("--patience", default="10s", type=duration, help="For a whole request, or a `join`.")
@option("--keep-alive", default="75s", type=duration, help="Until an idle connection is closed.")
@option("--host-grace", default="30s", type=duration, help="Until a host gets a stand-in.")
@option("--absence-grace", default="15s", type=duration, help="A start waits for a dropout.")
@option("--quick-wait", default="4s", type=duration, help="A quick race waits for more people.")
@option("--bot-speed", default=1.0, type=flags.BOT_SPEEDS, help="At 2, bots play twice as fast.")
@option(
    "--simulate-latency",
    metavar="MS",
    callback=flags.read_latency,
    help=f"Add up to {flags.MAX_LATENCY_MS} ms to every round trip, to feel a far player's ping.",
)
@option("--metrics-port", type=flags.PORT, help="Serve Prometheus metrics on this port.")
@option("--metrics-host", default="127.0.0.1", help="Address to serve the metrics on.")
@option("--log-format", default="auto", type=flags.LOG_FORMATS, help="auto is text in a terminal.")
@option("--log-level", default="warning", type=flags.LOG_LEVELS, help="The least that is logged.")
@option(
    "--drain-delay",
    default=0,
    type=click.IntRange(min=0),
    help="Seconds to fail /readyz before stopping.",
)
def command(
    host: str,
    share: bool,
    port: int,
    workers: int,
    redis_url: str | None,
    no_replica_wait: bool,
    data_dir: Path | None,
    redis_memory: int | None,
    public_url: str | None,
    access_code: str | None,
    no_rate_limits: bool,
    trusted_proxies: tuple[str, ...],
    load_test_key: str | None,
    blocked_words: str,
    keep_rooms: int,
    keep_replays: int,
    keep_players: int,
    lease: int,
    patience: int,
    keep_alive: int,
    host_grace: int,
    absence_grace: int,
    quick_wait: int,
    bot_speed: float,
    simulate_latency: int,
    metrics_port: int | None,
    metrics_host: str,
    log_format: str,
    log_level: str,
    drain_delay: int,
) -> None:
    """Run the server."""
    if share and public_url:
        raise click.UsageError(
            "--share makes its own public address. "
            "Leave out either it or --public-url (TRIPEAKS_PUBLIC_URL)."
        )
    if simulate_latency >= patience:
        raise click.UsageError(
            f"With --simulate-latency {simulate_latency}, no `join` could arrive within "
            f"--patience {patience / 1000:g}s. Lower the one or raise the other."
        )
    _stop_as_on_ctrl_c()
    only_json = log_format == "json"
    logs = LogSettings(
        log_level,
        as_json=only_json or (log_format == "auto" and not (sys.stderr and sys.stderr.isatty())),
        secrets=frozenset(filter(None, [load_test_key, *passwords_in(redis_url or "")])),
    )
    start_logging(logs)
    open_files.raise_limit()
    try:
        with contextlib.ExitStack() as stack:
            cloudflared = find_cloudflared() if share else None
            listener = stack.enter_context(listen(host, port))
            tallies, metrics_url = server.new_tallies(workers), None
            if metrics_port is not None:
                metrics_url = _serve_metrics(stack, tallies, metrics_host, metrics_port)
            # The embedded Redis has no port, and so can have no replica.
            replica_wait = bool(redis_url) and not no_replica_wait
            if not redis_url:
                say = announcer.info if only_json else click.echo
                embedded = EmbeddedRedis(data_dir or default_data_dir(), say, redis_memory)
                redis_url = stack.enter_context(embedded).url
            config = Config(
                redis_url=redis_url,
                replica_wait=replica_wait,
                public_url=public_url,
                tunnel_address=TunnelAddress() if share else None,
                network_url=network_url(*listener.getsockname()[:2]),
                rate_limits=not no_rate_limits,
                trusted_proxies=trusted_proxies + (tunnel_peers(listener) if share else ()),
                load_test_key=load_test_key,
                access_code=access_code,
                blocked_words=blocked_words,
                lifetimes=Lifetimes(keep_rooms, keep_replays, keep_players, lease),
                logs=logs,
                has_metrics=metrics_url is not None,
                drain_delay_s=drain_delay,
                patience_s=patience / 1000,
                keep_alive_s=math.ceil(keep_alive / 1000),
                pace=Pace(host_grace, absence_grace, bot_speed, quick_wait),
            )
            asyncio.run(_check_redis(config))
            if only_json:
                announce_in_log(local_url(listener), metrics_url, simulate_latency)
            else:
                given = flags.as_given(click.get_current_context())
                announce(local_url(listener), metrics_url, simulate_latency, config, given)
            if cloudflared:
                # Last, so that a server that can't start is never made public.
                stack.enter_context(sharing(cloudflared, listener, config, only_json))
            if simulate_latency:
                slowed = simulating_latency(simulate_latency, config, listener)
                config, listener = stack.enter_context(slowed)
            server.run(config, listener, tallies)
    except (EmbeddedRedisError, StoreError, TunnelError) as error:
        raise click.ClickException(str(error)) from None


def _serve_metrics(
    stack: contextlib.ExitStack, tallies: Sequence[Tally], host: str, port: int
) -> str:
    try:
        return stack.enter_context(serving_metrics(tallies, host.strip().strip("[]"), port))
    except (OSError, ValueError) as error:
        why = f"can't serve metrics on --metrics-host {host!r}, --metrics-port {port}: {error}"
        raise click.ClickException(why) from None


def _stop_as_on_ctrl_c() -> None:
    """Makes SIGTERM and a closed terminal act as Ctrl-C, so the embedded Redis is stopped."""
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    if sys.platform != "win32" and signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:
        signal.signal(signal.SIGHUP, lambda *_: signal.raise_signal(signal.SIGTERM))


async def _check_redis(config: Config) -> None:
    async with open_store(
        config.redis_url, config.lifetimes, replica_wait=config.replica_wait
    ) as store:
        for risk in await store.risks():
            logger.warning("Redis can lose data", extra={"reason": risk})
