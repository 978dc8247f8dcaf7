"""Players and their tokens. Only a hash of a token is stored."""

import secrets

from tripeaks_protocol.players import Credentials, Player
from tripeaks_server.store import keys
from tripeaks_server.store.lifetimes import OUTCOME_MS, Lifetimes
from tripeaks_server.store.router import Router
from tripeaks_server.store.scripts import Script

_CREATE = Script("create_once")
_RENAME = Script("rename_player")
_AUTHENTICATE = Script("authenticate", "allow-oom")


class PlayerStore:
    def __init__(self, router: Router, lifetimes: Lifetimes) -> None:
        self._router = router
        self._lifetime_ms = lifetimes.player_ms

    async def create(self, name: str, key: str | None) -> Credentials:
        # A repeat must get the same token, yet no token may be stored. So it is derived from
        # the caller's key, which Redis never sees, and a nonce, which the caller never sees.
        secret = key or secrets.token_hex()
        scope = keys.digest("sign up", secret, name)
        partition = keys.partition_of_text(scope)
        player, nonce = keys.new_id(partition), secrets.token_hex()
        first = await self._router.run(
            _CREATE,
            [keys.by_id("player", player), keys.outcome(partition, scope)],
            *(self._lifetime_ms, f"{player} {nonce}", OUTCOME_MS if key else 0),
            *("name", name, _token_field(_token(player, secret, nonce)), 1),
        )
        player, nonce = first.split()
        return Credentials(player=Player(id=player, name=name), token=_token(player, secret, nonce))

    async def rename(self, player: str, name: str) -> None:
        await self._router.run(_RENAME, [keys.by_id("player", player)], name)

    async def find(self, token: str) -> Player | None:
        player = token.partition(".")[0]
        if not keys.is_id(player):
            return None
        record = keys.by_id("player", player)
        name = await self._router.run(
            _AUTHENTICATE, [record], _token_field(token), self._lifetime_ms
        )
        return None if name is None else Player(id=player, name=name)


def _token(player: str, secret: str, nonce: str) -> str:
    return f"{player}.{keys.digest('token', secret, nonce)[:40]}"


def _token_field(token: str) -> str:
    return f"token:{keys.digest(token)}"
