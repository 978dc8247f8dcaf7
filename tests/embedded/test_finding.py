import socket
import subprocess
import sys
import threading
import time
from contextlib import suppress

import platformdirs
import pytest

from tripeaks_server.embedded import EmbeddedRedis, EmbeddedRedisError, find_redis

FIND = "from tripeaks_server.embedded import find_redis; print(find_redis(print))"


@pytest.fixture
def new_machine(tmp_path, monkeypatch):
    """Nothing on PATH, and an empty cache."""
    monkeypatch.setenv("PATH", str(tmp_path / "nothing"))
    monkeypatch.setenv("HOME", str(tmp_path / "home folder"))
    monkeypatch.delenv("XDG_CACHE_HOME", raising=False)
    return tmp_path / "home folder"


@pytest.fixture
def offline(monkeypatch):
    """Sends downloads to a proxy that hangs up."""

    def hang_up():
        while not done.is_set():
            with suppress(TimeoutError):
                proxy.accept()[0].close()

    done = threading.Event()
    with socket.create_server(("127.0.0.1", 0)) as proxy:
        proxy.settimeout(0.05)
        for name in ("https_proxy", "HTTPS_PROXY"):
            monkeypatch.setenv(name, f"http://127.0.0.1:{proxy.getsockname()[1]}")
        for name in ("no_proxy", "NO_PROXY"):
            monkeypatch.delenv(name, raising=False)
        thread = threading.Thread(target=hang_up)
        thread.start()
        yield
        done.set()
        thread.join()


def start_finding():
    return subprocess.Popen(
        [sys.executable, "-u", "-c", FIND],
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    )


@pytest.mark.parametrize(
    "answer", ["Redis server v=7.0.15 sha=0", "Server v=7.2.5 sha=0", "Valkey server v=10.0.0"]
)
def test_the_first_server_on_path_is_used_in_silence(new_machine, put_on_path, answer):
    put_on_path("valkey-server", "echo Valkey server v=9.1.0")
    first = put_on_path("redis-server", f"echo {answer}")
    assert find_redis(pytest.fail) == first


def test_old_and_broken_servers_are_passed_over_with_the_reason(new_machine, put_on_path):
    good = put_on_path("redis-server", "echo Redis server v=7.0.0")
    old = put_on_path("redis-server", "echo Redis server v=6.2.14")
    broken = put_on_path("valkey-server", "exit 127")
    said = []
    assert find_redis(said.append) == good
    assert said == [
        f"Not using {broken}: it does not answer --version on this machine.",
        f"Not using {old}: it is Redis 6.2.14, and 7.0 or newer is needed.",
    ]


def test_valkey_is_installed_once_by_two_at_a_time_after_an_interrupted_try(new_machine):
    def half_done():
        return platformdirs.user_cache_path("tripeaks").glob("valkey-server-*/*")

    with start_finding() as interrupted:
        assert "Installing Valkey 9.1.0 from conda-forge" in interrupted.stdout.readline()
        while interrupted.poll() is None and not any(half_done()):
            time.sleep(0.005)
        interrupted.kill()

    with start_finding() as one, start_finding() as other:
        said = one.stdout.read() + other.stdout.read()
    if "error sending request" in said:
        pytest.skip("conda-forge cannot be reached")
    assert (one.returncode, other.returncode) == (0, 0), said
    assert said.count("Installing Valkey") <= 1

    binary = find_redis(pytest.fail)
    assert binary.is_relative_to(new_machine)
    assert said.count(f"{binary}\n") == 2
    with EmbeddedRedis(new_machine / "data", say=pytest.fail):
        assert "9.1.0" in (new_machine / "data/redis/written-by.json").read_text()


async def test_a_failed_download_says_what_to_install(new_machine, offline, put_on_path):
    put_on_path("dnf", "")
    with pytest.raises(EmbeddedRedisError, match="Could not install Valkey") as failure:
        find_redis(print)
    command = "brew install valkey" if sys.platform == "darwin" else "sudo dnf install valkey"
    assert command in str(failure.value)
    assert "error sending request" in str(failure.value)
    assert "--redis-url" in str(failure.value)


def test_a_cache_that_cannot_be_written_is_explained(new_machine):
    new_machine.touch()
    with pytest.raises(EmbeddedRedisError, match=r"(?s)Not a directory.*--redis-url"):
        find_redis(print)


def test_windows_can_import_it_and_is_told_what_to_do():
    program = """
import asyncio, sys, platformdirs, psutil, redis
sys.platform, sys.modules["fcntl"] = "win32", None
from tripeaks_server.embedded import EmbeddedRedis
EmbeddedRedis("data").__enter__()
"""
    result = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    last_line = result.stderr.splitlines()[-1]
    assert "WSL" in last_line
    assert "--redis-url" in last_line
