"""Running the application on uvicorn, in this process or in several workers."""

import contextlib
import multiprocessing
import os
import signal
import socket
import threading
from collections.abc import Sequence
from functools import partial
from ipaddress import ip_network

import uvicorn
from starlette.applications import Starlette

from tripeaks_server.gateway.app import ROUTES, create_app
from tripeaks_server.gateway.config import Config
from tripeaks_server.gateway.draining import DRAIN_TIMEOUT_S, DrainingServer
from tripeaks_server.gateway.http import BoundedHttp
from tripeaks_server.gateway.logs.setup import start_logging
from tripeaks_server.gateway.metrics.tally import Tally
from tripeaks_server.gateway.sockets.wire import Wire
from tripeaks_server.gateway.workers import Workers


def new_tallies(workers: int) -> list[Tally]:
    paths = [route.path for route in ROUTES]
    return [Tally(paths, shared=workers > 1) for _ in range(workers)]


def run(config: Config, listener: socket.socket, tallies: Sequence[Tally]) -> None:
    """Serves, with a worker for each tally, until a signal asks it to stop."""
    settings = [_settings(config, tally, len(tallies)) for tally in tallies]
    if len(settings) > 1:
        Workers(settings, listener, lambda dead: tallies[dead].clear_readings()).run()
        return
    # uvicorn raises the signal again once it has drained.
    with contextlib.suppress(KeyboardInterrupt):
        DrainingServer(settings[0]).run(sockets=[listener])


def _settings(config: Config, tally: Tally, workers: int) -> uvicorn.Config:
    return uvicorn.Config(
        partial(_app_for_this_process, config, tally),
        factory=True,
        workers=workers,
        lifespan="on",
        http=BoundedHttp,
        ws=Wire,
        timeout_keep_alive=config.keep_alive_s,
        timeout_lame_duck=config.drain_delay_s,
        timeout_graceful_shutdown=DRAIN_TIMEOUT_S,
        forwarded_allow_ips=_in_both_families(config.trusted_proxies),
        server_header=False,
        access_log=False,
        log_config=None,
    )


def _in_both_families(networks: Sequence[str]) -> list[str]:
    """On `--host ::`, an IPv4 peer has an IPv6 address."""
    old = [network for network in map(ip_network, networks) if network.version == 4]
    return [*networks, *(f"::ffff:{each.network_address}/{96 + each.prefixlen}" for each in old)]


def _app_for_this_process(config: Config, tally: Tally) -> Starlette:
    if parent := multiprocessing.parent_process():
        start_logging(config.logs)
        threading.Thread(target=_stop_after, args=[parent], daemon=True).start()
    return create_app(config, tally)


def _stop_after(parent: multiprocessing.process.BaseProcess) -> None:
    # A worker that outlived a killed parent would hold the port against the next start.
    parent.join()
    os.kill(os.getpid(), signal.SIGTERM)
