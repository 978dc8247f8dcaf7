"""The default limits, on two gateways behind a trusted proxy. Each test has its own addresses."""

import asyncio
import itertools
import json
import re
from ipaddress import ip_address, ip_network
from pathlib import Path

import pytest

from tests.support.decks import LADDER_DEAL, LADDER_WIN
from tests.support.lines import HEALTH
from tests.support.servers import Gateway, Redis, tripeaks
from tests.support.table import Table, start
from tripeaks_server.gateway.requests import address_of
from tripeaks_server.gateway.server import _in_both_families
from tripeaks_server.service.limits import allowances
from tripeaks_server.store import keys
from tripeaks_server.store.identity import usage
from tripeaks_server.store.room.deadlines import lease_of

KEY = "sixteen-characters"
_numbers = itertools.count(1)


@pytest.fixture(scope="module")
def guarded(tmp_path_factory):
    with Redis(tmp_path_factory.mktemp("limits")) as redis:
        flags = "--redis-url", redis.url, "--trusted-proxies", "127.0.0.0/8", "--load-test-key", KEY
        with Gateway(*flags) as first, Gateway(*flags) as second:
            yield redis, first, second


@pytest.fixture
def address():
    return f"192.0.2.{next(_numbers)}"


@pytest.fixture
async def school(guarded, address):
    async with Table(*guarded[1:], headers={"X-Forwarded-For": address}) as table:
        yield table


@pytest.fixture
def use_up(guarded):
    """Empties a bucket for a minute, so that no test depends on how fast it runs."""

    def empty(allowance, who):
        lasts_ms = allowance.burst * allowance.each_ms + 60_000
        guarded[0].client.set(usage._key("allowance", allowance.what, who), "", px=lasts_ms)

    return empty


async def refusal(person, method, path, body=None):
    response = await person.request(method, path, body)
    assert response.status_code == 429, response.text
    assert f"try again in {response.headers['retry-after']} s" in response.json()["detail"]
    return response.json()["detail"]


async def test_a_classroom_of_40_behind_one_address_meets_no_limit(school):
    async def four_friends():
        sockets = await school.race(4, deal=LADDER_DEAL)
        for socket in sockets:
            await socket.person.get("/v1/rooms/CCCCCC", expect=404)
            await socket.person.watch(socket.code)
            await socket.person.create_room(deal=LADDER_DEAL)
            await socket.move(*LADDER_WIN[:3])
            await socket.resign()
        for socket in sockets:
            await socket.results()
            await socket.person.get(f"/v1/races/{socket.race}/analysis")

    await asyncio.gather(*(four_friends() for _ in range(10)))


async def test_sign_ups_are_counted_across_gateways_and_spare_other_addresses(school, guarded):
    allowed = 0
    while (await school.stranger().request("POST", "/v1/players", {"name": "A"})).is_success:
        allowed += 1
        assert allowed < 2 * allowances.SIGN_UPS.burst, "each gateway counts for itself"
    assert allowed >= allowances.SIGN_UPS.burst
    async with Table(guarded[1], headers={"X-Forwarded-For": "198.51.100.1"}) as elsewhere:
        await elsewhere.person()


async def test_only_a_trusted_proxy_can_name_the_address(guarded, launch, use_up, address):
    use_up(allowances.SIGN_UPS, address)
    use_up(allowances.SIGN_UPS, "127.0.0.1")
    direct = launch("--redis-url", guarded[0].url)
    for gateway, claimed in ((direct, "198.51.100.2"), (guarded[1], f"198.51.100.2, {address}")):
        async with Table(gateway, headers={"X-Forwarded-For": claimed}) as table:
            await refusal(table.stranger(), "POST", "/v1/players", {"name": "A"})


def test_a_trusted_proxy_is_known_by_its_ipv6_spelling_too():
    trusted = map(ip_network, _in_both_families(["10.0.0.0/8", "::1/128"]))
    assert [ip_address("::ffff:10.1.2.3") in network for network in trusted] == [False, False, True]


async def test_all_of_a_players_tabs_follow_a_move_from_one_read(school, guarded):
    [ann] = await school.race(1, deal=LADDER_DEAL)
    tabs = [await ann.person.join(ann.code) for _ in range(10)]
    guarded[0].client.config_resetstat()
    await ann.move(LADDER_WIN[0])
    for tab in tabs:
        await tab.until(lambda s: s.board == ann.board)
    # Each load of a race reads its hash at least once.
    assert guarded[0].client.info("commandstats")["cmdstat_hmget"]["calls"] < len(tabs)


def test_an_ipv6_network_is_one_address():
    assert address_of("2001:db8::1") == address_of("2001:db8::f:2") != address_of("2001:db8:0:1::1")
    assert address_of("::ffff:192.0.2.1") == "192.0.2.1"


