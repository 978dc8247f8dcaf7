"""Real parts for every test: Redis servers, and gateways in processes of their own."""

import contextlib
import gc
import os
import signal
import time
from pathlib import Path
from types import SimpleNamespace

import pytest

pytest.register_assert_rewrite("tests.support")

from tests.support.cluster import Cluster  # noqa: E402
from tests.support.ordering import long_tests_first  # noqa: E402
from tests.support.servers import Gateway, Redis, wait_for  # noqa: E402
from tests.support.table import Table  # noqa: E402

pytest_plugins = ["tests.support.no_skips"]

# A shell starts a background job with Ctrl-C ignored, and `nohup` one with hang-ups ignored. The
# processes that tests send these to would inherit that, though not a handler.
signal.signal(signal.SIGINT, signal.default_int_handler)
signal.signal(signal.SIGHUP, lambda *_: signal.raise_signal(signal.SIGINT))
# Otherwise each process that imports numpy starts threads that spin, waiting for work.
os.environ["OPENBLAS_NUM_THREADS"] = "1"
_STARTUP = str(Path(__file__).parent / "support/startup")
os.environ["PYTHONPATH"] = os.pathsep.join(filter(None, [_STARTUP, os.getenv("PYTHONPATH")]))


@pytest.fixture(autouse=True)
def _all_on_one_day():
    """Daily deals and streaks turn over at 00:00 UTC, so no test begins just before that."""
    wait_for(lambda: time.time() % 86_400 < 86_400 - 45, "midnight", timeout=60)


@pytest.fixture(scope="session")
def redis(tmp_path_factory):
    """The shared Redis: a cluster of three masters if TRIPEAKS_TEST_CLUSTER is set."""
    folder = tmp_path_factory.mktemp("redis")
    if os.environ.get("TRIPEAKS_TEST_CLUSTER"):
        with Cluster(folder) as cluster:
            yield SimpleNamespace(url=cluster.url, client=cluster.new_client())
    else:
        with Redis(folder) as redis:
            yield redis


@pytest.fixture(scope="session")
def server(redis):
    """A shared gateway. A test that kills or restarts one makes its own with `launch`."""
    with Gateway("--redis-url", redis.url, "--no-rate-limits") as gateway:
        yield gateway


@pytest.fixture(scope="session")
def second_server(redis):
    """Another process on the same Redis."""
    with Gateway("--redis-url", redis.url, "--no-rate-limits") as gateway:
        yield gateway


@pytest.fixture
def launch():
    """Starts `tripeaks serve` with the given flags, and stops it after the test."""
    with contextlib.ExitStack() as stack:
        yield lambda *flags, **options: stack.enter_context(Gateway(*flags, **options))


@pytest.fixture
def own_redis(tmp_path):
    """A Redis that the test may stop, fill or inspect."""
    with Redis(tmp_path / "redis") as redis:
        yield redis


@pytest.fixture
async def table(server, second_server):
    async with Table(server, second_server) as table:
        yield table


def pytest_collection_modifyitems(items):
    if workers := os.environ.get("PYTEST_XDIST_WORKER_COUNT"):
        items[:] = long_tests_first(items, int(workers))


@pytest.hookimpl(wrapper=True)
def pytest_collection():
    """What importing the tests makes lives for good, so the garbage collector need never see it."""
    gc.disable()
    try:
        return (yield)
    finally:
        gc.freeze()
        gc.enable()
