"""The format of the stored data, and the step up from the one before."""

import asyncio
import contextlib

from tripeaks_server.store import keys
from tripeaks_server.store.deadlines import DeadlineStore
from tripeaks_server.store.documents import Unreadable
from tripeaks_server.store.fitness import StoreError
from tripeaks_server.store.redis.router import Router
from tripeaks_server.store.rooms import RoomStore
from tripeaks_server.store.transaction import Transaction

FORMAT = 2


async def bring_up_to_date(router: Router, rooms: RoomStore, deadlines: DeadlineStore) -> None:
    """Safe to cut short, and to run on several gateways at once: the mark is written last."""
    marking = Transaction(router)
    stored = int(await marking.read("GET", keys.FORMAT_KEY) or 1)
    if stored > FORMAT:
        raise StoreError(
            f"its data is in format {stored}, from a newer release; this one reads up to "
            f"format {FORMAT}. Upgrade Tri Peaks Challenge"
        )
    if stored == 1:
        await _from_format_1(rooms, deadlines)
        marking.write("SET", keys.FORMAT_KEY, FORMAT)
        await marking.commit()


async def _from_format_1(rooms: RoomStore, deadlines: DeadlineStore) -> None:
    """Format 2 knows which rooms hold each name. Its new fields all have defaults."""

    async def index(code: str) -> None:
        with contextlib.suppress(Unreadable):
            if room := (await rooms.load(code)).room:
                await rooms.index_names(room)

    for partition in keys.PARTITIONS:
        await asyncio.gather(*map(index, await deadlines.all_rooms(partition)))
