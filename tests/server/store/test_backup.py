"""Backing up and restoring, as an operator does it."""

import asyncio
import gzip
import os
import stat
import subprocess
from pathlib import Path

import pytest

from tests.server.store.test_redis_access import add_the_documented_user, refusal
from tests.support.backups import contents, refused, run
from tests.support.certificates import Certificates
from tests.support.cluster import Cluster, Node
from tests.support.decks import LADDER_DEAL, LADDER_WIN
from tests.support.docs import shell_block
from tests.support.events import heat, plan
from tests.support.frozen import Frozen
from tests.support.proxy import Proxy
from tests.support.servers import Redis, free_port, wait_for
from tests.support.table import Person, Table
from tripeaks_server.embedded import visit
from tripeaks_server.embedded.download import cached_valkey
from tripeaks_server.store import keys

FORMAT_1 = Frozen(Path(__file__).parents[2] / "format_1")
SAMPLE = Path(__file__).parents[2] / "backup_1" / "sample.backup"
PLAYER = keys.by_id("player", keys.new_id(0))


@pytest.fixture
def file(tmp_path):
    return tmp_path / "tripeaks.backup"


def add_big_keys(client):
    members = [f"member {number}" for number in range(4500)]
    client.hset(keys.ledger("big hash"), mapping=dict.fromkeys(members, "é\0"))
    client.rpush(keys.ledger("big list"), *members)
    client.sadd(keys.ledger("big set"), *members)
    client.zadd(keys.ledger("big zset"), {m: 2**53 - at for at, m in enumerate(members)})
    client.expire(keys.ledger("big list"), 3600)


async def test_a_player_recovers_on_a_restored_backup_and_races_on(tmp_path, file, launch):
    old, new = ("--data-dir", tmp_path / "old"), ("--data-dir", tmp_path / "new")
    async with Table(launch(*old)) as table:
        [ann] = await table.race(1, deal=LADDER_DEAL)
        backed_up = await ann.move(*LADDER_WIN[:5])
        recovery = await ann.person.call("POST", "/v1/players/me/recovery-code", None, 201)
        event = await plan(ann.person)
        waiting = await heat(ann.person, event)
        run("backup", file, *old)
        assert stat.S_IMODE(file.stat().st_mode) == 0o600
        assert "A server is running" in refused("restore", file, *old, "--replace")
        await ann.move(*LADDER_WIN[5:10])

        run("restore", file, *new)
        assert "pass --replace" in refused("restore", file, *new)
        with visit(tmp_path / "new", print) as url:
            restored = launch("--redis-url", url)
            phone = Person(table, restored)
            arrival = await phone.call("POST", "/v1/devices", {"code": recovery["code"]}, 201)
            phone.id, phone.token = arrival["player"]["id"], arrival["token"]
            assert phone.id == ann.id
            assert (await heat(phone, event))["code"] == waiting["code"]
            again = await phone.join(ann.code)
            assert again.board == backed_up
            assert (await again.move(*LADDER_WIN[5:]))["status"] == "won"
            await asyncio.to_thread(restored.stop)


async def test_format_1_passes_unchanged_through_every_kind_of_redis(
    tmp_path, file, own_redis, launch
):
    now = FORMAT_1.load_into(own_redis)
    add_big_keys(own_redis.client)
    before = contents(own_redis.client)
    run("backup", file, "--redis-url", own_redis.url)
    assert contents(own_redis.client) == before

    def pass_through(url):
        run("restore", file, "--redis-url", url)
        file.unlink()
        run("backup", file, "--redis-url", url)

    with Cluster(tmp_path) as cluster:
        pass_through(f"{cluster.url},127.0.0.1:{cluster.masters[1].port}")
        assert all(master.client.dbsize() for master in cluster.masters)

    with Node(tmp_path / "sharded") as node, Proxy(node.url) as proxy:
        node.cluster("ADDSLOTSRANGE", 0, 16383)
        wait_for(lambda: "cluster_state:ok" in node.cluster("INFO"), "the slots")
        proxy.rewrites = {b"cluster_enabled:1": b"cluster_enabled:0"}
        pass_through(proxy.url.replace("http", "redis"))

    tls, port = Certificates(tmp_path), free_port()
    with Redis(tmp_path / "tls", *tls.redis_flags(port)) as locked:
        user = add_the_documented_user(locked.client)
        pass_through(f"rediss://{user}@127.0.0.1:{port}/2?ssl_ca_certs={tls.authority}")

    with Redis(tmp_path / "valkey", binary=cached_valkey(print)) as last:
        run("restore", file, "--redis-url", last.url)
        assert contents(last.client) == before
        async with Table(gateway := launch("--redis-url", last.url)) as table:
            await FORMAT_1.check_answers(table, last, now)
        gateway.stop()


