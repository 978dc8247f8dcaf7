"""Each check catches the flaw that it is for, and the starter bots race."""

import shutil
import sys
from contextlib import contextmanager
from pathlib import Path

import click
import psutil
import pytest

from tests.support import servers
from tests.support.node import ROOT, node
from tests.support.servers import wait_for
from tripeaks_server.cli.conformance import checks
from tripeaks_server.cli.conformance.check_client import run_check
from tripeaks_server.cli.conformance.gateway import Gateway

EXAMPLES = ROOT / "clients/examples"
FLAWED_BOT = Path(__file__).with_name("flawed_bot.py")
WIN = ["1 won 0", "2 resigned 28"]


@pytest.fixture(scope="module")
def check(redis):
    with Gateway(redis.url) as gateway:
        yield lambda name, *command, timeout=60: run_check(name, gateway, command, timeout)


@pytest.fixture
def cheap_restarts(monkeypatch):
    """The gateway comes back as a fork, which spares it the imports."""

    @contextmanager
    def forked(*flags):
        with servers.Gateway(*flags) as gateway:
            yield gateway.url

    monkeypatch.setattr("tripeaks_server.cli.conformance.gateway.temporary_server", forked)


def words(verdict):
    return " ".join(str(verdict).split())


@pytest.mark.parametrize(
    ("name", "flaw", "fault", "mend"),
    [
        ("race", "sends-text-ids", "The last refusal was invalid_message: id", "integer id"),
        ("race", "resigns", "its run as resigned after 2 moves", "Keep moving"),
        ("race", "leaves-early", "status 0 before it had seen the results", "Stay until"),
        ("race", "exits-badly", "finished the race, but exited with status 3", "status 0"),
        ("dropped-socket", "never-reconnects", "before it had joined again", "connect again"),
        ("dropped-socket", "signs-up-again", "with another token", "Sign up once"),
        ("lost-ack", "renumbers", "had counted, but it sent it again as move", "a new n"),
        ("gateway-restart", "hammers-the-door", "It did not back off", "a pause that doubles"),
        ("unknown-message", "knows-all-types", "unknown type added_later", "Skip a message"),
        ("unknown-message", "knows-all-fields", "AssertionError: unknown field", "accept fields"),
        ("rate-limit", "never-retries", "before it had resent the move", "send it again"),
        ("rate-limit", "retries-at-once", "It did not pause", "Pause for"),
        ("terminal-close", "always-reconnects", "joined again after the host", "don't connect"),
        ("used-room", "none", "status 0 before it had said ready", "shows its last race"),
        ("used-room", "quits-when-ready", "exited with status 0 before", "shows its last race"),
        ("rematch", "none", "before it had said ready again", "say it again"),
        ("triple-scorpion", "none", "went round in circles", "Make no move twice"),
    ],
)
def test_a_flaw_fails_its_check_and_is_named(check, monkeypatch, name, flaw, fault, mend):
    if flaw in ("hammers-the-door", "retries-at-once"):
        # These are told by their rate, which a starved machine would lower. So time stands still.
        monkeypatch.setattr(checks, "monotonic", lambda: 0)
    verdict = check(name, sys.executable, FLAWED_BOT, flaw)
    assert verdict.fault
    assert fault in words(verdict)
    assert mend in words(verdict).partition("To mend it:")[2]


@pytest.mark.usefixtures("cheap_restarts")
@pytest.mark.parametrize("name", list(checks.CHECKS)[:7])
def test_a_client_with_no_flaw_passes_the_checks_of_a_single_race(check, name):
    verdict = check(name, sys.executable, FLAWED_BOT, "none")
    assert not verdict.fault, verdict


def test_a_client_may_stay_for_ever(check):
    verdict = check("rematch", sys.executable, FLAWED_BOT, "stays")
    assert not verdict.fault, verdict


@pytest.mark.usefixtures("cheap_restarts")
@pytest.mark.parametrize("name", checks.CHECKS)
@pytest.mark.parametrize("bot", ["bot.py", "bot.js"])
def test_a_starter_bot_passes_every_check(check, bot, name):
    interpreter = node() if bot == "bot.js" else (sys.executable, "-W", "error")
    verdict = check(name, *interpreter, EXAMPLES / bot)
    assert not verdict.fault, verdict
    if name == "rematch":
        assert verdict.output[-4:] == WIN * 2


@pytest.mark.skipif(not (shutil.which("curl") and shutil.which("jq")), reason="needs curl and jq")
def test_the_shell_bot_wins_a_race_in_a_used_room(check):
    verdict = check("used-room", "sh", EXAMPLES / "bot.sh")
    assert (verdict.fault, verdict.output) == (None, WIN)


def test_a_command_that_cannot_start_is_named(check):
    with pytest.raises(click.ClickException, match=r"can't start 'python bot\.py': No such file"):
        check("race", "python bot.py")


def test_a_client_that_hangs_is_stopped_with_its_children(check):
    verdict = check("race", "sh", "-c", "trap '' TERM; sleep 60 & echo $!; wait", timeout=1)
    assert "It had not joined the room after 1 s" in words(verdict)
    child = int(verdict.output[0])
    wait_for(lambda: not is_alive(child), "the child to end")


def is_alive(pid):
    try:
        return psutil.Process(pid).status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def test_a_flood_of_output_is_stopped_and_shown_without_its_escapes(check):
    verdict = check("race", "yes", "\x1b[2J")
    assert "It printed more than 10 MB" in words(verdict)
    assert len(verdict.output) == 12
    assert verdict.output[0].startswith(r"\x1b[2J http://127.0.0.1:")
