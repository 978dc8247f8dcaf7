"""A host with as many rooms as are listed, and as long a table as is kept."""

from typing import Any

from loadtest.benchmark.api import Api, Guest, for_each
from tripeaks_server.domain.room.table import Member, Tally, Totals
from tripeaks_server.store import keys
from tripeaks_server.store.documents import Document

_ROOMS = 100
_ROWS = 256
_BESTS = 200


async def at_their_largest(api: Api, redis: Any, host: Guest, code: str) -> None:
    """The room has had one race. The host's other rooms are copies of it."""
    fields = redis.hgetall(keys.room(code))
    for n in range(_ROOMS - 1):
        copy = keys.new_room_code(n % len(keys.PARTITIONS))
        doc = fields[b"doc"].replace(code.encode(), copy.encode())
        redis.hset(keys.room(copy), mapping=fields | {b"doc": doc})
        redis.zadd(keys.by_id("rooms", host.id), {copy: n})

    # The first reading takes the snapshot from which the table counts.
    await api.call(host, f"GET /v1/rooms/{code}/table")
    people = await for_each(range(_ROWS), lambda n: api.sign_up(f"Member {n}"))
    bests = tuple((1_800_000_000_000 + n, 30_000 + n) for n in range(_BESTS))
    members = {
        guest.id: Member(0, "", False, False, Totals(900, n, 900, n * 10**6), bests)
        for n, guest in enumerate(people)
    }
    tally = Document(Tally, is_packed=True).write(Tally(counted=1, members=members))
    redis.set(keys.table_of_room(code)[0], tally, keepttl=True)