def test_only_our_keys_are_saved_and_replaced(own_redis, file):
    client, place = own_redis.client, ("--redis-url", own_redis.url)
    client.mset({"shop:cart": "theirs", "tp1:cart": "theirs"})
    assert "holds no players" in refused("backup", file, *place)
    client.rpush(keys.stock("deals"), "a deal is no loss")
    run("restore", SAMPLE, *place)
    client.hset(PLAYER, "name", "Ann")
    before = contents(client)
    run("backup", file, *place)
    assert b"theirs" not in gzip.decompress(file.read_bytes())

    client.mset({keys.ledger("later"): "1", keys.FORMAT_KEY: "99"})
    assert "format 99, from a newer release" in refused("backup", file, *place)
    run("restore", file, *place, "--replace")
    assert contents(client) == before


def test_an_idle_gateway_is_seen_and_a_redis_that_hides_it_is_not_trusted(own_redis, launch):
    restore = "restore", SAMPLE, "--redis-url"
    gateway = launch("--redis-url", own_redis.url)
    wait_for(own_redis.client.pubsub_shardchannels, "the gateway to listen")
    assert "A server is running" in refused(*restore, own_redis.url)
    gateway.stop()
    own_redis.client.execute_command("ACL", "SETUSER", "default", "-pubsub")
    assert "pass --servers-stopped" in refused(*restore, own_redis.url)
    run(*restore, own_redis.url, "--servers-stopped")