@pytest.mark.parametrize(
    ("allowance", "method", "path", "body"),
    [
        (allowances.REQUESTS, "GET", "/v1/players/me", None),
        (allowances.NEW_ROOMS[0], "POST", "/v1/rooms", {}),
        (allowances.NEW_ROOMS[1], "POST", "/v1/challenges", {}),
        (allowances.NEW_RACES[0], "POST", "/v1/rooms/{code}/commands", {"type": "start"}),
        (allowances.NEW_RACES[1], "POST", "/v1/rooms/{code}/commands", {"type": "ready"}),
        (allowances.TRANSFER_OFFERS, "POST", "/v1/players/me/transfers", {}),
        (allowances.TRANSFER_CLAIMS, "POST", "/v1/devices", {"code": "CCCCCCCCCC"}),
        (allowances.SOLVER_SECONDS, "GET", "/v1/races/{race}/analysis", None),
        (allowances.QR_CODES, "GET", "/r/{code}/qr.svg?origin=http://a", None),
        (allowances.EXPORTS, "GET", "/v1/players/me/export", None),
    ],
    ids=lambda value: f"{value.what} by {value.holder}" if hasattr(value, "what") else "",
)
async def test_a_refusal_names_its_limit(school, address, use_up, allowance, method, path, body):
    [ann] = await school.race(1)
    await ann.resign()
    await ann.results()
    use_up(allowance, address if allowance.holder == "address" else ann.id)
    why = await refusal(ann.person, method, path.format(code=ann.code, race=ann.race), body)
    assert f"too many {allowance.what} for one {allowance.holder}" in why
    await ann.person.get("/readyz")


async def test_a_whole_school_is_charged_once_for_the_same_qr_code(school, address, use_up):
    ann, path = await school.person("Ann"), "/e/fair/qr.svg?origin=http://a"
    first = await ann.request("GET", path)
    use_up(allowances.QR_CODES, address)
    again = await ann.request("GET", path)
    assert (again.status_code, again.text) == (200, first.text)


