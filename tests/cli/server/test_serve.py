import os
import re
import socket
import subprocess

import click
import httpx
import pytest

from tests.operations.programs import ROOT
from tests.support.servers import Redis, free_port, tripeaks
from tripeaks_server.cli.server import serve
from tripeaks_server.cli.temporary_server import temporary_server

WORDS = "dämlich\r\nb@$$*\r\nдурак\r\n笨蛋\r\n"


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
    own_redis.client.set("tripeaks:{ledger}:format", 4)
    assert "format 4, from a newer release" in refusal("--port", 0, "--redis-url", own_redis.url)


def test_a_password_is_needed_and_works(own_redis, launch):
    own_redis.client.config_set("requirepass", "sesame")
    assert "uthentication" in refusal("--port", 0, "--redis-url", own_redis.url)
    server = launch(env={"TRIPEAKS_REDIS_URL": own_redis.url.replace("//", "//:sesame@")})
    assert httpx.post(f"{server.url}/v1/players", json={"name": "Ann"}).status_code == 201
    assert own_redis.client.keys("*:player:*")


def test_a_public_url_must_be_a_web_address():
    assert "expected an address like" in refusal("--public-url", "cards.example.org/play")


@pytest.mark.parametrize(
    ("path", "why"),
    [("/my cards", "a plain path"), ("/a/../b", "a plain path"), ("/a/R/", "uses /R")],
)
def test_a_public_urls_path_must_be_plain_and_not_the_apps_own(path, why):
    assert why in refusal("--public-url", f"https://example.org{path}")


@pytest.fixture
def settings(monkeypatch):
    """What `serve` makes of some flags and variables, without starting."""

    def read(*flags, **variables):
        monkeypatch.setattr(os, "environ", variables)
        try:
            return serve.command.make_context("serve", list(flags)).params
        finally:
            monkeypatch.undo()

    return read


@pytest.mark.parametrize(
    ("flags", "variables", "port"),
    [
        (["--port", "1"], {"TRIPEAKS_PORT": "2", "PORT": "3"}, 1),
        (["--port", "0"], {"PORT": "http"}, 0),
        ([], {"TRIPEAKS_PORT": "2", "PORT": "3"}, 2),
        ([], {"TRIPEAKS_PORT": "", "PORT": "3"}, 3),
        ([], {"TRIPEAKS_PORT": "tcp://10.0.0.7:80", "PORT": "3"}, 3),
        ([], {"TRIPEAKS_PORT": "tcp://[fd00::7]:80"}, 8000),
        ([], {"TRIPEAKS_METRICS_PORT": "tcp://10.0.0.8:9100"}, 8000),
        ([], {}, 8000),
    ],
)
def test_the_port_is_the_flag_then_our_variable_then_the_platform_s(
    settings, flags, variables, port
):
    read = settings(*flags, **variables)
    assert (read["host"], read["port"], read["metrics_port"]) == ("127.0.0.1", port, None)


def test_a_mistyped_port_is_not_passed_over(settings):
    with pytest.raises(click.BadParameter, match="80o0"):
        settings(TRIPEAKS_PORT="80o0", PORT="3")


@pytest.mark.parametrize(
    ("words", "encoding"),
    [("", "utf-8"), *((WORDS, encoding) for encoding in ("utf-8", "utf-8-sig", "utf-16"))],
)
def test_blocked_words_are_read_as_they_were_saved(settings, tmp_path, words, encoding):
    (tmp_path / "words").write_bytes(words.encode(encoding))
    assert settings("--blocked-words", str(tmp_path / "words"))["blocked_words"] == words


@pytest.mark.parametrize(
    ("content", "cause"),
    [(None, "No such file"), (b"a\n" * 2**17 + b"a", "limit of 256 KB"), (bytes(99), "not a text")],
    ids=["missing", "large", "binary"],
)
def test_a_bad_file_of_blocked_words_is_named(settings, tmp_path, content, cause):
    if content:
        (tmp_path / "words").write_bytes(content)
    with pytest.raises(click.BadParameter, match=f"/words.* {cause}"):
        settings("--blocked-words", str(tmp_path / "words"))


def test_the_image_follows_a_platforms_port(settings):
    stage = (ROOT / "Dockerfile").read_text().rpartition("\nFROM ")[2]
    variables = dict(re.findall(r"^ENV (\w+)=(\S+)", stage, re.MULTILINE))
    assert f"EXPOSE {settings(**variables)['port']}\n" in stage
    assert settings(PORT="3", **variables)["port"] == 3


def test_a_stray_port_does_not_reach_a_temporary_server(monkeypatch, server):
    monkeypatch.setenv("PORT", str(server.port))
    with temporary_server() as url:
        assert url != server.url


def suggestions(server):
    return re.findall(r"^  ((?:tripeaks |scripts/)serve .*)$", server.output, re.MULTILINE)


def pasted(command, **variables):
    """The words that a shell makes of it."""
    script = f"printf '%s\\n' {command}"
    done = subprocess.run(["/bin/sh", "-c", script], env=variables, capture_output=True, text=True)
    return done.stdout.splitlines()


def test_the_suggested_command_keeps_what_was_given(launch, redis):
    flags = ["--redis-url", redis.url, "--data-dir", "Ann's $games", "--no-rate-limits"]
    server = launch(*flags, "--host=127.0.0.1", "--lease=1.5 s", env={"TRIPEAKS_BOT_SPEED": "2"})
    kept = ["--host", "0.0.0.0", "--port", "0", *flags, "--lease", "1.5 s", "--bot-speed", "2"]
    assert list(map(pasted, suggestions(server))) == [
        ["tripeaks", "serve", *kept],
        ["scripts/serve", *kept],
    ]


def test_the_suggested_command_names_secrets_and_does_not_show_them(own_redis, launch):
    own_redis.client.config_set("requirepass", "sesame")
    url, key = own_redis.url.replace("//", "//:sesame@"), "a-key-for-this-test-only"
    server = launch(f"--redis-url={url}", env={"TRIPEAKS_LOAD_TEST_KEY": key})
    assert "sesame" not in server.output
    assert key not in server.output
    command = suggestions(server)[0]
    words = pasted(command, TRIPEAKS_REDIS_URL=url, TRIPEAKS_LOAD_TEST_KEY=key)
    assert words[-4:] == ["--redis-url", url, "--load-test-key", key]
    # With an empty URL it would start on other data.
    assert pasted(command, TRIPEAKS_LOAD_TEST_KEY=key) == []
