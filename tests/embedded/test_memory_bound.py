"""The embedded Redis has a bound, which never keeps its data from loading."""

import click
import psutil
import pytest
from redis import Redis

from tripeaks_server.cli.server import units
from tripeaks_server.embedded import EmbeddedRedis, visit
from tripeaks_server.embedded.memory import default_bound

MB = 10**6


def bound_at(url):
    with Redis.from_url(url) as client:
        return client.info("memory")["maxmemory"]


def test_a_server_s_redis_has_a_bound_and_a_command_s_has_none(tmp_path):
    said = []
    with EmbeddedRedis(tmp_path, said.append) as embedded:
        assert 0 < bound_at(embedded.url) <= psutil.virtual_memory().total // 3
    with visit(tmp_path, said.append) as url:
        assert bound_at(url) == 0
    assert said == []


def test_more_data_than_the_bound_loads_whole_and_the_advice_makes_room(tmp_path):
    with EmbeddedRedis(tmp_path) as embedded, Redis.from_url(embedded.url) as client:
        client.rpush("races", *[b"x" * 100_000] * 200)
    said = []
    with (
        EmbeddedRedis(tmp_path, said.append, 16 * MB) as tight,
        Redis.from_url(tight.url) as client,
    ):
        assert client.llen("races") == 200
    [advice] = said
    advised = units.size(advice.rpartition("--redis-memory ")[2].rstrip("."))
    with (
        EmbeddedRedis(tmp_path, said.append, advised) as roomy,
        Redis.from_url(roomy.url) as client,
    ):
        assert client.rpush("races", "one more") == 201
    assert said == [advice]


@pytest.mark.parametrize(
    ("groups", "files"),
    [
        ("0::/", {"memory.max": 300 * MB}),
        ("0::/a/b", {"a/b/memory.max": "max", "a/memory.max": 300 * MB}),
        ("4:memory:/docker/abc\n0::/", {"memory/memory.limit_in_bytes": 300 * MB}),
    ],
)
def test_the_default_follows_a_container_s_limit(tmp_path, groups, files):
    written = {f"sys/fs/cgroup/{name}": limit for name, limit in files.items()}
    for name, text in (written | {"proc/self/cgroup": groups}).items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(f"{text}\n")
    assert default_bound(tmp_path) == 100 * MB


def test_with_no_control_groups_the_default_follows_the_machine(tmp_path):
    assert default_bound(tmp_path) == psutil.virtual_memory().total // 3


@pytest.mark.parametrize(("typed", "size"), [("500mb", 500 * MB), (" 1.5 GiB ", 3 * 2**29)])
def test_a_size_is_read_as_people_type_it(typed, size):
    assert units.size(typed) == size


@pytest.mark.parametrize("typed", ["", "500", "0", "-1gb", "lots", "20,5gb", "9" * 400])
def test_a_size_that_makes_no_sense_is_refused(typed):
    with pytest.raises(click.BadParameter, match="like 500mb or 2gb"):
        units.size(typed)
