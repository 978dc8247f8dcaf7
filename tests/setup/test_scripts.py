"""The scripts, in a copy of the checkout, on a PATH that holds only what each test puts there."""

import re
import shlex
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

ROOT = Path(__file__).parents[2]
SHELL = shutil.which("dash") or "/bin/sh"
PYTHON = shlex.quote(sys.executable)
VERSION = f"3.{sys.version_info.minor}"
PYTHON_WITHOUT_VENV = f'case "$*" in *venv*) exit 1;; esac; exec {PYTHON} "$@"'

# Stands in for a Python, its pip and what that installs, and notes each install.
RECORDING_PYTHON = """
case "$1 $2" in
"-c "*) echo 3.12 ;;
"-m venv") rm -rf "$4"; mkdir -p "$4/bin"; cp "$0" "$4/bin/python"; cp "$0" "$4/bin/pip"
    cp "$0" "$4/bin/tripeaks" ;;
"-m pip") [ ! -e "$HOME/offline" ] || exit 1; echo "$*" >>"$HOME/installs" ;;
*) printf '%s\\n' "$(pwd -P)" "$@" ;;
esac
"""


class Machine:
    def __init__(self, home):
        self.home = home
        self.checkout = home / "my checkout"
        shutil.copytree(ROOT / "scripts", self.checkout / "scripts")
        for name in ("pyproject.toml", "constraints.txt"):
            shutil.copy(ROOT / name, self.checkout)
        self.bin = home / "my bin"
        self.bin.mkdir()
        for name in ("cat", "cksum", "cp", "dirname", "head", "mkdir", "rm"):
            (self.bin / name).symlink_to(shutil.which(name))

    def install(self, name, script=""):
        (self.bin / name).write_text(f"#!/bin/sh\n{script}\n")
        (self.bin / name).chmod(0o755)

    def run(self, script, *arguments):
        return subprocess.run(
            [SHELL, self.checkout / "scripts" / script, *arguments],
            cwd=self.home,
            env={"PATH": str(self.bin), "HOME": str(self.home)},
            capture_output=True,
            text=True,
        )

    def refusal(self, script):
        result = self.run(script)
        assert result.returncode == 1
        return result.stderr

    def installs(self):
        """What was asked of pip each time."""
        return [line.split()[-1] for line in (self.home / "installs").read_text().splitlines()]


@pytest.fixture
def machine(tmp_path):
    return Machine(tmp_path.resolve())


@pytest.fixture
def ready(machine):
    machine.install("python3", RECORDING_PYTHON)
    return machine


@pytest.mark.parametrize("script", ["serve", "test"])
@pytest.mark.parametrize(
    ("tools", "advice"),
    [
        (["apt-get", "apt-cache"], "sudo apt-get install python3.11 python3.11-venv"),
        (["apt-get"], "python.org"),
        (["dnf"], "sudo dnf install python3.12"),
        (["brew"], "brew install python"),
    ],
)
def test_an_old_python_is_named_with_the_way_to_a_new_one(machine, script, tools, advice):
    machine.install("python3", "echo 3.9")
    for tool in tools:
        machine.install(tool)
    refusal = machine.refusal(script)
    assert "Python 3.11 or newer is needed, and python3 is 3.9." in refusal
    assert advice in refusal
    assert not (machine.checkout / ".venv").exists()


def test_no_python_at_all_is_explained(machine):
    assert "python3 was not found" in machine.refusal("serve")


def test_a_python_without_venv_is_told_its_exact_package(machine):
    machine.install("python3", PYTHON_WITHOUT_VENV)
    machine.install("apt-get")
    assert f"sudo apt-get install python{VERSION}-venv" in machine.refusal("serve")


@pytest.mark.parametrize("default", ["echo 3.10", "echo 2.7", "exit 127", PYTHON_WITHOUT_VENV])
def test_a_versioned_python_is_found_when_the_default_will_not_do(machine, default):
    machine.install("python3", default)
    machine.install("python3.12", RECORDING_PYTHON)
    assert machine.run("serve").returncode == 0
    assert machine.installs() == ["."]


def test_uv_is_used_where_present(ready):
    ready.install("uv", 'echo "uv was asked for $1" >&2; exit 1')
    assert "uv was asked for venv" in ready.refusal("serve")


def test_serve_passes_its_arguments_on_and_stays_in_the_callers_folder(ready):
    result = ready.run("serve", "--data-dir", "my data")
    assert result.stdout.splitlines() == [str(ready.home), "serve", "--data-dir", "my data"]


def test_test_passes_its_arguments_on_from_the_top_of_the_checkout(ready):
    folder, *arguments = ready.run("test", "-k", "a or b").stdout.splitlines()
    assert folder == str(ready.checkout)
    assert arguments[-2:] == ["-k", "a or b"]


def test_packages_are_installed_only_when_more_is_needed(ready):
    for script in ("serve", "serve", "test", "test", "serve"):
        assert ready.run(script).returncode == 0
    assert ready.installs() == [".", ".[dev]"]


@pytest.mark.parametrize("name", ["pyproject.toml", "constraints.txt"])
def test_changed_requirements_are_installed(ready, name):
    ready.run("serve")
    (ready.checkout / name).write_text("# changed")
    ready.run("serve")
    assert ready.installs() == [".", "."]


def test_a_moved_checkout_is_installed_afresh(ready):
    ready.run("serve")
    ready.checkout = ready.checkout.rename(ready.home / "moved")
    ready.run("serve")
    assert ready.installs() == [".", "."]


def test_a_failed_install_is_tried_again(ready):
    (ready.home / "offline").touch()
    assert "The install failed" in ready.refusal("serve")
    (ready.home / "offline").unlink()
    assert ready.run("serve").returncode == 0
    assert ready.installs() == ["."]


def test_the_javascript_tools_are_installed_only_when_their_lock_changes(ready):
    ready.install("node", "echo 22")
    ready.install("npm", 'mkdir -p node_modules; echo "$1" >>"$HOME/installs"')
    (ready.checkout / "package.json").touch()
    for lock in ("one", "one", "two"):
        (ready.checkout / "package-lock.json").write_text(lock)
        assert ready.run("test").returncode == 0
    assert ready.installs() == [".[dev]", "ci", "ci"]


def test_an_old_node_is_named_and_the_other_tests_still_run(ready):
    ready.install("node", "echo 18")
    ready.install("npm", "exit 1")
    result = ready.run("test")
    assert (result.returncode, "Node 20 or newer is not installed" in result.stderr) == (0, True)


def test_every_requirement_has_a_pin_that_fits_and_no_pin_has_a_url():
    text = (ROOT / "constraints.txt").read_text()
    assert "://" not in text
    pins = re.findall(r"^([\w.-]+)==(\S+)", text, re.MULTILINE)
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    for line in project["dependencies"] + project["optional-dependencies"]["dev"]:
        wanted = Requirement(line)
        versions = [version for name, version in pins if name == canonicalize_name(wanted.name)]
        assert versions, f"{line} has no pin: run scripts/pin"
        assert all(version in wanted.specifier for version in versions), "run scripts/pin"
