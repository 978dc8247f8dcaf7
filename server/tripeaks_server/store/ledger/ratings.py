"""Each game's leaderboard, and each player's rating changes and outings (their ghost's races)."""

import asyncio

from tripeaks_protocol.games import GameName
from tripeaks_protocol.paging import PageQuery
from tripeaks_protocol.quick import Outing, RatingChange
from tripeaks_server.games.catalog import GAMES
from tripeaks_server.store import keys
from tripeaks_server.store.documents import Document
from tripeaks_server.store.lifetimes import Lifetimes
from tripeaks_server.store.redis.router import Router
from tripeaks_server.store.transactions import Transaction

MOST_LISTED = 10_000
MOST_CHANGES = 200
MOST_OUTINGS = 100

_CHANGE = Document(RatingChange)
_OUTING = Document(Outing)


def _leaderboard(game: GameName) -> str:
    return keys.ledger(f"ratings:{game}")


def _changes(game: GameName, player: str) -> str:
    return keys.ledger(f"changes:{game}:{player}")


def _outings(player: str) -> str:
    return keys.ledger(f"outings:{player}")


class RatingStore:
    def __init__(self, router: Router, lifetimes: Lifetimes) -> None:
        self._router = router
        self._lifetime_ms = lifetimes.player_ms

    def list_rating(self, change: Transaction, game: GameName, player: str, rating: int) -> None:
        change.write("ZADD", _leaderboard(game), rating, player)
        change.write("ZREMRANGEBYRANK", _leaderboard(game), 0, -MOST_LISTED - 1)
        change.write("PEXPIRE", _leaderboard(game), self._lifetime_ms)

    def unlist(self, change: Transaction, game: GameName, player: str) -> None:
        change.write("ZREM", _leaderboard(game), player)

    def add_change(
        self, change: Transaction, game: GameName, player: str, new: RatingChange
    ) -> None:
        change.push(_changes(game, player), _CHANGE.write(new), MOST_CHANGES, self._lifetime_ms)

    def add_outing(self, change: Transaction, player: str, outing: Outing) -> None:
        change.push(_outings(player), _OUTING.write(outing), MOST_OUTINGS, self._lifetime_ms)

    def erase_rating(self, change: Transaction, game: GameName, player: str) -> None:
        self.unlist(change, game, player)
        change.write("DEL", _changes(game, player))

    def erase(self, change: Transaction, player: str) -> None:
        change.write("DEL", _outings(player))
        for game in GAMES:
            self.erase_rating(change, game, player)

    async def page(self, game: GameName, page: PageQuery) -> tuple[dict[str, int], int]:
        """Ratings by player, best first, and the leaderboard's whole length."""
        span = page.offset, page.offset + page.limit - 1
        flat, total = await asyncio.gather(
            self._router.command("ZRANGE", _leaderboard(game), *span, "REV", "WITHSCORES"),
            self._router.command("ZCARD", _leaderboard(game)),
        )
        return dict(zip(flat[::2], map(int, flat[1::2]), strict=True)), total

    async def place_at(self, game: GameName, rating: int) -> int:
        better: int = await self._router.command("ZCOUNT", _leaderboard(game), f"({rating}", "+inf")
        return better + 1

    async def place_of(self, game: GameName, player: str) -> int | None:
        rating = await self._router.command("ZSCORE", _leaderboard(game), player)
        return None if rating is None else await self.place_at(game, int(rating))

    async def changes(self, game: GameName, player: str) -> list[RatingChange]:
        return _CHANGE.read_all(await self._router.command("LRANGE", _changes(game, player), 0, -1))

    async def outings(self, player: str) -> list[Outing]:
        return _OUTING.read_all(await self._router.command("LRANGE", _outings(player), 0, -1))
