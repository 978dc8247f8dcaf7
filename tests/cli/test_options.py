"""Values that several commands read alike."""

import pytest
from click.testing import CliRunner

from tripeaks_server.cli import main

# If the value passes, these flags clash instead. So no server ever starts.
SERVE = "serve", "--share", "--public-url=https://cards.example.org"
NOBODYS = "~nobody-of-this-name/data"


def refusal(*arguments, **variables):
    result = CliRunner().invoke(main, arguments, env=variables, catch_exceptions=False)
    assert result.exit_code == 2
    return result.output


@pytest.mark.parametrize(
    "arguments",
    [
        (*SERVE, "--data-dir"),
        (*SERVE, "--blocked-words"),
        ("admin", "status", "--data-dir"),
        ("backup",),
        ("restore",),
        ("play", "--config-dir"),
    ],
)
def test_a_home_folder_that_is_nobodys_is_named(arguments):
    assert f"can't find the home folder in '{NOBODYS}'" in refusal(*arguments, NOBODYS)


@pytest.mark.parametrize("arguments", [(*SERVE, "--bot-speed"), ("evaluate", "--timeout")])
def test_nan_is_in_no_range(arguments):
    assert "'nan' is not a number" in refusal(*arguments, "nan")


def test_an_empty_variable_does_not_open_a_private_server():
    assert "'--access-code'" in refusal(*SERVE, TRIPEAKS_ACCESS_CODE="")
