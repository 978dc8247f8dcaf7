"""Changing a name in a stored race."""

from tripeaks_server.domain import renaming
from tripeaks_server.domain.race import DealtRace
from tripeaks_server.store import keys
from tripeaks_server.store.documents import Document
from tripeaks_server.store.redis.router import Router
from tripeaks_server.store.transaction import Transaction
from tripeaks_server.store.tries import tries

_RACE = Document(DealtRace)


class NameStore:
    def __init__(self, router: Router) -> None:
        self._router = router

    async def rename_in_replay(self, race_id: str, player: str, name: str) -> None:
        key = keys.by_id("race", race_id)
        for _ in tries():
            change = Transaction(self._router)
            doc = await change.read("HGET", key, "doc")
            if doc is None:
                return
            change.write(
                "HSET", key, "doc", _RACE.write(renaming.in_race(_RACE.read(doc), player, name))
            )
            if await change.commit():
                return
