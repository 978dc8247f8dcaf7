import socket

import httpx
import pytest

from tests.support.servers import Redis, free_port, tripeaks


def refusal(*flags):
    done = tripeaks("serve", *flags)
    assert done.returncode != 0
    assert "Traceback" not in done.stderr
    return done.stderr


def test_a_port_in_use_is_named_before_anything_starts(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        assert f"port {port} is already in use" in refusal("--port", port, "--data-dir", tmp_path)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("url", "cause"),
    [
        ("127.0.0.1:{port}", "must specify one of the following schemes"),
        ("redis://:hunter2@127.0.0.1:{port}", "redis://***@127.0.0.1"),
        ("redis://127.0.0.1:port", "Port could not be cast"),
        ("redis://127.0.0.1:{port}?colour=red", "colour"),
    ],
)
def test_a_wrong_redis_url_is_named_without_its_password(url, cause):
    message = refusal("--port", 0, "--redis-url", url.format(port=free_port()))
    assert cause in message
    assert "hunter2" not in message


def test_a_url_that_is_not_redis_is_refused(server):
    assert "can't use Redis" in refusal(
        "--port", 0, "--redis-url", f"redis://127.0.0.1:{server.port}"
    )


def test_a_redis_that_evicts_is_refused(tmp_path):
    with Redis(tmp_path, "--maxmemory-policy", "allkeys-lru") as redis:
        assert "set it to noeviction" in refusal("--port", 0, "--redis-url", redis.url)


def test_data_from_a_newer_release_is_refused(own_redis):
    own_redis.client.set("tripeaks:{ledger}:format", 2)
    assert "format 2, from a newer release" in refusal("--port", 0, "--redis-url", own_redis.url)


def test_a_password_is_needed_and_works(own_redis, launch):
    own_redis.client.config_set("requirepass", "sesame")
    assert "uthentication" in refusal("--port", 0, "--redis-url", own_redis.url)
    server = launch(env={"TRIPEAKS_REDIS_URL": own_redis.url.replace("//", "//:sesame@")})
    assert httpx.post(f"{server.url}/v1/players", json={"name": "Ann"}).status_code == 201
    assert own_redis.client.keys("*:player:*")


def test_a_public_url_must_be_a_web_address():
    assert "expected an address like" in refusal("--public-url", "cards.example.org/play")
