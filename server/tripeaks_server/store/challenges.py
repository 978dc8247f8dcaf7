"""Challenges, with their attempts and standings."""

import re
from dataclasses import replace

from pydantic import TypeAdapter

from tripeaks_protocol.paging import PageQuery
from tripeaks_server.domain.challenge import (
    DAY_MS,
    Attempt,
    Challenge,
    ChallengeState,
    Entry,
    used_refusal,
)
from tripeaks_server.store import keys
from tripeaks_server.store.lifetimes import OUTCOME_MS, Lifetimes
from tripeaks_server.store.router import Router
from tripeaks_server.store.scripts import Script
from tripeaks_server.store.transaction import Transaction

_LOAD = Script("load_challenge", "no-writes")
_CHALLENGE = TypeAdapter(Challenge)
_ATTEMPT = TypeAdapter(Attempt)
_DAILY_ID = re.compile(r"daily-[a-z_]{1,40}-[0-9-]{10}")


def _key(challenge_id: str, part: str) -> str:
    return keys.ledger(f"challenge:{challenge_id}:{part}")


class ChallengeStore:
    def __init__(self, router: Router, lifetimes: Lifetimes) -> None:
        self._router = router
        self._lifetimes = lifetimes

    async def load(
        self, challenge_id: str, player: str | None, page: PageQuery
    ) -> ChallengeState | None:
        if not (keys.is_id(challenge_id) or _DAILY_ID.fullmatch(challenge_id)):
            return None
        touched = [
            _key(challenge_id, part) for part in ("doc", "attempts", "standings", "under_way")
        ]
        last = page.offset + page.limit - 1
        reply = await self._router.run(_LOAD, touched, player or "", page.offset, last)
        if reply is None:
            return None
        now, doc, under_way, total, rows, own = reply
        entries = [entry for row in rows if (entry := _placed(*row).entry)]
        attempt = _placed(*own) if own else None
        return ChallengeState(
            _CHALLENGE.validate_json(doc), now, under_way, total, entries, attempt
        )

    async def create(self, challenge: Challenge, scope: str | None = None) -> str:
        """Stores it, unless its id or `scope` has been used. Returns the id that stands."""
        outcome = keys.ledger(f"outcome:{scope or ''}")
        while True:
            change = Transaction(self._router)
            if first := await change.read("GET", outcome):
                return first
            doc = _CHALLENGE.dump_json(challenge).decode()
            change.write(
                "SET", _key(challenge.id, "doc"), doc, "NX", "PXAT", self._expiry(challenge)
            )
            if scope:
                change.write("SET", outcome, challenge.id, "PX", OUTCOME_MS)
            if await change.commit(creates=True):
                return challenge.id

    async def reserve(
        self, challenge: Challenge, player: str, room: str, instead_of: str | None
    ) -> None:
        """Gives the attempt this room, if it still has the room `instead_of` and has not begun."""
        change = Transaction(self._router)
        attempt = await self._read_attempt(change, challenge.id, player)
        if attempt is None or (attempt.room == instead_of and not attempt.started):
            self._write_attempt(change, challenge, player, Attempt(room))
            await change.commit(creates=True)

    async def begin(self, challenge: Challenge, player: str, room: str, now: int) -> bool:
        """Whether the attempt is noted as begun, before the challenge closed. Safe to repeat."""
        change = Transaction(self._router)
        attempt = await self._read_attempt(change, challenge.id, player)
        if attempt is None or attempt.room != room or attempt.entry:
            raise used_refusal()
        self._write_attempt(change, challenge, player, Attempt(room, started=True))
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
            self._write_attempt(change, challenge, player, replace(attempt, entry=entry))
        change.write("ZREM", _key(challenge.id, "under_way"), player)
        if attempt and entry.listed:
            standings = _key(challenge.id, "standings")
            change.write("ZADD", standings, entry.merit, player)
            change.write("PEXPIREAT", standings, self._expiry(challenge))

    async def hold_standings(self, change: Transaction, challenge_id: str) -> None:
        """Has the transaction fail if another attempt is entered first."""
        await change.read("ZCARD", _key(challenge_id, "standings"))

    def withdraw(self, change: Transaction, challenge_id: str, player: str) -> None:
        change.write("HDEL", _key(challenge_id, "attempts"), player)
        change.write("ZREM", _key(challenge_id, "standings"), player)

    async def _read_attempt(
        self, change: Transaction, challenge_id: str, player: str
    ) -> Attempt | None:
        stored = await change.read("HGET", _key(challenge_id, "attempts"), player)
        return _ATTEMPT.validate_json(stored) if stored else None

    def _write_attempt(
        self, change: Transaction, challenge: Challenge, player: str, attempt: Attempt
    ) -> None:
        attempts = _key(challenge.id, "attempts")
        change.write("HSET", attempts, player, _ATTEMPT.dump_json(attempt).decode())
        change.write("PEXPIREAT", attempts, self._expiry(challenge))

    def _expiry(self, challenge: Challenge) -> int:
        # It outlives its attempts' replays, which can't be opened without it.
        last_end = challenge.closes_at + challenge.longest_attempt_ms
        return last_end + self._lifetimes.replay_ms + min(DAY_MS, self._lifetimes.replay_ms)


def _placed(stored: str, place: int) -> Attempt:
    attempt = _ATTEMPT.validate_json(stored)
    if attempt.entry is None:
        return attempt
    result = attempt.entry.result.model_copy(update={"place": place})
    return replace(attempt, entry=replace(attempt.entry, result=result))
