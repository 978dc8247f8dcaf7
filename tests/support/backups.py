"""Running `tripeaks backup` and `tripeaks restore` in the test's own process."""

from concurrent.futures import ThreadPoolExecutor

from click.testing import CliRunner

from tests.support.dumps import dump_of
from tripeaks_server.cli import main


def run(*arguments, status=0):
    """Gives the output. It has a thread, so that it can be called under a test's event loop."""
    with ThreadPoolExecutor(1) as thread:
        words = list(map(str, arguments))
        result = thread.submit(CliRunner().invoke, main, words, catch_exceptions=False).result()
    assert result.exit_code == status, result.output
    return result.output


def refused(*arguments):
    return run(*arguments, status=1)


def contents(client):
    """Every key, with the instant at which it expires."""
    dump = dump_of(client)
    return {
        key: dump[key] | {"ttl_ms": None, "expires_at": client.pexpiretime(key)} for key in dump
    }
