"""`tripeaks demo`, run as people run it."""

import os
import re
import signal
import socket
import subprocess

import psutil
import pytest

from tests.support.servers import TRIPEAKS, tripeaks


def demo(*flags):
    return tripeaks("demo", "--pace", "200", *flags)


def podium(output):
    rows = re.findall(r"^ *(\d) +(\w+) +(won|stuck) +(\d+) +[\d.]+ s *$", output, re.MULTILINE)
    return [(int(place), name, status, int(left)) for place, name, status, left in rows]


def test_the_demo_races_on_a_temporary_server_whatever_the_users_settings(monkeypatch):
    monkeypatch.setenv("TRIPEAKS_PORT", "not a port")
    monkeypatch.setenv("TRIPEAKS_REDIS_URL", "not a URL")
    run = demo()
    assert (run.returncode, run.stderr) == (0, "")
    places, names, _, _ = zip(*podium(run.stdout), strict=True)
    assert sorted(names) == ["Ann", "Bo", "Chidi", "Dara"]
    assert (places[0], places) == (1, tuple(sorted(places)))
    assert "\x1b" not in run.stdout


def test_the_demo_races_on_a_running_server(server):
    run = demo("--url", server.url, "--players", "2", "--seed", "peaks")
    assert server.url in run.stdout
    assert [row[2:] for row in podium(run.stdout)] == [("won", 0), ("won", 0)]


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_a_stopped_demo_leaves_nothing_behind(stop, tmp_path):
    with subprocess.Popen(
        [*TRIPEAKS, "demo", "--pace", "1"],
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        env=os.environ | {"TMPDIR": str(tmp_path)},
    ) as process:
        next(line for line in process.stdout if "in room" in line)
        started = psutil.Process(process.pid).children(recursive=True)
        assert started
        assert list(tmp_path.iterdir())
        process.send_signal(stop)
        try:
            assert "Traceback" not in process.communicate(timeout=40)[0]
        finally:
            process.kill()
    assert process.returncode == 1
    assert [child for child in started if child.is_running()] == []
    assert list(tmp_path.iterdir()) == []


def test_a_server_that_is_not_there_is_named():
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{reserved.getsockname()[1]}"
        run = demo("--url", address)
    assert run.returncode == 1
    assert run.stderr.startswith(f"Error: can't reach http://{address}")


def test_a_bad_seed_is_named(server):
    run = demo("--url", server.url, "--seed", " ")
    assert run.returncode == 1
    assert "a seed has 1 to 128 characters" in run.stderr
