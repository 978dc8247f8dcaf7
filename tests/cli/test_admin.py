"""`tripeaks admin`, beside two running gateways."""

import asyncio
import json
from pathlib import Path

import pytest
from click.testing import CliRunner

from tests.support import challenges, events
from tests.support.decks import DRAW
from tests.support.dumps import all_text
from tests.support.frozen import Frozen
from tests.support.servers import Gateway, Redis
from tests.support.table import Table, start
from tripeaks_client import AsyncClient, Refused
from tripeaks_server.cli import main
from tripeaks_server.cli.server import serve
from tripeaks_server.domain.challenge.challenge import DAY_MS
from tripeaks_server.store import keys
from tripeaks_server.store.gateway_settings import DEFAULT_SETTINGS

ME = "/v1/players/me"


class Admin:
    def __init__(self, redis):
        self.url = redis.url

    async def run(self, *arguments, exit_code=0):
        typed = ["admin", "--redis-url", self.url, *arguments]
        result = await asyncio.to_thread(CliRunner().invoke, main, typed, catch_exceptions=False)
        assert result.exit_code == exit_code, result.output
        return result

    async def json(self, *arguments):
        return json.loads((await self.run(*arguments, "--json")).stdout)

    async def refusal(self, *arguments, exit_code=1):
        return (await self.run(*arguments, exit_code=exit_code)).stderr


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("admin")
    (folder / "words.txt").write_text("turnip\n")
    with Redis(folder) as redis:
        flags = "--redis-url", redis.url, "--no-rate-limits", "--keep-rooms", "200d"
        flags += "--blocked-words", folder / "words.txt", "--trusted-proxies", "127.0.0.1"
        with Gateway(*flags) as first, Gateway(*flags) as second:
            yield redis, first, second


@pytest.fixture
def admin(site):
    return Admin(site[0])


@pytest.fixture
async def table(site):
    async with Table(*site[1:]) as table:
        yield table


def chat_of(socket):
    last = max(at for at, each in enumerate(socket.messages) if each["type"] == "snapshot")
    later = [each["line"] for each in socket.messages[last:] if each["type"] == "chat"]
    return [(line["name"], line["text"]) for line in socket.messages[last]["chat"] + later]


async def test_a_new_name_reaches_all_that_showed_the_old_one(admin, table, site):
    bob, zed = await table.person("Bob"), await table.person("Zebedee")
    challenge = await challenges.set_challenge(bob)
    await challenges.attempt(zed, challenge)
    haunted = await challenges.begin(bob, challenge)
    code = await bob.create_room(countdown_s=0, series={"kind": "first_to", "wins": 3})
    host, guest = await bob.join(code), await zed.join(code)
    await guest.do("say", text="hello")
    await start(host, guest)
    await asyncio.gather(challenges.finish(host), challenges.finish(guest))
    old = host.race
    await start(host, guest)
    other = await bob.join(await bob.create_room())
    passer_by = await zed.join(other.code)
    await passer_by.do("say", text="bye")
    await passer_by.do("leave")

    assert (await admin.json("rename", f" {zed.id.upper()}", "Bob"))["was"] == "Zebedee"
    for socket in (host, guest):
        await socket.until(lambda s: chat_of(s) == [("Bob (2)", "hello")])
    await other.until(lambda s: chat_of(s) == [("Bob (2)", "bye")])
    await haunted.until(lambda s: "Zebedee" not in str(s.room))
    assert "Zebedee" not in all_text(site[0].client)
    assert [run["name"] for run in (await bob.get(f"/v1/races/{old}"))["runs"]] == [
        "Bob",
        "Bob (2)",
    ]
    assert challenges.standings(await challenges.view(bob, challenge)) == [("Bob", 1)]
    await asyncio.gather(challenges.finish(host, DRAW), challenges.finish(guest, DRAW))
    assert {row["name"] for row in host.room["series"]["table"]} == {"Bob", "Bob (2)"}

    assert "the most is 24" in await admin.refusal("rename", zed.id, "x" * 25, exit_code=2)
    assert "no player has the id" in await admin.refusal("rename", "}\x1b[2J", "Ann")


