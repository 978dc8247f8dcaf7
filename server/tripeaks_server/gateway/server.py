"""Running the application on uvicorn, in this process or in several workers."""

import contextlib
import logging
import socket
from collections.abc import Sequence
from functools import partial
from ipaddress import ip_network

import uvicorn

from tripeaks_server.gateway.app import ROUTES, create_app
from tripeaks_server.gateway.config import Config
from tripeaks_server.gateway.http import HttpConnection
from tripeaks_server.gateway.logs import start_logging
from tripeaks_server.gateway.metrics import Tally
from tripeaks_server.gateway.sockets.wire import Wire
from tripeaks_server.gateway.workers import supervise

logger = logging.getLogger("tripeaks")

DRAIN_TIMEOUT_S = 5
# libuv accepts one connection on a socket in each turn of the event loop. A busy gateway's turns
# are long, so with one socket, newcomers and racers who have dropped would queue without end.
_ACCEPTS_A_TURN = 16
_TIME_TO_EXIT_S = 15


def new_tallies(workers: int) -> list[Tally]:
    paths = [route.path for route in ROUTES]
    return [Tally(paths, shared=workers > 1, is_first=number == 0) for number in range(workers)]


def run(config: Config, listener: socket.socket, tallies: Sequence[Tally]) -> None:
    """Serves, with a worker for each tally, until a signal asks it to stop."""
    if len(tallies) == 1:
        _serve(_settings(config, tallies[0], workers=1), listener)
        return
    jobs = [partial(_serve_as_worker, config, tally, len(tallies)) for tally in tallies]
    supervise(
        jobs,
        listener,
        on_death=lambda number: tallies[number].clear_readings(),
        stop_within_s=config.drain_delay_s + DRAIN_TIMEOUT_S + _TIME_TO_EXIT_S,
    )


def _serve_as_worker(config: Config, tally: Tally, workers: int, listener: socket.socket) -> None:
    start_logging(config.logs)
    _serve(_settings(config, tally, workers), listener)


def _serve(settings: uvicorn.Config, listener: socket.socket) -> None:
    # Copying a blocking socket would make it block in the other workers too, which share it.
    listener.setblocking(False)
    copies = [listener.dup() for _ in range(_ACCEPTS_A_TURN - 1)]
    # Once it has drained, uvicorn raises the signal that stopped it again.
    with contextlib.suppress(KeyboardInterrupt):
        DrainingServer(settings).run(sockets=[listener, *copies])


def _settings(config: Config, tally: Tally, workers: int) -> uvicorn.Config:
    return uvicorn.Config(
        create_app(config, tally),
        workers=workers,
        http=HttpConnection,
        lifespan="on",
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
    """Adds each IPv4 network's IPv6 form, which is how its peers appear on `--host ::`."""
    old = [network for network in map(ip_network, networks) if network.version == 4]
    return [*networks, *(f"::ffff:{each.network_address}/{96 + each.prefixlen}" for each in old)]


class DrainingServer(uvicorn.Server):
    """uvicorn closes the port and lets requests finish; each WebSocket closes itself."""

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        logger.info("draining", extra={"connections": len(self.server_state.connections)})
        self.lifespan.state["draining"].set()
        await super().shutdown(sockets)
        logger.info("stopped")
