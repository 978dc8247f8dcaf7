"""Reading our keys from a Redis exactly as they are stored, without migrating them."""

import contextlib
from collections.abc import AsyncIterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Any, get_args

from tripeaks_server.store import redis_checks
from tripeaks_server.store.backup.file import MOST_MEMBERS, OUR_KEY, PREFIX, Piece, Type
from tripeaks_server.store.lua import load_lua
from tripeaks_server.store.redis.router import Router
from tripeaks_server.store.redis.slots import tag_of
from tripeaks_server.store.redis_checks import StoreError

# Redis serves nobody else during a call, so these bound each one.
MOST_BYTES = 2**20
_MOST_KEYS = 1000
_PAGE = MOST_MEMBERS // 2

_READ = load_lua("read_keys", "no-writes")


@dataclass(frozen=True, slots=True)
class Keyspace:
    router: Router
    infos: list[dict[str, str]]
    """Each master's INFO."""

    async def scan(self, tag: str | None = None) -> AsyncIterator[list[str]]:
        """Yields our data's keys, in groups that share a hash tag. A key may come twice."""
        pattern = f"{PREFIX}{tag}}}:*" if tag else f"{PREFIX}*"
        async for found in self.router.scan(pattern):
            for _, group in groupby(sorted(filter(OUR_KEY.match, found), key=tag_of), tag_of):
                yield list(group)

    async def read(self, keys: Sequence[str]) -> AsyncIterator[list[Piece]]:
        """Reads keys that share a hash tag, a little in each call to Redis."""
        for start in range(0, len(keys), _MOST_KEYS):
            left = keys[start : start + _MOST_KEYS]
            while left:
                rows = await self._read_some(left)
                yield _whole_keys(left, rows)
                for key, (kind, expires_at, items) in zip(left, rows, strict=False):
                    if items is None:
                        async for piece in self._read_big(key, kind, expires_at):
                            yield [piece]
                left = left[len(rows) :]

    async def read_at_once(self, keys: Sequence[str]) -> dict[str, Piece]:
        """Reads as many of the keys as one call can. Big keys are left out."""
        rows = await self._read_some(keys[:_MOST_KEYS])
        return {piece.key: piece for piece in _whole_keys(keys, rows)}

    async def _read_some(self, keys: Sequence[str]) -> list[Any]:
        return list(await self.router.run(_READ, keys, MOST_MEMBERS, MOST_BYTES))

    async def _read_big(self, key: str, kind: Type, expires_at: int) -> AsyncIterator[Piece]:
        if kind not in get_args(Type):
            raise StoreError(f"the key {key!r} is a {kind}, which this release never writes")
        yield _piece(key, kind, expires_at, [])
        async for items in self._pages(key, kind):
            # A scan's COUNT is only a hint.
            for start in range(0, len(items), MOST_MEMBERS):
                part = items[start : start + MOST_MEMBERS]
                yield _piece(key, kind, expires_at, part, continues=True)

    async def _pages(self, key: str, kind: Type) -> AsyncIterator[list[str]]:
        command = self.router.command
        if kind in ("hash", "set"):
            name, cursor = "HSCAN" if kind == "hash" else "SSCAN", None
            while cursor != "0":
                cursor, items = await command(name, key, cursor or 0, "COUNT", _PAGE)
                yield items
        else:
            name, *options = ["LRANGE"] if kind == "list" else ["ZRANGE", "WITHSCORES"]
            start = 0
            while items := await command(name, key, start, start + _PAGE - 1, *options):
                yield items
                start += _PAGE


@contextlib.asynccontextmanager
async def open_keyspace(url: str) -> AsyncIterator[Keyspace]:
    async with contextlib.AsyncExitStack() as stack:
        with redis_checks.explaining_failure(url):
            keyspace = Keyspace(*await redis_checks.connect(url, stack))
        yield keyspace


def _whole_keys(keys: Sequence[str], rows: list[Any]) -> list[Piece]:
    return [_piece(key, *row) for key, row in zip(keys, rows, strict=False) if row[2] is not None]


def _piece(
    key: str, kind: Type, expires_at: int, items: list[str], *, continues: bool = False
) -> Piece:
    expiry = expires_at if expires_at >= 0 else None
    return Piece(key=key, type=kind, items=items, expires_at=expiry, continues=continues)