def test_a_bad_file_is_named_and_changes_nothing(own_redis, tmp_path, file):
    whole = SAMPLE.read_bytes()
    text = gzip.decompress(whole)
    lines = text.splitlines(keepends=True)
    own_redis.client.set(keys.ledger("kept"), "1")
    own_redis.client.save()
    before = contents(own_redis.client)

    def edited(old, new):
        return gzip.compress(text.replace(old, new))

    for bad, cause in [
        (b"", "is empty"),
        (b"Dear diary", "is not a Tri Peaks backup"),
        (gzip.compress(b"Dear diary"), "is not a Tri Peaks backup"),
        ((tmp_path / "redis" / "dump.rdb").read_bytes(), "Restoring an .rdb"),
        (text, "has been unpacked"),
        (whole[:-1], "is cut short"),
        (whole[: len(whole) // 2], "is cut short"),
        (gzip.compress(b"".join(lines[:-1])), "is cut short"),
        (gzip.compress(b"".join(lines[:2] + lines[3:])), "is damaged"),
        (whole[:-6] + bytes([whole[-6] ^ 1]) + whole[-5:], "is damaged"),
        (whole + whole, "is damaged"),
        (edited(b"tp1:{ledger}:string", b"shop:cart"), "is damaged"),
        (edited(b'"-1"', b'"few"'), "is damaged"),
        (edited(b'backup":1', b'backup":2'), "version 2, from a newer release"),
        (edited(b'format":2', b'format":99'), "format 99, from a newer release"),
    ]:
        file.write_bytes(bad)
        assert cause in refused("restore", file, "--redis-url", own_redis.url, "--replace")
        assert cause in refused("restore", file, "--data-dir", tmp_path / "new")
    assert contents(own_redis.client) == before
    assert not (tmp_path / "new").exists()


def test_a_backup_harms_no_file(own_redis, tmp_path):
    folder = tmp_path / "backups"
    folder.mkdir()
    notes, earlier, place = folder / "notes", folder / "earlier", ("--redis-url", own_redis.url)
    notes.write_text("Dear diary")
    earlier.write_bytes(SAMPLE.read_bytes())
    own_redis.client.xadd(keys.ledger("stream"), {"from": "elsewhere"})

    assert "is not a Tri Peaks backup" in refused("backup", notes, *place)
    assert "No such file or directory" in refused("backup", folder / "no" / "such", *place)
    assert "is a stream" in refused("backup", earlier, *place)
    wrong = refused("backup", earlier, "--redis-url", own_redis.url.replace("//", "//a:hunter2@"))
    assert "invalid username-password" in wrong
    assert "hunter2" not in wrong
    found = {each: each.read_bytes() for each in folder.iterdir()}
    assert found == {notes: b"Dear diary", earlier: SAMPLE.read_bytes()}


async def test_neither_an_empty_folder_nor_another_server_s_replaces_a_backup(
    tmp_path, file, launch
):
    good, other = ("--data-dir", tmp_path / "good"), ("--data-dir", tmp_path / "other")
    async with Table(launch(*good)) as table:
        await table.race(1, deal=LADDER_DEAL)
        run("backup", file, *good)
        run("backup", file, *good)
    saved = file.read_bytes()

    async with Table(gateway := launch(*other)) as table:
        assert "holds no players" in refused("backup", file, *other)
        await table.race(1, deal=LADDER_DEAL)
    await asyncio.to_thread(gateway.stop)
    assert "is a backup of other data" in refused("backup", file, *other)
    assert file.read_bytes() == saved

    file.write_bytes(saved[:-10])  # One that can't be restored is no loss.
    run("backup", file, *other)


@pytest.mark.parametrize("mark", ["two", "0", ""])
def test_a_spoiled_format_mark_is_named(own_redis, file, mark):
    own_redis.client.set(keys.FORMAT_KEY, mark)
    assert "no format's number" in asyncio.run(refusal(own_redis.url))
    assert "no format's number" in refused("backup", file, "--redis-url", own_redis.url)


def test_an_unfinished_restore_does_not_pass_for_whole(own_redis, file):
    client, place = own_redis.client, ("--redis-url", own_redis.url)
    client.mset({keys.ledger(f"filler:{number}"): "x" * 10_000 for number in range(400)})
    client.set(keys.FORMAT_KEY, 2)
    client.hset(PLAYER, "name", "Ann")
    before = contents(client)
    run("backup", file, *place)

    client.config_set("maxmemory", 3_000_000)
    assert "Nothing was changed" in refused("restore", file, *place, "--replace")
    assert contents(client) == before
    client.config_set("maxmemory", 4_100_000)
    assert "Redis is full" in refused("restore", file, *place, "--replace")
    why = "a restore has not finished; if it has stopped, run `tripeaks restore` again"
    assert asyncio.run(refusal(own_redis.url)) == f"can't use Redis at {own_redis.url}: {why}"

    client.config_set("maxmemory", 0)
    with Proxy(own_redis.url) as proxy:
        proxy.lose(b"filler:")
        cut_short = refused("restore", file, "--redis-url", proxy.url.replace("http", "redis"))
    assert "The restore did not finish" in cut_short
    assert "restore has not finished" in refused("backup", file, *place)

    run("restore", file, *place)
    assert contents(client) == before


@pytest.mark.parametrize("appendonly", ["yes", "no"])
def test_an_rdb_is_restored_as_the_docs_say(tmp_path, file, appendonly):
    def follow_the_docs(holding, **variables):
        script = ["sh", "-ec", shell_block("operations.md", holding)]
        subprocess.run(script, cwd=tmp_path, env=os.environ | variables, check=True, timeout=60)

    with Redis(tmp_path / "redis", "--appendonly", appendonly) as redis:
        redis.client.set(keys.ledger("when"), "in the snapshot")
        redis.client.hset(PLAYER, "name", "Ann")
        redis.client.save()
        (tmp_path / "redis" / "dump.rdb").rename(tmp_path / "backup.rdb")
        redis.client.set(keys.ledger("when"), "later")
        redis.client.save()
        redis.kill()
        follow_the_docs("before-restore", REDIS_DIR=tmp_path / "redis")
        redis.start()
        assert redis.client.get(keys.ledger("when")) == "in the snapshot"

    follow_the_docs("mkdir -m 700", NEW_DATA_DIR=tmp_path / "new")
    run("backup", file, "--data-dir", tmp_path / "new")
    assert b"in the snapshot" in gzip.decompress(file.read_bytes())
