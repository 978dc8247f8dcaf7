"""Backing up a Redis that is in use, without writing to it or holding it up.

Every key is copied once. Then each hash tag is brought to one instant, by copying what has changed
again. No script writes across tags, so the copy holds each script's writes whole or not at all.

The ledger's instant is the last. So a race that has left its outbox is in the ledger, and one that
is in both has its marker there, which keeps it from being counted again.
"""

from collections.abc import Iterable, Sequence
from fnmatch import fnmatchcase
from typing import BinaryIO

from tripeaks_server.store import keys
from tripeaks_server.store.backup.changes import Changes, watching
from tripeaks_server.store.backup.file import Piece, Writer, writing
from tripeaks_server.store.backup.keyspace import Keyspace
from tripeaks_server.store.formats import format_of
from tripeaks_server.store.lua import NOW
from tripeaks_server.store.redis.slots import tag_of
from tripeaks_server.store.redis_checks import StoreError

# The hash tags to catch at one instant. The stock of deals needs none: its keys are unrelated.
_TAGS = [*(tag_of(keys.deadlines(p)) for p in keys.PARTITIONS), tag_of(keys.ledger(""))]


async def save(keyspace: Keyspace, file: BinaryIO) -> bool:
    """Writes a whole backup. Returns whether every tag could be caught at one instant."""
    mark = await keyspace.router.command("GET", keys.FORMAT_KEY)
    if await keyspace.router.command("EXISTS", keys.MIGRATING_KEY):
        raise StoreError("a migration has not finished; `tripeaks serve` finishes it")
    now = await keyspace.router.run(NOW, [keys.FORMAT_KEY])
    with writing(file, int(now), format_of(mark)) as writer:
        async with watching(keyspace, _TAGS) as changes:
            async for found in keyspace.scan():
                await _copy(keyspace, found, writer)
            # Clearing the backlog first puts the tags' instants close together.
            for tag in _TAGS:
                await _copy(keyspace, list(changes.take_known(tag)), writer)
            settled = [await _settle(keyspace, tag, changes, writer) for tag in _TAGS]
        if await keyspace.router.command("GET", keys.FORMAT_KEY) != mark:
            raise StoreError("the data was migrated or restored meanwhile; try again")
    return all(settled)


async def is_same_server(keyspace: Keyspace, earlier: Iterable[Piece]) -> bool:
    """False if an earlier backup holds players, and none of them is here."""
    held_any = False
    for piece in earlier:
        if _is_player(piece.key):
            if await keyspace.router.command("EXISTS", piece.key):
                return True
            held_any = True
    return not held_any


async def has_players(keyspace: Keyspace) -> bool:
    async for found in keyspace.scan():
        if any(map(_is_player, found)):
            return True
    return False


def _is_player(key: str) -> bool:
    return fnmatchcase(key, keys.all_of("player"))


async def _copy(keyspace: Keyspace, wanted: Sequence[str], writer: Writer) -> None:
    async for pieces in keyspace.read(wanted):
        writer.add(pieces)


async def _settle(keyspace: Keyspace, tag: str, changes: Changes, writer: Writer) -> bool:
    """Catches a tag at one instant, by rereading its busy keys together until no others change."""
    busy: dict[str, Piece] = {}
    is_settled = False
    for _ in range(changes.most_looks):
        changed = await changes.take(tag)
        if is_settled := changed <= busy.keys():
            break
        wanted = [*changed, *(key for key in busy if key not in changed)]
        busy = await keyspace.read_at_once(wanted)
        await _copy(keyspace, [key for key in wanted if key not in busy], writer)
    writer.add(busy.values())
    return is_settled
