import asyncio
import os
import re
import signal
import socket

from tests.operations.programs import ROOT
from tests.operations.scraping import Metrics, events
from tests.support.decks import LADDER_DEAL, LADDER_WIN
from tests.support.servers import tripeaks, wait_for
from tests.support.table import Table


async def test_workers_add_up_and_a_killed_one_s_counts_stay(launch, own_redis, tmp_path):
    temporary = tmp_path / "temporary"
    temporary.mkdir()
    server = launch(
        *("--redis-url", own_redis.url, "--workers", 2, "--metrics-port", 0),
        *("--log-format", "json", "--log-level", "info"),
        env={"TMPDIR": str(temporary)},
    )
    metrics = Metrics.of(server)

    async def reaches(name, value, **labels):
        await asyncio.to_thread(metrics.wait_for, name, value, **labels)

    await reaches("tripeaks_redis_up", 2)
    first, second = (event["pid"] for event in events(server.output, "ready"))
    async with Table(server) as table:
        # A stopped worker accepts nothing, so each gets one of the rooms.
        racers = []
        for other in (second, first):
            os.kill(other, signal.SIGSTOP)
            try:
                racers += await table.race(players=1, deal=LADDER_DEAL)
            finally:
                os.kill(other, signal.SIGCONT)
        for racer in racers:
            await racer.move(*LADDER_WIN[:5])
            await racer.refused("move", race=racer.race, n=9, move=LADDER_WIN[0])
            await racer.refused("shout")
            await racer.person.get(f"/nothing/{racer.code}", expect=404)
        await reaches("tripeaks_players_online", 2)
        for worker in "01":
            await reaches("tripeaks_sockets", 1, worker=worker)
            await reaches("tripeaks_rooms_watched", 1, worker=worker)
            assert metrics.total("process_resident_memory_bytes", worker=worker) > 0

        await racers[1].resign()
        await reaches("tripeaks_races_finished_total", 1)

        os.kill(first, signal.SIGKILL)
        await reaches("tripeaks_sockets", 1)
        await reaches("tripeaks_redis_up", 2)
        [death] = events(server.output, "a worker died")
        assert death["exit_code"] == -signal.SIGKILL
        os.kill(second, signal.SIGSTOP)
        try:
            again = await racers[0].person.join(racers[0].code)
        finally:
            os.kill(second, signal.SIGCONT)
        await again.move(LADDER_WIN[5])
        await again.resign()
        await reaches("tripeaks_races_finished_total", 2)

    await reaches("tripeaks_sockets", 0)
    assert metrics.total("tripeaks_commands_total", type="move", outcome="ack") == 11
    assert metrics.total("tripeaks_move_ack_seconds_bucket", le="+Inf") == 11
    assert metrics.total("tripeaks_move_ack_seconds_sum") > 0
    assert metrics.total("tripeaks_commands_total", type="move", outcome="error") == 2
    assert metrics.total("tripeaks_commands_total", type="unknown") == 2
    assert metrics.total("tripeaks_refusals_total", code="out_of_order") == 2
    assert metrics.total("tripeaks_refusals_total", code="not_found") == 2
    assert metrics.total("tripeaks_http_requests_total", route="/v1/rooms", status="2xx") == 2
    assert metrics.total("tripeaks_http_requests_total", route="unknown", status="4xx") == 2

    names = {re.sub("_(bucket|count|sum)$", "", sample.name) for sample in metrics.samples()}
    page = (ROOT / "docs" / "server-reference.md").read_text("utf-8")
    [table_of_metrics] = [block for block in page.split("\n\n") if block.startswith("| metric |")]
    assert names == set(re.findall(r"`((?:tripeaks|process)_\w+)`", table_of_metrics))

    own_redis.kill()
    await reaches("tripeaks_redis_up", 0)
    await asyncio.to_thread(server.kill)
    assert list(temporary.iterdir()) == []


async def test_a_player_and_a_race_count_once_across_gateways(launch, own_redis):
    gateways = [launch("--redis-url", own_redis.url, "--metrics-port", 0) for _ in range(2)]
    metrics = list(map(Metrics.of, gateways))

    async def online(players):
        for each in metrics:
            await asyncio.to_thread(each.wait_for, "tripeaks_players_online", players)

    def finished():
        return sum(each.total("tripeaks_races_finished_total") for each in metrics)

    async with Table(*gateways) as table:
        ann, bob = await table.race(2, deal=LADDER_DEAL)
        elsewhere = await table.race(1, deal=LADDER_DEAL)
        for gateway in gateways:
            await ann.person.join(elsewhere[0].code, via=gateway)
        await (await table.person("Dee")).watch(ann.code)
        await online(3)
        await asyncio.gather(ann.resign(), bob.resign())
        await asyncio.to_thread(wait_for, finished, "the race to count")
        await bob.close()
        await online(2)
    await online(0)
    assert finished() == 1


def test_a_metrics_port_in_use_is_named(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        done = tripeaks("serve", "--port", 0, "--metrics-port", port, "--data-dir", tmp_path)
    assert done.returncode == 1
    assert f"--metrics-port {port}" in done.stderr
