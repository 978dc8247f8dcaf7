"""Challenges, with their attempts and standings."""

import asyncio
import contextlib
import re
from collections.abc import Callable, Mapping
from dataclasses import replace

from tripeaks_protocol.paging import PageQuery
from tripeaks_protocol.refusal import Refusal
from tripeaks_server.domain.career.records import settles_at
from tripeaks_server.domain.career.rivals import Entrant
from tripeaks_server.domain.challenge.challenge import (
    DAY_MS,
    MOST_GHOSTS,
    REHEARSAL_MS,
    Attempt,
    Challenge,
    ChallengeState,
    Entry,
    Rank,
    is_rehearsal,
)
from tripeaks_server.store import keys
from tripeaks_server.store.documents import Document
from tripeaks_server.store.lifetimes import LOAD_TEST_MS, Lifetimes
from tripeaks_server.store.lua import load_lua
from tripeaks_server.store.redis.batching import long_reads
from tripeaks_server.store.redis.router import Router
from tripeaks_server.store.transactions import Transaction, create_once, tries

_LOAD = load_lua("load_challenge", "no-writes")
_RANKS = load_lua("load_ranks", "no-writes")
_CHALLENGE = Document(Challenge)
_ATTEMPT = Document(Attempt)
_ENTRANT = Document(Entrant)
_ENTRANTS = Document(list[Entrant])
_DAILY_ID = re.compile(r"daily-[a-z0-9_]{1,40}-[0-9-]{10}|rehearsal-[a-z0-9_]{1,40}-[0-9]{1,12}")


def _key(challenge_id: str, part: str) -> str:
    return keys.ledger(f"challenge:{challenge_id}:{part}")


