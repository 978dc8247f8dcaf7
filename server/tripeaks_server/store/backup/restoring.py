"""Putting a backup in place of our keys.

From the first write to the last, the format's key holds a sentence in place of its number. No
release starts on that, so a restore that is cut short leaves nothing that could pass for whole.
"""

import asyncio
import secrets
from collections.abc import Iterable, Iterator
from itertools import chain

from tripeaks_server.store import keys
from tripeaks_server.store.backup.file import Backup, Piece
from tripeaks_server.store.backup.keyspace import MOST_BYTES, Keyspace
from tripeaks_server.store.formats import UNFINISHED, is_unfinished
from tripeaks_server.store.redis.connection import RedisCall
from tripeaks_server.store.redis.router import Router
from tripeaks_server.store.redis.slots import tag_of
from tripeaks_server.store.redis_checks import StoreError
from tripeaks_server.store.transactions import Transaction

_MOST_PIECES = 1000
_WRITES = {"string": "SET", "hash": "HSET", "list": "RPUSH", "set": "SADD", "zset": "ZADD"}


async def has_data(keyspace: Keyspace) -> bool:
    """Whether a restore would lose anything. A server that nobody has visited has only deals."""
    if is_unfinished(await keyspace.router.command("GET", keys.FORMAT_KEY)):
        return False
    async for found in keyspace.scan():
        if not found[0].startswith(keys.stock("")):
            return True
    return False


def could_hold(keyspace: Keyspace, backup: Backup) -> bool:
    """False if the backup's text alone is more than Redis may keep."""
    router, limits = keyspace.router, [int(info.get("maxmemory", 0)) for info in keyspace.infos]
    hides_shards = router.is_sharded and not router.is_cluster
    return hides_shards or not all(limits) or backup.size <= sum(limits)


async def begin(keyspace: Keyspace) -> str:
    """Marks the data as half restored, even in a full Redis. Returns the mark, for `restore`."""
    mark = f"{UNFINISHED} ({secrets.token_hex(4)})"
    marking = Transaction(keyspace.router)
    marking.write("SET", keys.FORMAT_KEY, mark)
    marking.write("DEL", keys.MIGRATING_KEY)
    await marking.commit()
    return mark


async def restore(keyspace: Keyspace, backup: Backup, mark: str) -> None:
    router = keyspace.router
    async for found in keyspace.scan():
        await _still_ours(router, mark)
        await router.ask(RedisCall("UNLINK", found))
    for batch in _batches(backup.pieces()):
        await _still_ours(router, mark)
        by_tag = {tag: Transaction(router) for tag in {tag_of(piece.key) for piece in batch}}
        for piece in batch:
            _write(by_tag[tag_of(piece.key)], piece)
        await asyncio.gather(*(change.commit(creates=True) for change in by_tag.values()))
    ending = await _still_ours(router, mark)
    ending.write("SET", keys.FORMAT_KEY, backup.head.data_format)
    if not await ending.commit():
        raise _overtaken()


async def _still_ours(router: Router, mark: str) -> Transaction:
    """Checks that our mark is still set, and gives a transaction that commits only if it is."""
    change = Transaction(router)
    if await change.read("GET", keys.FORMAT_KEY) != mark:
        raise _overtaken()
    return change


def _overtaken() -> StoreError:
    return StoreError("another restore has begun on this Redis, or it has lost writes")


def _batches(pieces: Iterable[Piece]) -> Iterator[list[Piece]]:
    batch: list[Piece] = []
    size = 0
    for piece in pieces:
        batch.append(piece)
        # A short item costs Redis more than its length says.
        size += piece.size + 32 * len(piece.items)
        if size >= MOST_BYTES or len(batch) >= _MOST_PIECES:
            yield batch
            batch, size = [], 0
    yield batch


def _write(change: Transaction, piece: Piece) -> None:
    if not piece.continues:
        change.write("UNLINK", piece.key)
    if items := piece.items:
        if piece.type == "zset":
            items = list(chain(*zip(items[1::2], items[::2], strict=True)))
        change.write(_WRITES[piece.type], piece.key, *items)
        if piece.expires_at is not None:
            change.write("PEXPIREAT", piece.key, piece.expires_at)
