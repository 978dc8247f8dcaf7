import os
import shlex

import pytest

from tripeaks_server.embedded import EmbeddedRedisError, find_redis


@pytest.fixture(scope="session")
def real_redis():
    try:
        return find_redis(print)
    except EmbeddedRedisError as error:
        pytest.skip(str(error))


@pytest.fixture
def put_on_path(tmp_path, monkeypatch):
    """Puts a shell script first on PATH, each in a folder of its own."""

    def put(name, script):
        folder = tmp_path / f"bin-{len(os.get_exec_path())}"
        folder.mkdir()
        program = folder / name
        program.write_text(f"#!/bin/sh\n{script}\n")
        program.chmod(0o755)
        monkeypatch.setenv("PATH", str(folder), prepend=os.pathsep)
        return program

    return put


@pytest.fixture
def configure_redis(real_redis, put_on_path):
    """Makes the next Redis start with more settings."""

    def configure(settings):
        return put_on_path("valkey-server", f'exec {shlex.quote(str(real_redis))} "$@" {settings}')

    return configure