class ChallengeStore:
    def __init__(self, router: Router, lifetimes: Lifetimes) -> None:
        self._router = router
        self._lifetimes = lifetimes
        self._long_reads = long_reads()

    async def find(self, challenge_id: str, change: Transaction | None = None) -> Challenge | None:
        """The challenge alone, by an id that this server made. A transaction guards the read."""
        read = change.read if change else self._router.command
        doc = await read("GET", _key(challenge_id, "doc"))
        return _CHALLENGE.read(doc) if doc else None

    async def load(
        self, challenge_id: str, player: str | None, page: PageQuery
    ) -> ChallengeState | None:
        if not (keys.is_id(challenge_id) or _DAILY_ID.fullmatch(challenge_id)):
            return None
        touched = [
            _key(challenge_id, part) for part in ("doc", "attempts", "standings", "under_way")
        ]
        last = page.offset + page.limit - 1
        # An attempt's start reads only its ghosts, and waits for no crowd of readers.
        async with self._long_reads if page.limit > MOST_GHOSTS else contextlib.nullcontext():
            reply = await self._router.run(_LOAD, touched, player or "", page.offset, last)
        if reply is None:
            return None
        now, doc, under_way, total, rows, own = reply
        entries = [
            entry
            for stored, place in rows
            for attempt in _ATTEMPT.read_all([stored])
            if (entry := _placed(attempt, place).entry)
        ]
        attempt = _placed(_ATTEMPT.read(own[0]), own[1]) if own else None
        return ChallengeState(_CHALLENGE.read(doc), now, under_way, total, entries, attempt)

    async def rank(self, challenge_id: str, player: str, merit: int) -> Rank:
        """Where the player's attempt stands, or where one of this merit would."""
        return (await self.ranks(player, {challenge_id: merit})).get(challenge_id, Rank())

    async def ranks(self, player: str, merits: Mapping[str, int | None]) -> dict[str, Rank]:
        """Where the player stands in these challenges, less those that have no standings.

        A merit places an attempt that is not listed; without one, such a challenge is left out.
        """
        if not merits:
            return {}
        touched = [_key(challenge, "standings") for challenge in merits]
        given = ("" if merit is None else merit for merit in merits.values())
        rows = zip(merits, await self._router.run(_RANKS, touched, player, *given), strict=True)
        return {
            challenge: Rank(row[0], row[1], row[2], bool(row[3])) for challenge, row in rows if row
        }

    async def create(self, challenge: Challenge, idempotency_key: str | None = None) -> str:
        """Stores a challenge, unless its id or the key is in use. Returns the id that stands."""
        key, doc = _key(challenge.id, "doc"), _CHALLENGE.write(challenge)

        def write(change: Transaction) -> None:
            change.write("SET", key, doc, "NX", "PXAT", self._expiry(challenge))

        return await create_once(self._router, challenge.id, idempotency_key, write)

    async def reserve(
        self, challenge: Challenge, player: str, room: str, instead_of: str | None
    ) -> None:
        """Gives the attempt this room, if it still has the room `instead_of` and has not begun."""
        change = Transaction(self._router)
        attempt = await self._read_attempt(change, challenge.id, player)
        if attempt is None or (attempt.room == instead_of and not attempt.started):
            reserved = replace(attempt, room=room) if attempt else Attempt(room)
            self._write_attempt(change, challenge, player, reserved)
            await change.commit(creates=True)

    async def close(self, challenge_id: str, closed: Callable[[Challenge], Challenge]) -> None:
        """Stores the challenge with an earlier closing time."""
        for _ in tries():
            change = Transaction(self._router)
            if challenge := await self.find(challenge_id, change):
                challenge = closed(challenge)
                doc, expiry = _CHALLENGE.write(challenge), self._expiry(challenge)
                change.write("SET", _key(challenge_id, "doc"), doc, "PXAT", expiry)
                change.write("PEXPIREAT", _key(challenge_id, "attempts"), expiry)
            if await change.commit():
                return

    async def begin(
        self, challenge: Challenge, player: str, room: str, now: int, address: str | None = None
    ) -> bool:
        """Whether the attempt is noted as begun, before the challenge closed. Safe to repeat."""
        change = Transaction(self._router)
        # Its creator may be closing it, which would open the deal.
        if await self.find(challenge.id, change) != challenge:
            return False
        attempt = await self._read_attempt(change, challenge.id, player)
        if attempt is None or attempt.room != room or attempt.entry:
            raise Refusal("attempt_used")
        if address and challenge.day is not None:
            is_first = await self._is_first_from(change, challenge, address, room)
            attempt = replace(attempt, same_network=attempt.same_network or not is_first)
        self._write_attempt(change, challenge, player, replace(attempt, started=True))
        under_way = _key(challenge.id, "under_way")
        change.write("ZADD", under_way, "GT", now + challenge.longest_attempt_ms, player)
        change.write("PEXPIREAT", under_way, self._expiry(challenge))
        return await change.commit(before=challenge.closes_at)

    async def enter(
        self, change: Transaction, challenge: Challenge, player: str, entry: Entry
    ) -> None:
        """Adds a finished attempt to a transaction."""
        attempt = await self._read_attempt(change, challenge.id, player)
        if attempt:
            entry = replace(entry, same_network=attempt.same_network)
            self._write_attempt(change, challenge, player, replace(attempt, entry=entry))
        change.write("ZREM", _key(challenge.id, "under_way"), player)
        if attempt and entry.listed:
            standings = _key(challenge.id, "standings")
            change.write("ZADD", standings, entry.merit, player)
            change.write("PEXPIREAT", standings, self._standings_expiry(challenge))

    async def merits(
        self, challenge_id: str, player: str, most: int
    ) -> tuple[int | None, dict[str, int]]:
        """A player's merit in the standings, and those of the `most` best, by player."""
        standings = _key(challenge_id, "standings")
        own, flat = await asyncio.gather(
            self._router.command("ZSCORE", standings, player),
            self._router.command("ZRANGE", standings, 0, most - 1, "WITHSCORES"),
        )
        best = {p: int(float(merit)) for p, merit in zip(flat[::2], flat[1::2], strict=True)}
        return own and int(float(own)), best

    async def log(self, challenge_id: str, most: int) -> list[Entrant]:
        """The latest to join or leave a challenge link's standings, oldest first."""
        lines = await self._router.command("LRANGE", _key(challenge_id, "log"), -most, -1)
        return _ENTRANTS.read(f"[{','.join(lines)}]")

    def add_to_log(self, change: Transaction, link: Challenge, entrant: Entrant) -> None:
        change.write("RPUSH", _key(link.id, "log"), _ENTRANT.write(entrant))
        change.write("PEXPIREAT", _key(link.id, "log"), self._standings_expiry(link))

    def withdraw(self, change: Transaction, challenge_id: str, player: str) -> None:
        change.write("HDEL", _key(challenge_id, "attempts"), player)
        self._unlist(change, challenge_id, player)

    async def strike(self, change: Transaction, challenge: Challenge, player: str) -> bool:
        """Whether the player was in the standings. Their one attempt stays used."""
        attempt = await self._read_attempt(change, challenge.id, player)
        if not (attempt and attempt.entry and attempt.entry.listed):
            return False
        struck = replace(attempt, entry=replace(attempt.entry, listed=False))
        self._write_attempt(change, challenge, player, struck)
        self._unlist(change, challenge.id, player)
        return True

    def _unlist(self, change: Transaction, challenge_id: str, player: str) -> None:
        change.write("ZREM", _key(challenge_id, "standings"), player)
        change.write("RPUSHX", _key(challenge_id, "log"), _ENTRANT.write(Entrant(player)))

    async def _is_first_from(
        self, change: Transaction, daily: Challenge, address: str, room: str
    ) -> bool:
        """Notes the room of each address's first attempt, until the daily deal closes."""
        addresses, hashed = _key(daily.id, "addresses"), keys.hash_of_address(address)
        first = await change.read("HGET", addresses, hashed)
        change.write("HSETNX", addresses, hashed, room)
        change.write("PEXPIREAT", addresses, daily.closes_at)
        return first in (None, room)

    async def _read_attempt(
        self, change: Transaction, challenge_id: str, player: str
    ) -> Attempt | None:
        stored = await change.read("HGET", _key(challenge_id, "attempts"), player)
        return _ATTEMPT.read(stored) if stored else None

    def _write_attempt(
        self, change: Transaction, challenge: Challenge, player: str, attempt: Attempt
    ) -> None:
        attempts = _key(challenge.id, "attempts")
        change.write("HSET", attempts, player, _ATTEMPT.write(attempt))
        change.write("PEXPIREAT", attempts, self._expiry(challenge))

    def _expiry(self, challenge: Challenge) -> int:
        if is_rehearsal(challenge.id):
            return challenge.closes_at - REHEARSAL_MS + LOAD_TEST_MS
        # A challenge outlives its attempts' replays, which can't be opened without it.
        replay_ms = self._lifetimes.replay_ms
        return challenge.last_end + replay_ms + min(DAY_MS, replay_ms)

    def _standings_expiry(self, challenge: Challenge) -> int:
        if is_rehearsal(challenge.id):
            return self._expiry(challenge)
        # Histories, records and head-to-heads read the standings and the log for as long as a
        # career that has not settled this challenge can last.
        return max(self._expiry(challenge), settles_at(challenge) + self._lifetimes.player_ms)


def _placed(attempt: Attempt, place: int) -> Attempt:
    if attempt.entry is None:
        return attempt
    result = attempt.entry.result.model_copy(update={"place": place})
    return replace(attempt, entry=replace(attempt.entry, result=result))