async def test_it_shows_who_is_there_and_prints_their_names_as_text(admin, table):
    before = (await admin.json("status"))["races_today"]
    name = "[red]Qu\u200fin\u200bn\u0430"
    quinn = await table.person(name)
    socket = await quinn.join(await quinn.create_room(countdown_s=0, title="[red]Club"))
    await start(socket)
    await challenges.finish(socket)

    status = await admin.json("status")
    assert {"id": quinn.id, "name": name, "rooms": [socket.code]} in status["online"]
    assert (status["races_today"], status["redis"]["used_bytes"] > 0) == (before + 1, True)
    [room] = [each for each in (await admin.json("rooms"))["rooms"] if each["host"] == quinn.id]
    assert (room["code"], room["phase"], room["title"]) == (socket.code, "results", "[red]Club")
    assert "[red]Club" in (await admin.run("rooms")).stdout
    for arguments in (["status"], ["rooms"], ["find", "QUINNA"], ["find", quinn.id]):
        shown = (await admin.run(*arguments)).stdout
        assert quinn.id in shown
        assert "[red]Qu\\u200fin\\u200bn\u0430" in shown
    assert await admin.json("find", "nobody") == {"players": [], "total": 0}

    await admin.run("delete", quinn.id)
    assert await socket.closed() == 4501
    assert (await admin.json("find", "quinn"))["total"] == 0


async def test_a_ban_closes_sockets_says_until_when_and_ends(admin, table, site):
    ann, zed = await table.race()
    await zed.do("say", text="boo")
    async with AsyncClient(site[1].url, zed.person.token) as sdk, sdk.join(zed.code) as connection:
        until = (await admin.json("ban", zed.id, "--for", "2h"))["banned_until"]
        with pytest.raises(Refused, match="you are banned from this server until 20"):
            await connection.wait_until(lambda: False, timeout=20)
    assert (await zed.closed(), zed.messages[-1]["code"]) == (4507, "banned")
    await ann.until(lambda s: not s.seat(zed.id) and not chat_of(s))
    await ann.until(lambda s: s.progress[zed.id]["status"] == "resigned")
    again = await zed.person.knock(zed.code)
    assert (await again.closed(), again.messages[0]["retry"]) == (4507, False)
    refusal = await zed.person.call("POST", "/v1/rooms", {}, 403)
    assert refusal["detail"] == zed.messages[-1]["message"]
    await zed.person.get(f"{ME}/export")
    assert [(b["id"], b["banned_until"]) for b in (await admin.json("bans"))["bans"]] == [
        (zed.id, until)
    ]
    # The command kept to the gateways' lifetimes, and not to the usual ones.
    assert site[0].client.pttl(keys.room(zed.code)) > 200 * DAY_MS

    assert 7000 < site[0].client.ttl(keys.by_id("ban", zed.id)) <= 7200
    await admin.run("unban", zed.id)
    await zed.person.join(zed.code)
    assert "no banned player" in await admin.refusal("unban", zed.id)


async def test_an_address_is_banned_by_its_hash_until_all_its_bans_are_lifted(admin, table, site):
    async with Table(*site[1:], headers={"X-Forwarded-For": "203.0.113.7"}) as house:
        zed, twin, neighbour = [await house.person() for _ in range(3)]
        ann = await table.person()
        code = await ann.create_room()
        near, far = await neighbour.join(code), await ann.join(code)
        assert not (await admin.run("ban", zed.id, "--address")).stderr
        await admin.run("ban", twin.id, "--address", "--for", "1h")
        assert await near.closed() == 4507
        await far.do("ready")
        refusal = await house.stranger().call("POST", "/v1/players", {"name": "New"}, 403)
        assert "your address is banned" in refusal["detail"]
        assert "203.0.113" not in all_text(site[0].client)

        await zed.call("DELETE", ME)
        await admin.run("unban", zed.id)
        await neighbour.get(ME, expect=403)
        await admin.run("unban", twin.id)
        await neighbour.get(ME)

    assert "server's own machine" in (await admin.run("ban", ann.id, "--address")).stderr
    await admin.run("unban", ann.id)
    site[0].client.delete(keys.by_id("address", ann.id))
    assert "is not known" in await admin.refusal("ban", ann.id, "--address")
    await ann.get(ME)


