"""Events, with their entrants, heats and standings. The field is never one value.

`entrants` is sorted by place, and then by when the rest entered. `totals` has each racer's row.
Each round has its `runs`, and until it is scored its `heats`, their `seats`, and those `done`.
"""

import asyncio
import secrets
from collections.abc import Mapping, Sequence
from itertools import chain, islice
from typing import NamedTuple

from tripeaks_protocol.paging import PageQuery
from tripeaks_protocol.refusal import Refusal
from tripeaks_server.domain.event.event import HEAT_SIZE, MOST_ENTRANTS, Event
from tripeaks_server.domain.event.scoring import Run, Total
from tripeaks_server.domain.identity.accounts import Kind
from tripeaks_server.domain.race.deal import Deal
from tripeaks_server.domain.race.race import Round
from tripeaks_server.slices import gathered, give_way
from tripeaks_server.store import keys
from tripeaks_server.store.documents import Document
from tripeaks_server.store.lifetimes import LOAD_TEST_MS, Lifetimes
from tripeaks_server.store.lua import load_lua
from tripeaks_server.store.redis.connection import Value
from tripeaks_server.store.redis.router import Router
from tripeaks_server.store.transactions import Transaction, create_once, tries

_MOST_EVENTS_LISTED = 50
# Lua can pass a command only so many arguments.
_ROWS_A_WRITE = 1000
_NEAR = 2

_TAKE_HEAT = load_lua("take_heat")
_EVENT = Document(Event)
_DEAL = Document(Deal, remembered=20)
_RUN = Document(Run)
_TOTAL = Document(Total)


class Loaded(NamedTuple):
    event: Event
    doc: str
    """The text that it was read from, by which a write can tell that it has not changed."""


def _key(event: str, *parts: str | int) -> str:
    return keys.ledger(":".join(map(str, ("event", event, *parts))))


def _of_round(of: Round, part: str) -> str:
    return _key(of.event, of.number, part)


def _events_of(player: str) -> str:
    return keys.ledger(f"events:{player}")


