"""Compare-and-set over several keys of one hash tag, in one round trip."""

from pydantic_core import to_json

from tripeaks_server.store.redis.connection import Value
from tripeaks_server.store.redis.router import Router
from tripeaks_server.store.scripts import load_lua

_CREATE = load_lua("transact")
_UPDATE = load_lua("transact", "allow-oom")


class Transaction:
    def __init__(self, router: Router) -> None:
        self._router = router
        self._guards: list[list[str]] = []
        self._writes: list[list[str]] = []

    async def read(self, name: str, key: str, *args: Value) -> str | None:
        """Reads one value, and has the commit fail if it has changed by then."""
        found = await self._router.command(name, key, *args)
        text = None if found is None else str(found)
        self._guards.append([text or "", name, key, *map(str, args)])
        return text

    def write(self, name: str, key: str, *args: Value) -> None:
        self._writes.append([name, key, *map(str, args)])

    async def commit(self, *, creates: bool = False, before: int | None = None) -> bool:
        """Whether it wrote. A full Redis refuses one that `creates`."""
        touched = {guard[2] for guard in self._guards} | {write[1] for write in self._writes}
        request = {"guards": self._guards, "writes": self._writes}
        body = to_json(request if before is None else request | {"before": before}).decode()
        return bool(await self._router.run(_CREATE if creates else _UPDATE, sorted(touched), body))