async def test_a_struck_entry_is_unlisted_no_win_and_no_second_chance(admin, table, site):
    zed, bob = await table.person("Zed"), await table.person("Bob")
    daily = (await zed.get("/v1/daily/tri_peaks"))["id"]
    doc = challenges.stored(site[0], daily)
    doc["settings"]["countdown_s"] = 0
    site[0].client.set(challenges.doc_key(daily), json.dumps(doc), keepttl=True)
    await challenges.attempt(bob, daily, moves=())
    best = await challenges.begin(zed, daily)
    while best.board["legal"][0] == DRAW:
        await best.move(DRAW)
    await challenges.finish(best, best.board["legal"][0])
    assert zed.id in (await admin.run("leaderboard")).stdout
    assert (await zed.get(f"{ME}/records"))["records"][0]["wins"] == 1

    assert (await admin.json("strike", zed.id))["struck_from"] == [daily]
    seen = await challenges.view(zed, daily)
    assert (challenges.standings(seen), seen["attempt"]["ranked"]) == ([("Bob", 1)], False)
    assert (await zed.get(f"{ME}/records"))["records"][0]["wins"] == 0
    await challenges.ask_for_attempt(zed, daily, expect=409)
    assert "not listed" in await admin.refusal("strike", zed.id, "Tri-Peaks")
    await admin.run("strike", bob.id, f"{site[1].url}/c/{daily}")


async def test_closing_a_room_ends_its_sockets_and_its_race(admin, table, site):
    ann, bob = await table.race()
    await ann.move(DRAW)
    await admin.run("close", f"{site[1].url}/r/{ann.code.lower()}")
    assert [await ann.closed(), await bob.closed()] == [4504, 4504]
    await ann.person.command(ann.code, "move", 404, race=ann.race, n=2, move=DRAW)
    assert not site[0].client.keys(f"*{ann.race}*")
    assert "there is no room" in await admin.refusal("close", ann.code)


async def test_closing_an_event_deletes_it_with_its_waiting_heats(admin, table, site):
    ann = await table.person("Ann")
    event = await events.plan(ann)
    [waiting] = await events.seated([ann], event)
    await admin.run("close", f"{site[1].url}/e/{event['id']}/screen")
    assert await waiting.closed() == 4504
    assert not site[0].client.keys(f"*{event['id']}*")
    assert (await ann.get(f"{ME}/events"))["events"] == []
    assert "there is no event" in await admin.refusal("close", event["id"].upper())


async def test_a_blocked_word_gets_into_no_name_chat_or_title(table):
    refusal = await table.stranger().call("POST", "/v1/players", {"name": "Mr Turnip"}, 422)
    assert refusal["detail"] == "name: has a word that this server does not allow"
    [ann] = await table.room(1)
    await ann.person.call("PATCH", ME, {"name": "TURN1P"}, 422)
    assert (await ann.refused("say", text="you turnip"))["code"] == "invalid_message"
    await ann.do("say", text="turnips")
    assert chat_of(ann) == [("Player A", "turnips")]
    titled = {"title": "Turnip club"}
    refusal = await ann.person.call("POST", "/v1/rooms", titled, 422)
    assert refusal["detail"] == "title: has a word that this server does not allow"
    assert (await ann.refused("configure", settings=titled))["reason"] == "blocked_word"


async def test_release_1s_players_are_found_and_renamed_with_no_gateway(own_redis):
    frozen, admin = Frozen(Path(__file__).parents[1] / "format_1"), Admin(own_redis)
    frozen.load_into(own_redis)
    rooms = (await admin.json("rooms"))["rooms"]
    assert {room["code"] for room in rooms} >= set(frozen.known["rooms"].values())
    [ann] = (await admin.json("find", "ann"))["players"]
    await admin.run("rename", ann["id"], "Somebody")
    assert f'"{ann["name"]}"' not in all_text(own_redis.client).replace("\\", "")


def test_the_usual_terms_are_those_of_serve():
    defaults = serve.command.make_context("serve", []).params
    usual = DEFAULT_SETTINGS.lifetimes
    kept = [defaults[f"keep_{what}"] for what in ("rooms", "replays", "players")]
    assert kept == [usual.room_ms, usual.replay_ms, usual.player_ms]
