"""Short fault runs, through the command."""

import contextlib
import os
import signal
import subprocess
import sys
import tempfile
from pathlib import Path

import psutil

from loadtest.faults.schedule import Kind
from tests.support.servers import wait_for

ROOT = Path(__file__).parents[2]
QUICK = "--rooms 4 --race-seconds 2 --longest-fault 0.5"
BARE = "--gateways 1 --quick-racers 0 --entrants 0"


def has_ended(process):
    """An orphan stays a zombie until the system's first process gets round to it."""
    try:
        return process.status() == psutil.STATUS_ZOMBIE or not process.is_running()
    except psutil.NoSuchProcess:
        return True


@contextlib.contextmanager
def fault_run(flags):
    """However it ends, it must leave no process and no file behind."""
    command = [sys.executable, "-m", "loadtest.faults", *f"{QUICK} {flags}".split()]
    # Not `tmp_path`, which is too long for a unix socket.
    with tempfile.TemporaryDirectory() as folder:
        with subprocess.Popen(
            command,
            cwd=ROOT,
            env=os.environ | {"TMPDIR": folder},
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        ) as run:
            try:
                first_volley = run.stdout.readline()
                assert first_volley.startswith("1/"), first_volley + run.stdout.read()
                servers = psutil.Process(run.pid).children(recursive=True)
                assert servers
                yield run
            finally:
                run.terminate()
        # A killed gateway's solver process ends by itself, a moment later.
        wait_for(lambda: all(map(has_ended, servers)), "the run's processes to end")
        assert list(Path(folder).iterdir()) == []


def outcome(run):
    output = run.stdout.read()
    assert "Traceback" not in output, output
    return run.wait(), output


def test_one_fault_of_every_kind_breaks_no_promise():
    with fault_run(f"--faults {len(Kind)} --entrants 9") as run:
        code, output = outcome(run)
    assert code == 0, output
    assert f"\n0 violations in {len(Kind)} faults." in output
    for kind in Kind:
        assert f"| faults: {kind} | 1 |" in output
    for what in (
        "acked moves",
        "heats among them",
        "changes of rating",
        "`/readyz` answers with Redis away",
    ):
        assert f"| {what} | " in output
        assert f"| {what} | 0 |" not in output


def test_gateways_that_ack_before_they_commit_are_caught():
    # Any one outage may fall between races, when there is no move to lose.
    with fault_run(f"{BARE} --faults 3 --only kill-redis --plant ack-before-commit") as run:
        code, output = outcome(run)
    assert code == 1, output
    assert "was acked, but is not in the replay" in output


def test_a_gateway_that_dies_unasked_ends_the_run_and_is_its_only_violation():
    with fault_run("--gateways 2 --quick-racers 0 --entrants 0 --only flush-scripts") as run:
        servers = psutil.Process(run.pid).children()
        next(each for each in servers if "loadtest.faults.launcher" in each.cmdline()).kill()
        code, output = outcome(run)
    assert code == 1, output
    assert "exited with code -9" in output
    assert "\n1 violations in " in output


def test_ctrl_c_stops_a_run_and_even_its_frozen_gateway():
    with fault_run(f"{BARE} --rooms 1 --only freeze-gateway --longest-fault 12") as run:
        servers = psutil.Process(run.pid).children()
        wait_for(lambda: psutil.STATUS_STOPPED in map(psutil.Process.status, servers), "a freeze")
        run.send_signal(signal.SIGINT)
        code, output = outcome(run)
    assert (code, output.split()[-1]) == (1, "Aborted!")
