"""`tripeaks bot`, against a real server."""

import contextlib
import signal
import subprocess
import time

from tests.support.servers import TRIPEAKS, tripeaks
from tripeaks_client import Client

FIRST = "def choose(board):\n    return board.legal[0]\n"


@contextlib.contextmanager
def bot(folder, source, *arguments):
    (folder / "mine.py").write_text(source)
    command = [*TRIPEAKS, "bot", "mine.py", *arguments, "--config-dir", "config"]
    streams = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    with subprocess.Popen(command, cwd=folder, text=True, **streams) as process:
        try:
            yield process
        finally:
            process.kill()


def hear(process, words):
    said = ""
    while words not in said:
        line = process.stdout.readline()
        assert line, said
        said += line
    return said


def test_a_bot_outlasts_its_own_fault_and_a_restart_and_stays_for_rematches(
    launch, own_redis, tmp_path
):
    server = launch(
        "--redis-url", own_redis.url, "--no-rate-limits", "--access-code", "open sesame"
    )
    fails_once = (
        "races = set()\ndef choose(board):\n    races.add(board.race)\n"
        "    assert len(races) > 1\n    return board.legal[0]\n"
    )
    with Client(server.url) as client:
        client.access_code = "open sesame"
        client.sign_up("Ann")
        room = client.create_room(countdown_s=0, deal={"kind": "random"})
        seat = client.join(room.code)

        def race():
            seat.wait_until(lambda: any(each.ready for each in seat.room.players), 30)
            seat.start()
            seat.wait_for_board(30)
            seat.resign()
            return next(each for each in seat.wait_for_finished_race(30).results if each.bot)

        link = client.invite_link(room.code)
        with bot(tmp_path, FIRST, link) as process:
            hear(process, "is private: pass --access-code")
        with bot(tmp_path, fails_once, link, "--access-code", "open sesame") as process:
            result = race()
            assert (result.name, result.status) == ("mine", "resigned")
            assert 'mine.py", line 4' in hear(process, "Came")
            server.restart()
            assert "Trying again" in hear(process, "Connected again")
            assert race().status in ("won", "stuck")
            process.send_signal(signal.SIGINT)
            assert "Traceback" not in process.communicate(timeout=30)[0]
        with bot(tmp_path, FIRST, link) as process:
            hear(process, "has a seat")
            assert len(client.get_room(room.code).players) == 2


def test_a_bot_races_an_event_to_its_end(server, tmp_path):
    with Client(server.url) as client:
        client.sign_up("Ann")
        starts_at = round(time.time() * 1000) + 600_000
        event = client.create_event(
            title="Class", starts_at=starts_at, rounds=1, for_bots=True, countdown_s=0
        )
        with bot(tmp_path, FIRST, client.event_link(event.id)) as process:
            hear(process, "Round 1 starts")
            client.change_event(event.id, starts_at=round(time.time() * 1000) + 2000)
            assert "Came 1st, with 0 points" in hear(process, "The event is over")
            assert process.wait(30) == 0


def test_a_broken_file_is_told_before_any_server_is_asked(tmp_path):
    (tmp_path / "mine.py").write_text("")
    run = tripeaks("bot", "mine.py", "http://127.0.0.1:1/r/ABCDEF", cwd=tmp_path)
    assert run.returncode == 1
    assert "mine.py can't be loaded: it defines no function choose(board)" in run.stderr
