"""Release 1 itself, as the git history has it."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest

RELEASE_1 = "61312d3"
ROOT = Path(__file__).parents[2]
PACKAGE_HOMES = ["protocol", "server", "clients/python"]


@pytest.fixture(scope="session")
def release_1_folder(tmp_path_factory):
    command = ["git", "archive", RELEASE_1, "protocol", "server", "clients"]
    done = shutil.which("git") and subprocess.run(command, cwd=ROOT, capture_output=True)
    if not done or done.returncode:
        pytest.skip(f"this needs git, and a clone with commit {RELEASE_1}")
    folder = tmp_path_factory.mktemp("release_1")
    subprocess.run(["tar", "-x"], input=done.stdout, cwd=folder, check=True)
    return folder


@pytest.fixture
def release_1(release_1_folder):
    """The environment in which Python imports release 1 in place of today's code."""
    return {"PYTHONPATH": os.pathsep.join(str(release_1_folder / home) for home in PACKAGE_HOMES)}
