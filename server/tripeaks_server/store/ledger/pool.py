"""Quick races: which room is gathering, the pool's deals and runs, and who has seen which deal."""

import asyncio
import secrets
from collections.abc import Iterable, Mapping, Sequence
from itertools import chain

from tripeaks_protocol.games import GameName
from tripeaks_server.domain.identity.accounts import Kind
from tripeaks_server.domain.quick.gathering import RACERS
from tripeaks_server.domain.quick.pool import MOST_DEALS, SECRET_FOR_MS, KeptRun, Pooled, Seen
from tripeaks_server.domain.race.deal import Deal
from tripeaks_server.domain.race.race import PoolDeal
from tripeaks_server.store import keys
from tripeaks_server.store.documents import Document
from tripeaks_server.store.lifetimes import TICKET_MS
from tripeaks_server.store.lua import load_lua
from tripeaks_server.store.redis.router import Router
from tripeaks_server.store.transactions import Transaction

_TAKE_TICKET = load_lua("take_ticket")
_DEAL = Document(Deal)
_SEEN = Document(dict[str, str])


def _pool(game: GameName) -> str:
    return keys.ledger(f"pool:{game}")


def _deal(deal: PoolDeal) -> str:
    return keys.ledger(f"pooled:{deal.id}:deal")


def _runs(deal: PoolDeal) -> str:
    return keys.ledger(f"pooled:{deal.id}:runs")


def _seen(game: GameName, player: str) -> str:
    return keys.ledger(f"seen:{game}:{player}")


def _member(deal: PoolDeal) -> str:
    return f"{deal.opens_at} {deal.id}"


class PoolStore:
    def __init__(self, router: Router) -> None:
        self._router = router

    async def take_ticket(
        self, game: GameName, kind: Kind, player: str, gathering_ms: int, refused_by: str | None
    ) -> str:
        """The code of the room to sit in. The player gets the same one until it refuses them."""
        touched = [keys.ledger(f"gathering:{game}:{kind}"), keys.ledger(f"ticket:{game}:{player}")]
        new_code = keys.new_room_code(secrets.choice(keys.PARTITIONS))
        code: str = await self._router.run(
            _TAKE_TICKET, touched, new_code, refused_by or "", RACERS, gathering_ms, TICKET_MS
        )
        return code

    async def deals(self, game: GameName) -> list[Pooled]:
        found = await self._scored(_pool(game), 0, -1)
        members = ((member.split(), runs) for member, runs in found)
        return [
            Pooled(PoolDeal(id_, int(opens_at)), int(runs)) for (opens_at, id_), runs in members
        ]

    async def cards(self, deal: PoolDeal) -> Deal | None:
        stored = await self._router.command("GET", _deal(deal))
        return _DEAL.read(stored) if stored else None

    def add(self, change: Transaction, game: GameName, deal: PoolDeal, cards: Deal) -> None:
        # Trim the pool, since gateways that add at the same moment have each made room for one.
        change.write("ZREMRANGEBYRANK", _pool(game), 0, -MOST_DEALS)
        change.write("ZADD", _pool(game), 0, _member(deal))
        change.write("PEXPIRE", _pool(game), SECRET_FOR_MS)
        change.write("SET", _deal(deal), _DEAL.write(cards), "PXAT", deal.opens_at)

    def retire(self, change: Transaction, game: GameName, deals: Iterable[PoolDeal]) -> None:
        for deal in deals:
            change.write("ZREM", _pool(game), _member(deal))
            change.write("UNLINK", _deal(deal))
            change.write("UNLINK", _runs(deal))

    async def seen_by(
        self, change: Transaction, game: GameName, players: Sequence[str]
    ) -> dict[str, Seen]:
        """The deals that each player has seen. The commit fails if one sees another first."""
        stored = await change.read_strings([_seen(game, player) for player in players])
        return {p: _SEEN.read(text or "{}") for p, text in zip(players, stored, strict=True)}

    def write_seen(self, change: Transaction, game: GameName, seen: Mapping[str, Seen]) -> None:
        for player, deals in seen.items():
            change.write("SET", _seen(game, player), _SEEN.write(dict(deals)), "PX", SECRET_FOR_MS)

    def keep_run(self, change: Transaction, game: GameName, deal: PoolDeal, run: KeptRun) -> None:
        change.write("ZADD", _runs(deal), repr(run.mu), f"{run.player} {run.race}")
        change.write("PEXPIREAT", _runs(deal), deal.opens_at)
        change.write("ZADD", _pool(game), "XX", "INCR", 1, _member(deal))

    async def runs_near(self, deal: PoolDeal, mu: float, each_side: int) -> list[KeptRun]:
        """The recorded runs on a deal by players of about this strength, nearest first."""
        limit = ("LIMIT", 0, each_side)
        sides = await asyncio.gather(
            self._scored(_runs(deal), repr(mu), "+inf", "BYSCORE", *limit),
            self._scored(_runs(deal), f"({mu!r}", "-inf", "BYSCORE", "REV", *limit),
        )
        members = ((member.split(), score) for member, score in chain(*sides))
        runs = (KeptRun(player, race, score) for (player, race), score in members)
        return sorted(runs, key=lambda run: abs(run.mu - mu))

    async def _scored(self, key: str, *span: str | int) -> list[tuple[str, float]]:
        flat = await self._router.command("ZRANGE", key, *span, "WITHSCORES")
        return list(zip(flat[::2], map(float, flat[1::2]), strict=True))
