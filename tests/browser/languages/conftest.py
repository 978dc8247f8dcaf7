import pytest

from tests.support.quick import PATIENT
from tests.support.servers import Gateway, Redis


def pytest_addoption(parser):
    parser.addoption("--language", default="en", help="the language of screenshots.py")
    parser.addoption("--screenshots", default="screenshots", help="the folder that it writes to")


@pytest.fixture(scope="module")
def redis(tmp_path_factory):
    """Of their own, so that a quick race or a daily deal shows nobody from another test."""
    with Redis(tmp_path_factory.mktemp("redis")) as redis:
        yield redis


@pytest.fixture(scope="module")
def server(redis):
    with Gateway("--redis-url", redis.url, *PATIENT) as gateway:
        yield gateway
