"""`tripeaks loadtest`: locust with our defaults, against a temporary server or a given one.

Importing locust would patch this whole process, so it runs in another.
"""

import argparse
import importlib.util
import os
import secrets
import shlex
import signal
import subprocess
import sys
from contextlib import suppress

import click

from tripeaks_server.cli.server.flags import variable_of
from tripeaks_server.cli.temporary_server import measured_temporary_server

_STOP_TIMEOUT_S = 30
# The defaults go to locust as environment variables, so that any flag overrides them.
_OUTPUT = {
    "LOCUST_HEADLESS": "true",
    "LOCUST_ONLY_SUMMARY": "true",
    "LOCUST_HTML": "loadtest-report.html",
}
_LOAD = {"LOCUST_USERS": "20", "LOCUST_SPAWN_RATE": "10", "LOCUST_RUN_TIME": "45s"}


@click.command("loadtest", add_help_option=False, context_settings={"ignore_unknown_options": True})
@click.argument("arguments", nargs=-1, type=click.UNPROCESSED)
def command(arguments: tuple[str, ...]) -> None:
    """Load a server with locust, and see what it holds."""
    if importlib.util.find_spec("locust") is None:
        raise click.ClickException(
            "the load test needs locust. Install Tri Peaks Challenge again with its [loadtest] "
            "extra, as in pip install '.[loadtest]', or add locust alone:\n"
            f"  {shlex.quote(sys.executable)} -m pip install locust"
        )
    given = _read(arguments)
    locust = [sys.executable, "-m", "tripeaks_loadtest", *arguments]
    # A capacity run finds its own size and length.
    defaults = {} if given.worker else _OUTPUT if given.shape == "capacity" else _OUTPUT | _LOAD
    env = defaults | dict(os.environ)
    if given.host or given.worker or given.only_asks:
        os.execve(sys.executable, locust, env)
    key = secrets.token_hex(16)
    try:
        with measured_temporary_server("--load-test-key", key) as (url, metrics_url):
            env |= {variable_of("--load-test-key"): key, "LOCUST_METRICS_URL": metrics_url}
            sys.exit(_run([*locust, "--host", url], env))
    except (KeyboardInterrupt, subprocess.TimeoutExpired):
        sys.exit("Stopped before locust had finished.")


def _read(arguments: tuple[str, ...]) -> argparse.Namespace:
    """The few of locust's arguments that decide how it is to be run."""
    parser = argparse.ArgumentParser("tripeaks loadtest", add_help=False, allow_abbrev=False)
    parser.add_argument("-H", "--host", default=os.environ.get("LOCUST_HOST"))
    parser.add_argument("--worker", action="store_true")
    parser.add_argument("--shape")
    questions = "-h", "--help", "-V", "--version", "-l", "--list"
    parser.add_argument(*questions, dest="only_asks", action="store_true")
    return parser.parse_known_args(arguments)[0]


def _run(command: list[str], env: dict[str, str]) -> int:
    # In its own session, locust gets only our interrupt. After a second it would print no report.
    locust = subprocess.Popen(command, env=env, stdin=subprocess.DEVNULL, start_new_session=True)
    try:
        return locust.wait()
    except KeyboardInterrupt:
        locust.send_signal(signal.SIGINT)
        return locust.wait(_STOP_TIMEOUT_S)
    finally:
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(locust.pid, signal.SIGKILL)
