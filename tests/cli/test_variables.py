"""A misspelt variable is named, and no other is."""

import re
import subprocess
from pathlib import Path

import pytest
from click.testing import CliRunner

from tripeaks_server.cli import main

ROOT = Path(__file__).parents[2]
# If the variables pass, this fails too, but later and for its flag. So no server ever starts.
SERVE = "serve", "--workers=0"


def said(*arguments, variables):
    output = CliRunner().invoke(main, arguments, env=variables, catch_exceptions=False).output
    assert "sesame" not in output
    return output


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("TRIPEAKS_PROT", "TRIPEAKS_PORT"),
        ("TRIPEAKS_DATADIR", "TRIPEAKS_DATA_DIR"),
        ("TRIPEAKS_TRUSTED_PROXY", "TRIPEAKS_TRUSTED_PROXIES"),
        ("TRIPEAKS_KEY", "TRIPEAKS_LOAD_TEST_KEY"),
        ("TRIPEAKS_URL_PUBLIC", "TRIPEAKS_PUBLIC_URL"),
        ("tripeaks_redis_url", "TRIPEAKS_REDIS_URL"),
        ("TRI_PEAKS_HOST", "TRIPEAKS_HOST"),
        ("TRIPEAK_HOST", "TRIPEAKS_HOST"),
    ],
)
def test_a_server_does_not_start_without_what_was_meant(typed, meant):
    assert said(*SERVE, variables={typed: "sesame"}) == (
        f"Error: {typed} is not a Tri Peaks variable. "
        f"Did you mean {meant}? Rename it or unset it.\n"
    )


@pytest.mark.parametrize("command", [("restore", "--replace"), ("admin", "--help")])
def test_nor_does_a_command_go_to_the_wrong_data(command):
    assert said(*command, variables={"TRIPEAKS_DATADIR": "sesame"}).startswith("Error: TRIPEAKS_")


def test_a_value_that_slipped_into_the_name_is_not_shown():
    output = said(*SERVE, variables={"TRIPEAKS_LOAD_TEST_KEY: sesame\x1b[2J": ""})
    assert "KEY… is not a Tri Peaks variable. Did you mean TRIPEAKS_LOAD_TEST_KEY?" in output


@pytest.mark.parametrize(
    ("variables", "advice"),
    [
        ({"TRIPEAKS_VERSION": "sesame"}, ""),
        ({"TRIPEAKS_CONFIGDIR": "sesame"}, " Did you mean TRIPEAKS_CONFIG_DIR?"),
        ({"TRIPEAKS_OLD_PORT": "sesame", "TRIPEAKS_PORT": "1"}, ""),
        ({"TRIPEAKS_PORT2": "sesame", "TRIPEAKS_PORT": "1"}, " Did you mean TRIPEAKS_PORT?"),
    ],
)
def test_one_that_the_command_would_not_miss_is_only_named(variables, advice):
    warning, rest = said(*SERVE, variables=variables).split("\n", 1)
    name = next(iter(variables))
    assert warning == f"Warning: {name} is not a Tri Peaks variable. It is ignored.{advice}"
    assert "--workers" in rest


def test_no_alarm_is_raised_by_a_name_that_we_use_or_by_kubernetes():
    places = "server", "clients", "loadtest", "deploy", "docs", "scripts", ".ci", "tests/support"
    places += "tests/conftest.py", "Dockerfile", "docker-compose.yml"
    search = ["grep", "-rohIE", "--exclude-dir=node_modules", r"\bTRIPEAKS_\w+", *places]
    variables = dict.fromkeys(subprocess.check_output(search, cwd=ROOT, text=True).split(), "1")
    assert "TRIPEAKS_NO_SKIPS" in variables
    links = "SERVICE_HOST", "SERVICE_PORT", "SERVICE_PORT_HTTP", "PORT_80_TCP", "PORT_80_TCP_ADDR"
    for service in ("TRIPEAKS", "TRIPEAKS_REDIS", "TRIPEAKS_METRICS"):
        variables |= {f"{service}_{link}": "80" for link in links}
        variables[f"{service}_PORT"] = "tcp://10.0.0.7:80"
    assert re.findall(r"TRIPEAKS_\w+", said("deal", "--help", variables=variables)) == []
