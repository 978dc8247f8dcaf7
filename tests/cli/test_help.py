"""`tripeaks --help` is quick, since it imports no command."""

import os

from tests.support.servers import tripeaks
from tripeaks_server.cli import COMMANDS


def test_help_lists_every_command_and_imports_none():
    done = tripeaks("--help", env=os.environ | {"PYTHONPROFILEIMPORTTIME": "1"})
    listed = done.stdout.partition("Commands:")[2].split()
    assert set(COMMANDS) <= set(listed)
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    ours = {name for name in imported if name.startswith("tripeaks")}
    modules = "", ".cli", ".cli.variables", ".version"
    assert ours == {f"tripeaks_server{module}" for module in modules}