class EventStore:
    def __init__(self, router: Router, lifetimes: Lifetimes) -> None:
        self._router = router
        self._lifetimes = lifetimes

    async def load(self, event_id: str, change: Transaction | None = None) -> Loaded | None:
        """With a transaction, its commit fails if the event has changed by then."""
        read = change.read if change else self._router.command
        doc = await read("GET", _key(event_id, "doc")) if keys.is_id(event_id) else None
        return Loaded(_EVENT.read(doc), doc) if doc else None

    async def create(self, event: Event, idempotency_key: str | None) -> str:
        """Returns the id that stands, which for a repeated key is the first event's."""

        def write(change: Transaction) -> None:
            self.save(change, event)
            self.list_for(change, event.organiser, event)

        return await create_once(self._router, event.id, idempotency_key, write)

    def save(self, change: Transaction, event: Event) -> None:
        change.write("SET", _key(event.id, "doc"), _EVENT.write(event))
        for key in _keys_of(event):
            change.write("PEXPIREAT", key, self._expiry(event))

    def delete(self, change: Transaction, event: Event) -> None:
        for key in _keys_of(event):
            change.write("UNLINK", key)

    # Each player's own list

    def list_for(self, change: Transaction, player: str, event: Event) -> None:
        listed, expiry = _events_of(player), self._expiry(event)
        change.write("ZADD", listed, event.starts_at, event.id)
        change.write("ZREMRANGEBYRANK", listed, 0, -1 - _MOST_EVENTS_LISTED)
        change.write("PEXPIREAT", listed, expiry, "NX")
        change.write("PEXPIREAT", listed, expiry, "GT")

    def erase_list(self, change: Transaction, player: str) -> None:
        change.write("DEL", _events_of(player))

    async def listed_for(self, player: str) -> list[Event]:
        ids = await self._router.command("ZRANGE", _events_of(player), 0, -1)
        return [each.event for each in await asyncio.gather(*map(self.load, ids)) if each]

    # Entering

    async def enter(
        self, loaded: Loaded, of: Round, player: str, *, seated: bool, refused_by: str | None = None
    ) -> str | None:
        """Enters a player. If they are to be `seated`, it returns the code of their heat.

        None means that the event has changed or the round has started: load it again.
        """
        event = loaded.event
        touched = [_key(event.id, "doc"), _key(event.id, "entrants")]
        touched += [_of_round(of, "seats"), _of_round(of, "heats")]
        new_code = keys.new_room_code(secrets.choice(keys.PARTITIONS)) if seated else ""
        answer: str | None = await self._router.run(
            _TAKE_HEAT,
            touched,
            *(loaded.doc, of.starts_at, self._expiry(event), player),
            *(MOST_ENTRANTS, HEAT_SIZE, new_code, refused_by or ""),
        )
        if answer == "full":
            raise Refusal("event_full", most=MOST_ENTRANTS)
        if answer:
            change = Transaction(self._router)
            self.list_for(change, player, event)
            await change.commit()
        return answer

    async def has_entered(self, event: Event, player: str) -> bool:
        return await self._router.command("ZSCORE", _key(event.id, "entrants"), player) is not None

    def withdraw(self, change: Transaction, event: Event, player: str) -> None:
        change.write("ZREM", _key(event.id, "entrants"), player)
        change.write("HDEL", _key(event.id, "totals"), player)
        if player != event.organiser:
            change.write("ZREM", _events_of(player), event.id)

    # Rounds

    async def deal(self, of: Round) -> Deal | None:
        doc = await self._router.command("GET", _of_round(of, "deal"))
        return _DEAL.read(doc) if doc else None

    async def offer_deal(self, event: Event, of: Round, deal: Deal) -> None:
        """Gateways that get here together each offer a deal, and the first one stands."""
        key, doc = _of_round(of, "deal"), _DEAL.write(deal)
        await self._router.command("SET", key, doc, "NX", "PXAT", self._expiry(event))

    async def heat_of(self, of: Round, player: str) -> str | None:
        code: str | None = await self._router.command("HGET", _of_round(of, "seats"), player)
        return code

    async def heats(self, of: Round) -> list[str]:
        codes: list[str] = await self._router.command("LRANGE", _of_round(of, "heats"), 0, -1)
        return codes

    async def heats_done(self, of: Round) -> set[str]:
        return set(await self._router.command("SMEMBERS", _of_round(of, "done")))

    async def are_all_done(self, of: Round) -> bool:
        heats, done = await asyncio.gather(
            self._router.command("LLEN", _of_round(of, "heats")),
            self._router.command("SCARD", _of_round(of, "done")),
        )
        return bool(done >= heats)

    def add_heat(
        self, change: Transaction, event: Event, of: Round, code: str, runs: Mapping[str, Run]
    ) -> None:
        change.write("SADD", _of_round(of, "done"), code)
        for player, run in runs.items():
            change.write("HSET", _of_round(of, "runs"), player, _RUN.write(run))
        for part in ("done", "runs"):
            change.write("PEXPIREAT", _of_round(of, part), self._expiry(event))

    # Standings

    async def field(self, change: Transaction, of: Round) -> dict[str, Run]:
        """A round's runs. The commit fails if a heat is added to them first."""
        await change.read("HLEN", _of_round(of, "runs"))
        flat = await self._router.command("HGETALL", _of_round(of, "runs"))
        return dict(zip(flat[::2], await gathered(map(_RUN.read, flat[1::2])), strict=True))

    async def write_totals(
        self, change: Transaction, event: Event, best_first: Mapping[str, Total]
    ) -> None:
        """Adds the standings after the event's `scored` rounds to a transaction."""
        rows = iter(enumerate(best_first.items()))
        while part := list(islice(rows, _ROWS_A_WRITE)):
            order: list[tuple[Value, Value]] = [(index, player) for index, (player, _) in part]
            totals = await gathered((player, _TOTAL.write(total)) for _, (player, total) in part)
            change.write("ZADD", _key(event.id, "entrants"), *chain(*order))
            change.write("HSET", _key(event.id, "totals"), *chain(*totals))
            await give_way()
        for each in event.schedule[: event.scored]:
            for part_name in ("seats", "heats", "done"):
                change.write("UNLINK", _of_round(each, part_name))
        self.save(change, event)

    async def page(self, event: Event, page: PageQuery) -> tuple[list[str], int]:
        """A page of the entrants, and how many there are."""
        entrants, ask = _key(event.id, "entrants"), self._router.command
        return await asyncio.gather(
            ask("ZRANGE", entrants, page.offset, page.offset + page.limit - 1),
            ask("ZCARD", entrants),
        )

    async def near(self, event: Event, player: str) -> list[str]:
        """An entrant and those on either side. Empty for somebody who has not entered."""
        entrants, ask = _key(event.id, "entrants"), self._router.command
        for _ in tries():
            if (at := await ask("ZRANK", entrants, player)) is None:
                break
            near: list[str] = await ask("ZRANGE", entrants, max(0, at - _NEAR), at + _NEAR)
            # A round that was scored between the two reads may have moved the player.
            if player in near:
                return near
        return []

    async def rows(
        self, event: Event, players: Sequence[str]
    ) -> list[tuple[Total, list[str | None]]]:
        """Each player's total, and their race in each round that is scored."""
        if not (players and event.scored):
            return [(Total(), []) for _ in players]
        hashes = [_of_round(each, "runs") for each in event.schedule[: event.scored]]
        hashes.append(_key(event.id, "totals"))
        columns = await asyncio.gather(
            *(self._router.command("HMGET", h, *players) for h in hashes)
        )
        return await gathered(
            (
                _TOTAL.read(total) if total else Total(),
                [run and _RUN.read(run).race for run in runs],
            )
            for *runs, total in zip(*columns, strict=True)
        )

    def _expiry(self, event: Event) -> int:
        is_rehearsal = event.kind is Kind.LOAD_TESTER
        return event.ends_at + (LOAD_TEST_MS if is_rehearsal else self._lifetimes.player_ms)


def _keys_of(event: Event) -> list[str]:
    parts = ("deal", "seats", "heats", "done", "runs")
    return [
        *(_key(event.id, part) for part in ("doc", "entrants", "totals")),
        *(_key(event.id, n, part) for n in range(1, event.rounds + 1) for part in parts),
    ]
