"""Short locust runs. Locust is only ever a subprocess: importing it would break asyncio here."""

import json
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import httpx
import pytest

from tests.support.docs import code_block, shell_block
from tests.support.proxy import Proxy
from tests.support.servers import free_port
from tripeaks_server.service.limits.allowances import SIGN_UPS

PAGE = "load-testing.md"
REPORT = "loadtest-report.html"
QUICK = "-t 60 --race-seconds 1 --moves-per-second 20 --room-racers 2 --drops-per-minute 0"


@pytest.fixture
def load(tmp_path):
    def run(flags, *more, folder=tmp_path):
        folder.mkdir(exist_ok=True)
        command = [sys.executable, "-m", "tripeaks_server", "loadtest", *f"{QUICK} {flags}".split()]
        command += ["--json-file", folder / "rows", *more]
        done = subprocess.run(command, cwd=folder, capture_output=True, text=True, timeout=100)
        assert "Traceback" not in done.stderr, done.stderr
        saved = folder / "rows.json"
        rows = json.loads(saved.read_text()) if saved.exists() else []
        return SimpleNamespace(
            code=done.returncode,
            log=done.stderr,
            said=done.stdout,
            verdict=done.stdout.strip().rpartition("\n")[2],
            counts={row["name"]: row["num_requests"] for row in rows},
            failed={row["name"] for row in rows if row["num_failures"]},
        )

    return run


def example(holding):
    """The flags of the manual's command. A test adds its own, to be small and stay on loopback."""
    [line] = (line for line in shell_block(PAGE, holding).splitlines() if holding in line)
    return line.partition("#")[0].removeprefix("tripeaks loadtest")


def master_port():
    return "--master-bind-host 127.0.0.1 --master-bind-port {0} --master-port {0}".format(
        free_port()
    )


class Liar(Proxy):
    """Blanks each run's first move in replays, and changes who won. Lengths stay the same."""

    async def alter(self, call, data, is_reply):
        # A replay is streamed, so its runs may come in later pieces than its results.
        first_move = rb'(?<="moves":\[)\{[^{}]*"move":\{[^}]*\}[^}]*\},?'
        data = re.sub(first_move, lambda move: b" " * len(move[0]), data)
        return data.replace(b'"place":1', b'"place":9') if b'"runs":' in data else data


def test_a_storm_on_a_temporary_server_passes_fills_every_row_and_leaves_no_server(load, tmp_path):
    run = load(
        example("20 users") + "-u 6 --stop-after-checks 6 --shape reconnect-storm --wave-seconds 2",
        *("--reads-per-minute", "300"),
        *("--max-p99", " Move-to-ack = 60000ms, join=60000,"),
    )
    assert (run.code, run.failed) == (0, set()), run.log
    assert set(run.counts) >= {
        *("sign-up", "create-room", "join", "spectate", "ready", "reconnect"),
        *("move-to-ack", "move-to-rival", "move-to-spectator", "moves-kept", "results-agree"),
        *("get-room", "get-snapshot", "get-replay"),
    }
    assert run.verdict.startswith("Verdict: passed: 6 players, ")
    assert re.search(r"Server at 6 players: gateways \d+% of a core and [1-9]\d+ MB", run.said)
    report = (tmp_path / REPORT).read_text()
    assert "move-to-rival" in report
    assert f"<h1>{run.verdict}</h1>" in report
    assert report.count(", against players") == 3
    with pytest.raises(httpx.ConnectError):
        httpx.get(re.search(r'"host": "(http://127\.0\.0\.1:\d+)', report)[1], trust_env=False)


def test_two_workers_keep_their_own_rooms_and_start_on_the_masters_word(load, server, tmp_path):
    port = master_port()
    worker = f"{example('--worker ').replace('MASTER', '127.0.0.1')} {port}"
    with ThreadPoolExecutor() as threads:
        workers = threads.map(lambda name: load(worker, folder=tmp_path / name), "ab")
        run = load(
            f"{example('--master ').replace('SERVER', server.url)} {port} -u 6",
            *[
                "--shape",
                "everyone-starts-at-once",
                "--wave-seconds",
                "1",
                "--stop-after-checks",
                "4",
            ],
        )
    assert [each.code for each in workers] == [0, 0]
    assert (run.code, run.failed) == (0, set()), run.log
    assert [run.counts[row] for row in ("create-room", "join", "spectate")] == [2, 4, 2]
    assert {"move-to-rival", "start-skew", "results-agree"} <= set(run.counts)


def test_the_manuals_locustfile_passes_in_rooms_enough_for_every_game(load, server, tmp_path):
    (tmp_path / "club.py").write_text(code_block(PAGE, "python"))
    run = load(f"-f club.py -H {server.url} -u 12 -r 12 --stop-after-checks 24")
    assert (run.code, run.failed) == (0, set()), run.log
    assert run.counts["create-room"] == 2
    assert "get-records" in run.counts


