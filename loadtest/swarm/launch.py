"""Runs locust with our defaults, against a private server unless it is given a host."""

import argparse
import os
import secrets
import signal
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import click

from loadtest.swarm import KEY_VARIABLE
from tripeaks_server.cli.private_server import private_server

_LOCUSTFILE = Path(__file__).parents[1] / "locustfile.py"
_STOP_TIMEOUT_S = 30
# The defaults go to locust as environment variables, so that any flag overrides them.
_DEFAULTS = {
    "LOCUST_HEADLESS": "true",
    "LOCUST_ONLY_SUMMARY": "true",
    "LOCUST_USERS": "20",
    "LOCUST_SPAWN_RATE": "10",
    "LOCUST_RUN_TIME": "45s",
    "LOCUST_HTML": "loadtest-report.html",
}


def main(arguments: list[str]) -> int:
    parser = argparse.ArgumentParser("scripts/loadtest", add_help=False, allow_abbrev=False)
    parser.add_argument("-H", "--host", default=os.environ.get("LOCUST_HOST"))
    parser.add_argument("--worker", action="store_true")
    parser.add_argument("-h", "--help", "-V", "--version", action="store_true")
    given, _ = parser.parse_known_args(arguments)

    command = [sys.executable, "-m", "locust", "-f", str(_LOCUSTFILE), *arguments]
    env = ({} if given.worker else _DEFAULTS) | dict(os.environ)
    if given.host or given.worker or given.help:
        os.execve(sys.executable, command, env)
    key = secrets.token_hex(16)
    with private_server("--load-test-key", key) as url:
        return _run([*command, "--host", url], env | {KEY_VARIABLE: key})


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


if __name__ == "__main__":
    try:
        sys.exit(main(sys.argv[1:]))
    except click.ClickException as error:
        sys.exit(error.message)
    except (KeyboardInterrupt, subprocess.TimeoutExpired):
        sys.exit("Stopped before locust had finished.")
