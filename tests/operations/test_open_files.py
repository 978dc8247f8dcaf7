"""A gateway takes all the open files that it may, and stays in control when they run out."""

import contextlib
import resource
import sys

import psutil
import pytest

from tests.operations.scraping import events
from tests.support.lines import HANDSHAKE, HEALTH, Line
from tests.support.servers import wait_for

FILES = resource.RLIMIT_NOFILE
READY = HEALTH.replace(b"healthz", b"readyz")

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="it reads other processes' limits")


def test_the_soft_limit_is_raised_for_workers_and_the_embedded_redis(launch, tmp_path):
    soft, hard = resource.getrlimit(FILES)
    resource.setrlimit(FILES, (min(1024, hard // 2), hard))
    try:
        server = launch("--workers", 2, "--data-dir", tmp_path)
    finally:
        resource.setrlimit(FILES, (soft, hard))
    family = psutil.Process(server.process.pid).children(recursive=True)
    assert len(family) >= 3
    assert min(process.rlimit(FILES)[0] for process in family) == hard


def test_near_the_limit_sockets_are_refused_and_all_else_goes_on(launch, own_redis):
    server = launch(
        *("--redis-url", own_redis.url, "--no-rate-limits"),
        *("--patience", "1h", "--log-format", "json"),
    )
    limit = 200
    psutil.Process(server.process.pid).rlimit(FILES, (limit, limit))

    def ask(request):
        with Line(server) as line:
            return line.ask(request)

    with contextlib.ExitStack() as stack:
        lines = [stack.enter_context(Line(server))]
        while (answer := lines[-1].ask(HANDSHAKE))[0] == 101:
            assert len(lines) < limit
            lines.append(stack.enter_context(Line(server)))
        status, problem = answer
        assert (status, problem["code"], problem["retry"]) == (503, "unavailable", True)
        assert "open files" in problem["detail"]
        assert len(lines) > limit / 2

        # Neither connections that are kept alive nor silent ones can use up the reserve.
        slow = stack.enter_context(Line(server))
        for _ in range(limit // 2):
            assert stack.enter_context(Line(server)).ask(HEALTH)[0] == 200
            stack.enter_context(Line(server))
        assert slow.answer() == ask(HANDSHAKE) == answer

        own_redis.kill()
        wait_for(lambda: ask(READY)[0] == 503, "Redis to be missed")
        own_redis.start()
        wait_for(lambda: ask(READY)[0] == 200, "Redis to be found again")
        assert lines[0].answers_a_ping()

    wait_for(lambda: ask(HANDSHAKE)[0] == 101, "room for a socket")
    [warning] = events(server.output, "near the open-file limit")
    assert (warning["level"], warning["limit"]) == ("warning", limit)
    assert "ulimit" in warning["remedy"]
