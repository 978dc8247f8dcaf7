import os
import subprocess
import sys
from pathlib import Path

import pytest

SKIPPERS = {
    "test_marked.py": "@pytest.mark.skip(reason='no browser')\ndef test_it(): ...",
    "test_inside.py": "def test_it(): pytest.skip('no node')",
    "test_module.py": "pytest.importorskip('no_such_module')",
    "test_passing.py": "def test_it(): ...",
}


def run_skippers(folder, no_skips, workers):
    for name, body in SKIPPERS.items():
        (folder / name).write_text(f"import pytest\n{body}\n")
    options = ["-p", "xdist", "-p", "tests.support.no_skips", "--continue-on-collection-errors"]
    return subprocess.run(
        [sys.executable, "-m", "pytest", *options, "-n", workers],
        cwd=folder,
        env={
            **os.environ,
            "PYTHONPATH": str(Path(__file__).parents[2]),
            "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1",
            "TRIPEAKS_NO_SKIPS": no_skips,
        },
        capture_output=True,
        text=True,
    )


@pytest.mark.parametrize("workers", ["0", "1"])
def test_ci_fails_every_kind_of_skip_and_gives_its_reason(tmp_path, workers):
    result = run_skippers(tmp_path, "1", workers)
    assert result.returncode == 1
    assert "1 failed, 1 passed, 2 errors" in result.stdout
    for reason in ("no browser", "no node", "no_such_module"):
        assert reason in result.stdout


def test_skips_are_allowed_elsewhere(tmp_path):
    result = run_skippers(tmp_path, "", "0")
    assert result.returncode == 0
    assert "1 passed, 3 skipped" in result.stdout