async def test_analysis_is_charged_by_the_solvers_time_and_once_a_race(
    school, guarded, address, use_up
):
    allowance, redis = allowances.SOLVER_SECONDS, guarded[0].client
    bucket = usage._key("allowance", allowance.what, address)

    async def seconds_charged_for(game):
        # A bucket is the time at which it will be full again, which the test's own pace can't move.
        [ann] = await school.race(1, game=game, deal={"kind": "seed", "seed": "1"})
        await ann.resign()
        redis.set(bucket, "", px=allowance.burst * allowance.each_ms // 2)
        full_at, path = redis.pexpiretime(bucket), f"/v1/races/{ann.race}/analysis"
        first = await ann.person.get(path)
        charged_ms = redis.pexpiretime(bucket) - full_at
        use_up(allowance, address)
        assert await ann.person.get(path) == first
        return charged_ms / allowance.each_ms

    quick, slow = (
        await seconds_charged_for("tri_peaks"),
        await seconds_charged_for("triple_scorpion"),
    )
    assert 0 < quick < 1, "not the second that was paid beforehand"
    assert quick < slow


async def test_a_guesser_learns_nothing_and_locks_nobody_out_of_a_race(school, address, use_up):
    [ann] = await school.race(1)
    guesser = await school.person("Eve")
    for _ in range(2 * allowances.WRONG_ROOM_CODES.burst):
        if (response := await guesser.request("GET", "/v1/rooms/CCCCCC")).status_code != 404:
            break
    assert "too many wrong room codes" in response.text

    use_up(allowances.WRONG_ROOM_CODES, address)
    for code in (ann.code, "CCCCCC"):
        await refusal(guesser, "GET", f"/v1/rooms/{code}")
        await refusal(guesser, "POST", f"/v1/rooms/{code}/commands", {"type": "join"})
        assert await (await guesser.knock(code, role="spectator")).closed() == 4001
        assert "challenges you" not in (await guesser.request("GET", f"/r/{code}")).text
    assert (await ann.person.join(ann.code)).board == ann.board


async def test_a_players_sockets_count_across_gateways_until_they_close_or_die(
    school, guarded, launch
):
    doomed = launch("--redis-url", guarded[0].url, "--lease", "3s")
    [ann] = await school.room(1)
    for _ in range(allowances.MOST_SOCKETS["player"] - 1):
        await ann.person.join(ann.code, via=doomed)
    extra = await ann.person.knock(ann.code)
    assert await extra.closed() == 4001
    assert "too many sockets for one player" in extra.messages[0]["message"]

    async def let_in():
        async with asyncio.timeout(20):
            while (await ann.person.knock(ann.code)).messages[0]["type"] != "snapshot":  # noqa: ASYNC110
                await asyncio.sleep(0.1)

    await ann.close()
    await let_in()
    doomed.kill()
    await let_in()


async def test_connections_that_say_nothing_are_counted_and_then_closed(
    school, guarded, address, launch
):
    stranger, most = school.stranger(), allowances.MOST_SOCKETS["address"]
    flags = "--redis-url", guarded[0].url, "--trusted-proxies", "127.0.0.1", "--patience", "3s"
    stranger.gateway = launch(*flags)
    # As if another gateway held all but one.
    guarded[0].client.hset(usage._key("sockets", address), lease_of("another"), most - 1)
    leases = keys.deadlines(usage.partition_of_sockets(address))
    guarded[0].client.zadd(leases, {lease_of("another"): 2**50})
    silent = [await stranger.connect("CCCCCC") for _ in range(2)]

    async def answer_to(start_of_request):
        reader, writer = await asyncio.open_connection("127.0.0.1", stranger.gateway.port)
        writer.write(start_of_request)
        answer = await reader.read()
        writer.close()
        return answer

    get, post = HEALTH, b"POST /v1/players HTTP/1.1\r\nHost: x\r\n"
    last_chunk = post + b"Transfer-Encoding: chunked\r\n\r\n0\r\n"
    idle, slow_head, slow_body, long_head, long_tail, many = await asyncio.gather(
        answer_to(b""),
        answer_to(b"GET / HTTP/1.1\r\nHost: a"),
        answer_to(get + post + b"Content-Length: 9\r\n\r\n{"),
        answer_to(b"GET / HTTP/1.1\r\nA: ".ljust(65_537, b"a")),
        answer_to(last_chunk + b"A: ".ljust(65_537, b"a")),
        answer_to(get * 1000),
    )
    assert idle == b""
    assert b"did not arrive whole within 3 s" in slow_head
    assert b"did not arrive whole within 3 s" in slow_body
    for answer in (long_head, long_tail):
        assert json.loads(answer.partition(b"\r\n\r\n")[2])["code"] == "too_large"
    assert 16 < many.count(b" 200 OK") < 200
    assert sorted([await socket.closed() for socket in silent]) == [4001, 4002]


@pytest.mark.parametrize("depth", [17, 5000])
async def test_deep_json_is_refused(school, depth):
    content = '{"name":' + "[" * (depth - 1) + "]" * (depth - 1) + "}"
    problem = await school.stranger().call("POST", "/v1/players", expect=422, content=content)
    assert "nested too deeply" in problem["detail"]


async def test_a_load_tests_players_pass_the_addresss_limits_and_leave_nothing_for_long(
    school, guarded, address, use_up
):
    ann = await school.person()
    for allowance in (allowances.SIGN_UPS, allowances.NEW_ROOMS[1], allowances.NEW_RACES[1]):
        use_up(allowance, address)
    redis = guarded[0].client
    async with Table(guarded[1], headers=school.headers | {"Tripeaks-Load-Test-Key": KEY}) as test:
        [tester] = await test.race(1, deal=LADDER_DEAL)
        await tester.move(*LADDER_WIN)
        await tester.results()
        for key in (keys.by_id("player", tester.id), keys.by_id("race", tester.race)):
            assert 0 < redis.ttl(key) <= 3600

        rival = await ann.join(tester.code)
        await start(tester, rival)
        await asyncio.gather(tester.resign(), rival.resign())
        await rival.results()
        assert redis.ttl(keys.by_id("race", rival.race)) > 3600
        assert (await ann.get("/v1/players/me/history"))["total"] == 1
        assert (await ann.get("/v1/players/me/rivals"))["total"] == 0
        export = await tester.person.get("/v1/players/me/export")
        assert (export["player"]["bot"], export["records"], export["races"]) == (True, [], [])

        daily = await ann.get("/v1/daily/tri_peaks")
        for path in ("/v1/challenges", f"/v1/challenges/{daily['id']}/attempts"):
            assert (await tester.person.call("POST", path, {}, 403))["code"] == "not_for_load_tests"
        use_up(allowances.NEW_ROOMS[0], tester.id)
        await refusal(tester.person, "POST", "/v1/rooms", {})


async def test_a_wrong_load_test_key_is_refused(guarded, server):
    for gateway, key in ((guarded[1], KEY + "!"), (server, KEY), (server, "")):
        async with Table(gateway, headers={"Tripeaks-Load-Test-Key": key}) as table:
            problem = await table.stranger().call("POST", "/v1/players", {"name": "A"}, 401)
            assert "load-test key" in problem["detail"]


@pytest.mark.parametrize(
    ("flag", "cause"),
    [("--trusted-proxies=*", "networks like"), ("--load-test-key=a", "16 or more")],
)
def test_an_unsafe_setting_is_refused(flag, cause):
    done = tripeaks("serve", flag)
    assert (done.returncode, cause in done.stderr) == (2, True)


def test_the_manual_has_every_limit_with_its_default():
    page = (Path(__file__).parents[3] / "docs" / "limits.md").read_text()
    rows = re.sub(r"(?<=\d),", "", page)
    for value in vars(allowances).values():
        for one in value if isinstance(value, tuple) else [value]:
            if isinstance(one, allowances.Allowance):
                assert f"| {one.what} | {one.holder} | {one.burst} | {one.a_minute} |" in rows
    for holder, most in allowances.MOST_SOCKETS.items():
        assert f"| sockets | {holder} | {most} |" in rows
