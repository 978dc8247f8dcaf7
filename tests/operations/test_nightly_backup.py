"""The command of deploy/tripeaks-backup.service, and what a killed backup leaves."""

import os
import re
import shlex
import signal
import stat
import subprocess
import time

import psutil
import pytest
from redis import Redis

from tests.operations.programs import ROOT
from tests.support.backups import run
from tests.support.servers import TRIPEAKS, wait_for
from tripeaks_server.cli.data.drafts import replacing
from tripeaks_server.embedded import visit
from tripeaks_server.store import keys

DAYS = "Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun"
# `tripeaks`, which stops for good once it has written its draft, and says so.
STALLING = """
import signal
from tripeaks_server.cli import main
from tripeaks_server.cli.data import backup
async def stall(*_):
    print("written", flush=True)
    signal.pause()
backup._refuse_the_wrong_data = stall
main()
"""


@pytest.fixture
def backups(tmp_path):
    """An empty folder, beside a stopped server's data."""
    with visit(tmp_path / "tripeaks", print, create=True) as url, Redis.from_url(url) as client:
        client.hset(keys.by_id("player", keys.new_id(0)), "name", "Ann")
    (tmp_path / "tripeaks-backups").mkdir()
    return tmp_path / "tripeaks-backups"


def files_in(folder):
    return {file.name: file.read_bytes() for file in folder.iterdir()}


def run_the_unit(state):
    unit = (ROOT / "deploy/tripeaks-backup.service").read_text()
    [line] = re.findall(r"^ExecStart=(.*)", unit, re.MULTILINE)
    # systemd would fill in a single % or $ by itself.
    assert not re.search("[%$]", re.sub(r"%%|\$\$", "", line))
    *shell, script = shlex.split(line.replace("%%", "%").replace("$$", "$"))
    script = script.replace("/var/lib", str(state))
    script = script.replace("/opt/tripeaks/bin/tripeaks", shlex.join(TRIPEAKS))
    return subprocess.run([*shell, script], env=os.environ | {"TZ": "UTC"}, timeout=100).returncode


def test_a_night_replaces_only_last_week_s_and_a_failed_one_nothing(tmp_path, backups):
    for day in DAYS:
        (backups / f"{day}.backup").touch()
    assert run_the_unit(tmp_path) == 0
    week = files_in(backups)
    assert len(week) == len(DAYS)
    assert [name for name in week if week[name]] == [f"{DAYS[time.gmtime().tm_wday]}.backup"]

    with visit(tmp_path / "tripeaks", print) as url, Redis.from_url(url) as client:
        client.flushall()
    assert run_the_unit(tmp_path) == 1
    assert files_in(backups) == week


@pytest.mark.parametrize("how", ["SIGTERM", "SIGKILL"])
def test_a_killed_backup_leaves_no_file_and_no_process(tmp_path, backups, how):
    arguments = "backup", backups / "the.backup", "--data-dir", tmp_path / "tripeaks"
    run(*arguments)
    before = files_in(backups)
    command = [TRIPEAKS[0], "-c", STALLING, *arguments]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as backup:
        try:
            assert backup.stdout.readline() == b"written\n"
            children = psutil.Process(backup.pid).children()
        finally:
            backup.send_signal(signal.Signals[how])
    assert files_in(backups) == before
    assert children
    wait_for(lambda: all(map(has_ended, children)), "its Redis to stop")


def has_ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


@pytest.mark.parametrize("can_link", [True, False])
def test_a_draft_is_private_and_only_abandoned_ones_are_removed(tmp_path, monkeypatch, can_link):
    if not can_link:
        monkeypatch.delattr(os, "O_TMPFILE")
        monkeypatch.setattr("tempfile._O_TMPFILE_WORKS", False)
    file, in_use = tmp_path / "the.backup", tmp_path / ".tripeaks-backup-new.part"
    in_use.touch()
    for old in (tmp_path / ".tripeaks-backup-old.part", tmp_path / "film.part"):
        old.touch()
        os.utime(old, (0, 0))
    others = {in_use.name: b"", "film.part": b""}
    with replacing(file) as draft:
        draft.write(b"whole")
        assert files_in(tmp_path) == others
    assert files_in(tmp_path) == others | {file.name: b"whole"}
    assert stat.S_IMODE(file.stat().st_mode) == 0o600
