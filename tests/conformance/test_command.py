"""`tripeaks check-client`, run as people run it."""

import os
import re
import signal
import subprocess
import sys

import psutil
import pytest

from tests.support.node import ROOT
from tests.support.servers import TRIPEAKS, tripeaks, wait_for
from tripeaks_server.cli.conformance.checks import CHECKS

EXAMPLES = ROOT / "clients/examples"


def marks(run):
    return re.findall(r"^(pass|FAIL) +(\S+)", run.stdout, re.MULTILINE)


def test_the_python_sdk_passes_every_check():
    bot = [sys.executable, "-W", "error", EXAMPLES / "sdk_bot.py"]
    run = tripeaks("check-client", "--timeout", 60, "--", *bot)
    assert marks(run) == [("pass", name) for name in CHECKS], run.stdout + run.stderr
    assert (run.returncode, run.stderr) == (0, "")
    assert run.stdout.endswith("10 of 10 passed.\n")


def test_only_the_named_checks_run_and_one_failure_fails_the_command():
    only = ["--only", "terminal-close", "--only", "Dropped-Socket"]
    bot = [sys.executable, ROOT / "tests/conformance/flawed_bot.py", "never-reconnects"]
    run = tripeaks("check-client", *only, *bot)
    assert marks(run) == [("FAIL", "dropped-socket"), ("pass", "terminal-close")]
    assert "| the socket closed" in run.stdout
    assert (run.returncode, run.stderr) == (1, "")


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_a_stopped_check_leaves_nothing_behind(stop, tmp_path):
    running, temporary = tmp_path / "running", tmp_path / "temporary"
    temporary.mkdir()
    with subprocess.Popen(
        [*TRIPEAKS, "check-client", "--", "sh", "-c", 'touch "$0"; exec sleep 60', running],
        stderr=subprocess.PIPE,
        text=True,
        env=os.environ | {"TMPDIR": str(temporary)},
    ) as process:
        try:
            wait_for(running.exists, "the client to start", timeout=60)
            started = psutil.Process(process.pid).children(recursive=True)
        finally:
            process.send_signal(stop)
        assert process.communicate(timeout=40)[1].strip() == "Aborted!"
    assert process.returncode == 1
    assert len(started) >= 3
    assert [child for child in started if child.is_running()] == []
    assert list(temporary.iterdir()) == []


def test_the_manual_lists_every_check():
    manual = (ROOT / "docs/build-a-client.md").read_text(encoding="utf-8")
    assert [name for name in CHECKS if f"| `{name}` |" not in manual] == []
