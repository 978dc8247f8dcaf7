"""The load test. Run `scripts/loadtest`, or `locust -f loadtest/locustfile.py` from the top."""

import logging

from locust import events
from locust.env import Environment

from loadtest.swarm import options, verdict
from loadtest.swarm.shapes import WAVE, ChosenShape
from loadtest.swarm.users import Visitor

__all__ = ["ChosenShape", "Visitor"]


def set_up(environment: Environment, **_: object) -> None:
    # It would log every request.
    logging.getLogger("httpx").setLevel(logging.WARNING)
    if environment.runner:
        environment.runner.register_message(WAVE, Visitor.on_wave)


for hook, listener in (
    (events.init_command_line_parser, options.add_to),
    (events.init, set_up),
    (events.test_start, Visitor.on_test_start),
    (events.quitting, verdict.set_exit_code),
):
    hook.add_listener(listener)  # type: ignore[no-untyped-call]
