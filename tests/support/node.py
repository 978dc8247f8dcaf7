"""Node, for the tests that need it."""

import functools
import shutil
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
OLDEST_NODE = 20


def _evaluate(expression):
    return subprocess.check_output(["node", "-p", expression], text=True).strip()


@functools.cache
def node():
    """The command for a Node that has a WebSocket. Without one, the test is skipped."""
    if not shutil.which("node") or int(_evaluate("parseInt(process.versions.node)")) < OLDEST_NODE:
        pytest.skip(f"Node {OLDEST_NODE} or newer is needed: get it from https://nodejs.org")
    has_socket = _evaluate("typeof WebSocket") == "function"
    return ("node",) if has_socket else ("node", "--experimental-websocket")


def node_package(name):
    """The folder of one of package.json's packages. Without it, the test is skipped."""
    node()
    folder = ROOT / "node_modules" / name
    if not folder.exists():
        pytest.skip(f"{name} is not installed: run scripts/test, or npm ci --ignore-scripts")
    return folder


def output_of(*command, **options):
    """Runs a command that must succeed."""
    done = subprocess.run(command, capture_output=True, encoding="utf-8", timeout=100, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout
