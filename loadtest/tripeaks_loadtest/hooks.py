"""Where the load test joins locust's events."""

import logging

from locust import events
from locust.env import Environment
from locust.runners import WorkerRunner

from tripeaks_client.passwords import password_header, without_password
from tripeaks_loadtest import options
from tripeaks_loadtest.crowd import CROWD
from tripeaks_loadtest.effort import Effort
from tripeaks_loadtest.options import Shape
from tripeaks_loadtest.run import Run
from tripeaks_loadtest.shapes import WAVE, ChosenShape


def install() -> None:
    for hook, listener in (
        (events.init_command_line_parser, options.add_to),
        (events.init, _set_up),
        (events.test_start, _begin),
    ):
        hook.add_listener(listener)  # type: ignore[no-untyped-call]


def _set_up(environment: Environment, **_: object) -> None:
    # It would log every request.
    logging.getLogger("httpx").setLevel(logging.WARNING)
    _hide_password(environment)
    runner = environment.runner
    assert runner
    runner.register_message(WAVE, _on_wave)
    effort = Effort(environment)
    if isinstance(runner, WorkerRunner):
        return
    run = Run(environment, effort)
    # A locustfile's own shape takes the place of `--shape` and `--mix`.
    if environment.shape_class is None:
        environment.shape_class = ChosenShape(run)
        environment.shape_class.runner = runner


def _hide_password(environment: Environment) -> None:
    """Locust prints its host in reports. Workers are sent the options, and so the password."""
    chosen = options.of(environment)
    chosen.proxy_headers = password_header(environment.host or "")
    if chosen.proxy_headers:
        environment.host = chosen.host = without_password(environment.host or "")


def _begin(environment: Environment) -> None:
    CROWD.parties.clear()
    CROWD.event = None
    CROWD.starts_on_waves = options.of(environment).shape == Shape.EVERYONE_STARTS_AT_ONCE


def _on_wave(environment: Environment, **_: object) -> None:
    if options.of(environment).shape == Shape.RECONNECT_STORM:
        for cut in list(CROWD.socket_cutters):
            cut()
    with CROWD.wave:
        CROWD.wave.notify_all()
