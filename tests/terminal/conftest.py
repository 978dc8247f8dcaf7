import functools

import pytest

from tests.support.terminal import terminal


@pytest.fixture
def play(server, tmp_path):
    """Opens the terminal client, with the options of `tripeaks play`."""
    return functools.partial(terminal, tmp_path / "config", url=server.url)
