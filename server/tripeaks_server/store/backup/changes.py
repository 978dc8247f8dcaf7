"""Two ways to learn which keys change while a backup reads them."""

import asyncio
import contextlib
from collections import defaultdict
from collections.abc import AsyncIterator, Sequence
from typing import Protocol

from redis.exceptions import RedisError

from tripeaks_server.store.backup.file import OUR_KEY, PREFIX
from tripeaks_server.store.backup.keyspace import Keyspace
from tripeaks_server.store.redis.slots import tag_of
from tripeaks_server.store.redis.tracking import Tracker


class Changes(Protocol):
    most_looks: int
    """How many times to ask about one hash tag before giving up on catching it at rest."""

    async def take(self, tag: str) -> set[str]:
        """Every key of the tag that was made, changed or removed since this was last asked."""

    def take_known(self, tag: str) -> set[str]:
        """Like `take`, but gives only the keys that are known without asking Redis."""


@contextlib.asynccontextmanager
async def watching(keyspace: Keyspace, tags: Sequence[str]) -> AsyncIterator[Changes]:
    async with contextlib.aclosing(_Reported(keyspace)) as reported:
        if await reported.start():
            yield reported
            return
    compared = _Compared(keyspace)
    for tag in tags:
        await compared.take(tag)
    yield compared


class _Reported:
    """Redis reports each key as it changes, so asking for changes takes one round trip."""

    most_looks = 300

    def __init__(self, keyspace: Keyspace) -> None:
        self._router = keyspace.router
        self._trackers: list[Tracker] = []
        self._changed: defaultdict[str, set[str]] = defaultdict(set)

    async def start(self) -> bool:
        router = self._router
        # A host that hides its shards behind one address might report only one shard's keys.
        if router.is_sharded and not router.is_cluster:
            return False
        self._trackers = [Tracker(router.address, n, self._note) for n in router.slots.masters]
        try:
            for tracker in self._trackers:
                await tracker.start(PREFIX)
        except RedisError:
            return False
        return True

    async def aclose(self) -> None:
        for tracker in self._trackers:
            await tracker.close()

    async def take(self, tag: str) -> set[str]:
        await asyncio.gather(*(tracker.catch_up() for tracker in self._trackers))
        return self.take_known(tag)

    def take_known(self, tag: str) -> set[str]:
        return self._changed.pop(tag, set())

    def _note(self, key: str) -> None:
        if OUR_KEY.match(key):
            self._changed[tag_of(key)].add(key)


class _Compared:
    """For a Redis that reports nothing: reads every key of the tag, and compares hashes."""

    most_looks = 20

    def __init__(self, keyspace: Keyspace) -> None:
        self._keyspace = keyspace
        self._hashes: dict[str, dict[str, int]] = {}

    async def take(self, tag: str) -> set[str]:
        now: dict[str, int] = {}
        async for keys in self._keyspace.scan(tag):
            async for pieces in self._keyspace.read(keys):
                for piece in pieces:
                    so_far = now[piece.key] if piece.continues else piece.expires_at
                    now[piece.key] = hash((so_far, *piece.items))
        before, self._hashes[tag] = self._hashes.get(tag, {}), now
        return {key for key, _ in before.items() ^ now.items()}

    def take_known(self, tag: str) -> set[str]:
        return set()
