"""Real parts for every test: Redis servers, and gateways in processes of their own."""

import contextlib

import pytest

pytest.register_assert_rewrite("tests.support")

from tests.support.servers import Gateway, Redis  # noqa: E402
from tests.support.table import Table  # noqa: E402

pytest_plugins = ["tests.support.no_skips"]


@pytest.fixture(scope="session")
def redis(tmp_path_factory):
    with Redis(tmp_path_factory.mktemp("redis")) as redis:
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
