"""Sending each call to the node that holds its keys, on a single Redis or a cluster."""

import asyncio
import contextlib
from collections.abc import Callable, Sequence
from typing import Any

from redis import exceptions

from tripeaks_protocol.errors import ErrorCode
from tripeaks_protocol.refusal import Refusal
from tripeaks_server.store.redis.address import Address, Node
from tripeaks_server.store.redis.calls import LuaScript, RedisCall
from tripeaks_server.store.redis.connection import Value
from tripeaks_server.store.redis.link import Link
from tripeaks_server.store.redis.slots import SlotMap

_ATTEMPTS = 20
_MIGRATION_PAUSE_S = 0.025
# States that Redis passes through; any other error reply is a bug of ours.
_PASSING = {"BUSY", "CLUSTERDOWN", "MASTERDOWN", "MISCONF", "NOREPLICAS"}


def unavailable(why: str = "the server can't reach its database") -> Refusal:
    return Refusal(ErrorCode.UNAVAILABLE, f"{why}; try again in a moment")


class Full(Refusal):
    def __init__(self) -> None:
        why = "the server's database is full, so nothing new can start; try again later"
        super().__init__(ErrorCode.UNAVAILABLE, why)


class Router:
    def __init__(self, url: str) -> None:
        self.address = Address(url)
        self.slots = SlotMap(self.address.seeds)
        self.is_cluster = False
        self.is_sharded = False
        """A script may touch only one slot: on a cluster, and on some hosts that hide theirs."""
        self.on_demotion: Callable[[Node], None] = lambda node: None
        """Told when a single Redis has become a replica."""
        self._links: dict[Node, Link] = {}
        self._remapping: asyncio.Task[None] | None = None

    async def connect(self) -> list[dict[str, str]]:
        """Learns whether this is a cluster. Gives each master's INFO, or redis-py's own errors."""
        seed, info = await self._first_seed_to_answer()
        self.is_cluster = self.is_sharded = info.get("cluster_enabled") == "1"
        if self.is_cluster:
            await self._map_slots(seed)
            return [await self._info_of_master(master) for master in self.slots.masters]
        if len(self.address.seeds) > 1:
            raise ValueError(f"only a cluster's URL may name several nodes, and {seed} is in none")
        return [info]

    async def close(self) -> None:
        if self._remapping:
            self._remapping.cancel()
        for link in list(self._links.values()):
            await link.close()

    def suspect(self, node: Node) -> None:
        """After a failure on a cluster, asks in the background where the slots are now."""
        if self.is_cluster and (self._remapping is None or self._remapping.done()):
            self._remapping = asyncio.create_task(self._remap(node))

    async def command(self, name: str, key: str, *args: Value) -> Any:
        return await self.send(RedisCall(name, [key], list(args)))

    async def run(self, script: LuaScript, touched: Sequence[str], *args: Value) -> Any:
        return await self.send(RedisCall(script, list(touched), list(args)))

    async def send(self, call: RedisCall) -> Any:
        """Tries again only where Redis has said that the call did not run."""
        key = call.keys[0]
        node = self.slots.node_for(key)
        for _ in range(_ATTEMPTS):
            link = self._link(node)
            try:
                return await link.submit(call)
            except exceptions.NoScriptError:
                call.with_source = True
            except exceptions.MovedError as redirect:
                self.suspect(node)
                node, call.asking = Node(redirect.host or node.host, redirect.port), False
                self.slots.note_move(key, node)
            except exceptions.AskError as redirect:
                node, call.asking = Node(redirect.host or node.host, redirect.port), True
            except exceptions.TryAgainError:
                await asyncio.sleep(_MIGRATION_PAUSE_S)
                node, call.asking = self.slots.node_for(key), False
            except exceptions.OutOfMemoryError:
                raise Full from None
            except exceptions.ReadOnlyError as error:
                # After a failover behind one name, only a new connection reaches the new master.
                link.abandon(str(error))
                self.on_demotion(node)
                self.suspect(node)
                raise unavailable() from error
            except exceptions.RedisError as error:
                if _is_our_fault(error):
                    raise
                self.suspect(node)
                raise unavailable() from error
        raise unavailable("the server's database is moving data")

    def _link(self, node: Node) -> Link:
        link = self._links.get(node)
        if link is None or link.broken:
            link = self._links[node] = Link(self.address, node)
        return link

    async def _first_seed_to_answer(self) -> tuple[Node, dict[str, str]]:
        *earlier, last = self.address.seeds
        for seed in earlier:
            with contextlib.suppress(exceptions.RedisError):
                return seed, await self._info(seed)
        return last, await self._info(last)

    async def _info_of_master(self, master: Node) -> dict[str, str]:
        try:
            return await self._info(master)
        except exceptions.RedisError as error:
            raise exceptions.ClusterError(f"its master at {master}: {error}") from error

    async def _info(self, node: Node) -> dict[str, str]:
        text = await self._link(node).submit(RedisCall("INFO"))
        return dict(line.split(":", 1) for line in text.splitlines() if ":" in line)

    async def _remap(self, suspect: Node) -> None:
        known = self.slots.known
        # The suspect would be the slowest to answer, and the last to know that it was replaced.
        for node in sorted(known, key=lambda node: node == suspect):
            with contextlib.suppress(exceptions.RedisError):
                await self._map_slots(node)
                # Its answer may be stale too, so it is the last to be asked again.
                known.append(known.pop(known.index(node)))
                return

    async def _map_slots(self, source: Node) -> None:
        answer = await self._link(source).submit(RedisCall("CLUSTER", [], ["SLOTS"]))
        self.slots.note_all(source, answer)


def _is_our_fault(error: exceptions.RedisError) -> bool:
    return isinstance(error, exceptions.ResponseError) and error.status_code not in _PASSING
