"""Players and their tokens. Only a hash of a token is stored."""

import asyncio
import secrets
from collections.abc import AsyncIterator, Iterable

from tripeaks_protocol.players import App, Credentials, Player, Scope
from tripeaks_server.domain.identity.accounts import Account, Kind
from tripeaks_server.domain.identity.names import DELETED_NAME
from tripeaks_server.store import keys, notices
from tripeaks_server.store.lifetimes import ADDRESS_MS, LOAD_TEST_MS, OUTCOME_MS, Lifetimes
from tripeaks_server.store.lua import load_lua
from tripeaks_server.store.redis.router import Router
from tripeaks_server.store.room.deadlines import deletion_of
from tripeaks_server.store.transactions import Transaction

MOST_TOKENS = 20
"""The most devices that a player can have, and the most apps. One more signs the oldest out."""
_APP_MARK = ".play-"
_APP_FIELD = "app:"

_CHANGE_TOKENS = load_lua("change_tokens", "allow-oom")
_CREATE = load_lua("create_once")
_RENAME = load_lua("rename_player")
_AUTHENTICATE = load_lua("authenticate", "allow-oom")


class PlayerStore:
    def __init__(self, router: Router, lifetimes: Lifetimes) -> None:
        self._router = router
        self._lifetimes_ms = dict.fromkeys(Kind, lifetimes.player_ms)
        self._lifetimes_ms[Kind.LOAD_TESTER] = min(lifetimes.player_ms, LOAD_TEST_MS)
        self._lease_ms = lifetimes.lease_ms

    async def create(
        self, name: str, kind: Kind, key: str | None, address: str | None = None
    ) -> Credentials:
        # A repeat must get the same token, yet no token may be stored. So it is derived from
        # the caller's key, which Redis never sees, and a nonce, which the caller never sees.
        secret = key or secrets.token_hex()
        idempotency_key = keys.digest("sign up", secret, name, str(kind is not Kind.PERSON))
        partition = keys.partition_of_text(idempotency_key)
        player, nonce = keys.new_id(partition), secrets.token_hex()
        first = await self._router.run(
            _CREATE,
            [keys.by_id("player", player), keys.outcome(partition, idempotency_key)],
            *(self._lifetimes_ms[kind], f"{player} {nonce}", OUTCOME_MS if key else 0),
            *("name", name, "bot", kind.value, token_field(token_of(player, secret, nonce)), 0),
        )
        player, nonce = first.split()
        token = token_of(player, secret, nonce)
        if address:
            await self.find(token, address)
        return Credentials(player=Account.of(player, name, kind), token=token)

    async def rename(self, player: str, name: str) -> None:
        await self._router.run(_RENAME, [keys.by_id("player", player)], name)

    async def find(self, token: str, address: str | None = None) -> Account | None:
        """The token's player. An `address` is noted as their last, by its hash."""
        player = token.partition(".")[0]
        if not keys.is_id(player):
            return None
        found = await self._router.run(
            _AUTHENTICATE,
            [keys.by_id(kind, player) for kind in ("player", "address", "ban")],
            *(token_field(token), keys.hash_of_address(address) if address else "", ADDRESS_MS),
            *self._lifetimes_ms.values(),
        )
        if found is None:
            return None
        name, kind, ban_ends = found
        return Account.of(player, name, Kind(kind), ban_ends if ban_ends > 0 else None)

    async def lookup(self, players: Iterable[str]) -> dict[str, Player]:
        """Finds players by id. One who has been deleted or has expired is given DELETED_NAME."""
        ids = list(players)
        found = await self.existing(ids)
        return {p: found.get(p) or Player(id=p, name=DELETED_NAME) for p in ids}

    async def existing(self, players: Iterable[str]) -> dict[str, Player]:
        ids = list(dict.fromkeys(players))
        reads = (self._router.command("HMGET", keys.by_id("player", p), "name", "bot") for p in ids)
        rows = zip(ids, await asyncio.gather(*reads), strict=True)
        return {p: Account.of(p, name, Kind(kind)) for p, (name, kind) in rows if name}

    async def everybody(self) -> AsyncIterator[Player]:
        """Walks all of Redis, so it is for operators alone. A player may come twice."""
        async for records in self._router.scan(keys.all_of("player")):
            for player in (await self.existing(map(keys.id_in, records))).values():
                yield player

    async def holds(self, player: str, field: str) -> bool:
        return bool(await self._router.command("HEXISTS", keys.by_id("player", player), field))

    async def access_of(self, player: str) -> str | None:
        """A hash of the access code that the player last gave."""
        hashed: str | None = await self._router.command(
            "HGET", keys.by_id("player", player), "access"
        )
        return hashed

    async def note_access(self, player: str, hashed: str) -> None:
        record, change = keys.by_id("player", player), Transaction(self._router)
        # The read keeps this from bringing back a player who has just been deleted.
        if await change.read("HGET", record, "bot") is not None:
            change.write("HSET", record, "access", hashed)
            await change.commit()

    async def add_token(self, token: str, name: str | None = None) -> None:
        await self._change_tokens("add", token, name=name)

    async def apps(self, player: str) -> list[App]:
        flat = await self._router.command("HGETALL", keys.by_id("player", player))
        apps = []
        for field, value in zip(flat[::2], flat[1::2], strict=True):
            if field.startswith(_APP_FIELD):
                made_at, _, name = value.partition(" ")
                app = field.removeprefix(_APP_FIELD)
                apps.append(App(id=app, name=name or None, connected_at=int(made_at)))
        return sorted(apps, key=lambda app: -app.connected_at)

    async def revoke_app(self, player: str, app: str) -> int:
        return await self._change_tokens("revoke", player, field=_APP_FIELD + app)

    async def make_room_for(self, token: str) -> None:
        """Revokes the oldest of the player's other tokens, if there are too many."""
        await self._change_tokens("trim", token)

    async def revoke(self, token: str) -> int:
        return await self._change_tokens("revoke", token)

    async def revoke_others(self, token: str) -> int:
        return await self._change_tokens("revoke others", token)

    async def delete(self, player: str) -> int:
        """Returns how many tokens went with the player.

        It sets a deadline, a lease from now, to look for the player's name again: this gateway
        may die before it has done so, and another may be seating the player at this moment.
        """
        return await self._change_tokens("delete", player)

    async def _change_tokens(
        self, action: str, token: str, *, field: str = "", name: str | None = None
    ) -> int:
        player = token.partition(".")[0]
        revoked: int = await self._router.run(
            _CHANGE_TOKENS,
            [
                keys.by_id("player", player),
                keys.deadlines(keys.partition_of_id(player)),
                keys.by_id("address", player),
            ],
            *(action, field or token_field(token), MOST_TOKENS),
            keys.revocations(keys.partition_of_id(player)),
            notices.encode([notices.TokensRevoked(player)]),
            *(deletion_of(player), self._lease_ms),
            f" {name}" if name else "",
        )
        return revoked


def token_of(player: str, secret: str, nonce: str, scope: Scope = "full") -> str:
    mark = _APP_MARK if scope == "play" else "."
    return f"{player}{mark}{keys.digest('token', secret, nonce)[:40]}"


def scope_of(token: str) -> Scope:
    """The mark is hashed with the rest of the token, so without it the token is no longer valid."""
    return "play" if _APP_MARK in token else "full"


def token_field(token: str) -> str:
    return (_APP_FIELD if scope_of(token) == "play" else "token:") + keys.digest(token)
