"""Guest identities."""

from tripeaks_protocol.errors import ErrorCode
from tripeaks_protocol.players import Credentials, Player
from tripeaks_protocol.refusal import Refusal
from tripeaks_server.store.store import Store


class Players:
    def __init__(self, store: Store) -> None:
        self._store = store

    async def sign_up(self, name: str, key: str | None) -> Credentials:
        return await self._store.players.create(name, key)

    async def rename(self, player: Player, name: str) -> Player:
        await self._store.players.rename(player.id, name)
        return Player(id=player.id, name=name)

    async def authenticate(self, token: str | None) -> Player:
        if not token:
            raise Refusal(
                ErrorCode.UNAUTHORIZED, "this needs a token: get one from POST /v1/players"
            )
        player = await self._store.players.find(token.strip())
        if player is None:
            raise Refusal(ErrorCode.UNAUTHORIZED, "this token is not valid, or has expired")
        return player
