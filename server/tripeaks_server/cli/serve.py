"""`tripeaks serve`"""

import asyncio
import contextlib
import math
import re
import signal
import sys
from collections.abc import Callable, Sequence
from ipaddress import ip_network
from pathlib import Path
from typing import Any, TypeVar
from urllib.parse import urlsplit

import click

from tripeaks_server.cli.banner import announce, announce_in_log, announcer
from tripeaks_server.cli.durations import Duration
from tripeaks_server.cli.listening import listen, local_url
from tripeaks_server.domain.pace import Pace
from tripeaks_server.embedded import EmbeddedRedis, EmbeddedRedisError, default_data_dir
from tripeaks_server.gateway import open_files, server
from tripeaks_server.gateway.config import Config
from tripeaks_server.gateway.logs.setup import LEVELS, LogSettings, passwords_in, start_logging
from tripeaks_server.gateway.metrics.exposition import serving_metrics
from tripeaks_server.gateway.metrics.tally import Tally
from tripeaks_server.gateway.network import network_url
from tripeaks_server.store.lifetimes import Lifetimes
from tripeaks_server.store.store import StoreError, open_store

F = TypeVar("F", bound=Callable[..., Any])

_PORT = click.IntRange(0, 65535)
_BOT_SPEEDS = click.FloatRange(0.1, 100)
_LOG_FORMATS = click.Choice(["auto", "text", "json"], case_sensitive=False)
_LOG_LEVELS = click.Choice(LEVELS, case_sensitive=False)


def _option(flag: str, **details: Any) -> Callable[[F], F]:
    variable = "TRIPEAKS_" + flag.removeprefix("--").replace("-", "_").upper()
    return click.option(flag, envvar=variable, show_envvar=True, show_default=True, **details)


def _public_url(context: click.Context, option: click.Parameter, value: str | None) -> str | None:
    if not value:
        return None
    with contextlib.suppress(ValueError):
        parts = urlsplit(value.strip())
        bare = not (parts.path.strip("/") or parts.query or parts.fragment or parts.username)
        if parts.scheme in ("http", "https") and parts.hostname and parts.port != 0 and bare:
            return f"{parts.scheme}://{parts.netloc}"
    raise click.BadParameter(f"expected an address like https://cards.example.org, got {value!r}")


def _networks(
    context: click.Context, option: click.Parameter, value: str | None
) -> tuple[str, ...]:
    try:
        parts = (value or "").replace(",", " ").split()
        return tuple(str(ip_network(part, strict=False)) for part in parts)
    except ValueError:
        why = f"expected addresses or networks like 127.0.0.1,10.0.0.0/8, got {value!r}"
        raise click.BadParameter(why) from None


def _secret(context: click.Context, option: click.Parameter, value: str | None) -> str | None:
    value = (value or "").strip()
    if value and not re.fullmatch(r"[!-~]{16,}", value):
        raise click.BadParameter("expected 16 or more ASCII characters, with no spaces")
    return value or None


@click.command("serve")
@_option("--host", default="127.0.0.1", help="Address to listen on; 0.0.0.0 lets your network in.")
@_option("--port", default=8000, type=_PORT, help="0 picks a free one.")
@_option("--workers", default=1, type=click.IntRange(min=1), help="Gateway processes.")
@_option("--redis-url", help="A Redis or Redis Cluster to use instead of the embedded one.")
@_option("--data-dir", type=click.Path(path_type=Path), help="Where the embedded Redis keeps data.")
@_option("--public-url", callback=_public_url, help="The address that invites point to.")
@_option("--no-rate-limits", is_flag=True, help="Lift every rate limit and quota.")
@_option("--trusted-proxies", callback=_networks, help="Whose X-Forwarded-For to believe.")
@_option("--load-test-key", callback=_secret, help="Lifts the per-address limits for locust.")
@_option("--keep-rooms", default="24h", type=Duration(), help="After the last player has gone.")
@_option("--keep-replays", default="30d", type=Duration(), help="And closed challenges.")
@_option("--keep-players", default="400d", type=Duration(), help="And their records, once idle.")
@_option("--lease", default="6s", type=Duration(), help="Until a silent gateway counts as dead.")
@_option("--patience", default="10s", type=Duration(), help="For a whole request, or a `join`.")
@_option("--keep-alive", default="75s", type=Duration(), help="Until an idle connection is closed.")
@_option("--host-grace", default="30s", type=Duration(), help="Until a host gets a stand-in.")
@_option("--absence-grace", default="15s", type=Duration(), help="A start waits for a dropout.")
@_option("--bot-speed", default=1.0, type=_BOT_SPEEDS, help="At 2, bots play twice as fast.")
@_option("--metrics-port", type=_PORT, help="Serve Prometheus metrics on this port.")
@_option("--metrics-host", default="127.0.0.1", help="Address to serve the metrics on.")
@_option("--log-format", default="auto", type=_LOG_FORMATS, help="auto is text in a terminal.")
@_option("--log-level", default="warning", type=_LOG_LEVELS, help="The least that is logged.")
@_option(
    "--drain-delay",
    default=0,
    type=click.IntRange(min=0),
    help="Seconds to fail /readyz before stopping.",
)
def command(
    host: str,
    port: int,
    workers: int,
    redis_url: str | None,
    data_dir: Path | None,
    public_url: str | None,
    no_rate_limits: bool,
    trusted_proxies: tuple[str, ...],
    load_test_key: str | None,
    keep_rooms: int,
    keep_replays: int,
    keep_players: int,
    lease: int,
    patience: int,
    keep_alive: int,
    host_grace: int,
    absence_grace: int,
    bot_speed: float,
    metrics_port: int | None,
    metrics_host: str,
    log_format: str,
    log_level: str,
    drain_delay: int,
) -> None:
    """Run the server."""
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
            listener = stack.enter_context(listen(host, port))
            tallies, metrics_url = server.new_tallies(workers), None
            if metrics_port is not None:
                metrics_url = _serve_metrics(stack, tallies, metrics_host, metrics_port)
            if not redis_url:
                say = announcer.info if only_json else click.echo
                embedded = EmbeddedRedis(data_dir or default_data_dir(), say=say)
                redis_url = stack.enter_context(embedded).url
            config = Config(
                redis_url=redis_url,
                public_url=public_url,
                network_url=network_url(*listener.getsockname()[:2]),
                rate_limits=not no_rate_limits,
                trusted_proxies=trusted_proxies,
                load_test_key=load_test_key,
                lifetimes=Lifetimes(keep_rooms, keep_replays, keep_players, lease),
                logs=logs,
                has_metrics=metrics_url is not None,
                drain_delay_s=drain_delay,
                patience_s=patience / 1000,
                keep_alive_s=math.ceil(keep_alive / 1000),
                pace=Pace(host_grace, absence_grace, bot_speed),
            )
            asyncio.run(_check_redis(config))
            if only_json:
                announce_in_log(local_url(listener), metrics_url)
            else:
                announce(local_url(listener), metrics_url, config)
            server.run(config, listener, tallies)
    except (EmbeddedRedisError, StoreError) as error:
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
    """SIGTERM and a closed terminal unwind too, so that the embedded Redis is always stopped."""
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    if sys.platform != "win32" and signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:
        signal.signal(signal.SIGHUP, lambda *_: signal.raise_signal(signal.SIGTERM))


async def _check_redis(config: Config) -> None:
    async with open_store(config.redis_url, config.lifetimes):
        pass