def test_a_server_that_lies_fails_the_checks_and_each_missed_threshold_is_named(
    load, server, tmp_path
):
    (tmp_path / "club.py").write_text(code_block(PAGE, "python"))
    with Liar(server.url) as liar:
        run = load(
            f"-f club.py -H {liar.url} -u 1 --stop-after-checks 2 --shape ramp --max-fail-ratio 1",
            *("--max-p99", "get-records=0", "--min-requests", "9999"),
        )
    assert (run.code, run.failed) == (1, {"moves-kept", "results-agree"}), run.log
    assert run.verdict.startswith("Verdict: failed: ")
    for miss in (
        "an acked move is not in the replay",
        "the room's results are not the replay's",
        "get-records p99 is",
        "too few requests",
    ):
        assert miss in run.verdict


def test_a_capacity_run_climbs_in_steps_and_says_what_held(load, server):
    run = load(
        f"{example('--processes')} {master_port()} -H {server.url}",
        *["--mix", "class", "-u", "5", "--step-users", "3", "--step-seconds", "1"],
        *("--spawn-rate", "10", "--max-p99", "move-to-ack=60000", "--step-moves", "10"),
    )
    assert (run.code, run.failed) == (0, set()), run.log
    assert re.findall(r"(\d+) players: move-to-ack p99", run.log) == ["3", "5"]
    assert min(map(int, re.findall(r"ms, (\d+) moves", run.log))) >= 10
    assert (run.counts["create-room"], run.counts["join"]) == (2, 5)
    assert run.verdict.startswith("Verdict: holds at least 5 players")


def test_a_slow_step_is_measured_twice_and_an_idle_server_is_not_blamed(load, tmp_path):
    run = load(
        "--shape capacity --step-users 1 --step-seconds 2 --step-moves 2 --moves-per-second 5",
        *("--race-seconds", "30", "--max-p99", "move-to-ack=0.01"),
    )
    assert re.findall(r"(\d+) players?: move-to-ack p99", run.log) == ["1", "1"]
    assert run.verdict.startswith("Verdict: failed: no capacity was measured: "), run.verdict
    assert "the load generator, the network or a noisy machine" in run.verdict
    assert "move-to-ack p99, ms, against players" in (tmp_path / REPORT).read_text()


def test_only_the_key_gets_past_an_addresss_limits_and_the_report_keeps_it_secret(
    load, launch, own_redis, tmp_path
):
    key = "a-key-for-this-test"
    metrics_port = free_port()
    flags = "--load-test-key", key, "--quick-wait", "1s", "--metrics-port", metrics_port
    server = launch("--redis-url", own_redis.url, *flags)
    own_server = example("--metrics-url").replace("9100", str(metrics_port))
    httpx.post(f"{server.url}/v1/players", json={"name": "Ann"}).raise_for_status()
    for bucket in own_redis.client.keys("*:allowance:*"):
        if own_redis.client.pttl(bucket) > 100:
            own_redis.client.pexpire(bucket, 2 * SIGN_UPS.burst * SIGN_UPS.each_ms)

    keyed = f"-u 2 --scorpion-share 0 --stop-after-checks 2 --load-test-key {key}"
    web = f"--web-port {free_port()} --autostart --autoquit 0"
    runs = {
        "keyless": "--shape capacity --step-users 1 --step-seconds 1",
        "quick": f"{keyed} --mix quick",
        "daily": f"{example('--headful')} {web} {keyed} --mix daily --games golf",
        "event": f"{own_server} {keyed} --mix event",
        "mixed": f"{example('--mix')} {keyed} -u 4 --max-p99 move-to-rival=60000",
    }
    # Side by side, since they mostly wait for countdowns.
    with ThreadPoolExecutor() as threads:
        keyless, quick, daily, event, mixed = threads.map(
            lambda name: load(f"{runs[name]} -H {server.url}", folder=tmp_path / name), runs
        )

    assert keyless.code == 1
    assert "holds fewer than 1 player: players were turned away" in keyless.verdict
    assert "too many sign-ups for one address" in keyless.verdict

    assert (quick.code, quick.failed) == (0, set()), quick.log
    assert {"ask-quick-race", "quick-race-wait", "move-to-ack"} <= set(quick.counts)
    report = (tmp_path / "quick" / REPORT).read_text()
    assert key not in report + quick.log + quick.said + server.output

    assert (mixed.code, mixed.failed) == (0, set()), mixed.log
    assert {"create-room", "ask-quick-race"} <= set(mixed.counts)

    assert (daily.code, daily.failed) == (0, set()), daily.log
    assert {"get-daily", "create-attempt", "start-attempt", "get-standings"} <= set(daily.counts)
    assert own_redis.client.keys("*:rehearsal-*golf*:standings")
    assert not own_redis.client.keys("*:daily-*")

    assert (event.code, event.failed) == (0, set()), event.log
    assert "Server at 2 players" in event.said
    assert event.counts["create-event"] == 1
    assert {"create-heat", "get-event", "move-to-ack", "move-to-rival"} <= set(event.counts)


def test_a_threshold_for_no_such_row_is_refused_with_the_rows_that_exist(load, server):
    run = load(f"-H {server.url} --max-p99 ack=5")
    assert run.code == 2
    assert "the rows are move-to-ack" in run.log


def test_an_unknown_game_is_refused_with_the_games_that_exist(load, server):
    run = load(f"-H {server.url} --games tri_peaks=3,klondike=1")
    assert run.code == 2
    assert "got 'klondike=1'; the games are tri_peaks, " in run.log
