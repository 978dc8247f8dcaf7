"""Who may use a private server: whoever gives its access code, or whose player has given it."""

import hmac
import unicodedata

from tripeaks_protocol.refusal import Refusal
from tripeaks_server.service.limits.allowances import WRONG_ACCESS_CODES
from tripeaks_server.service.limits.limits import Caller, Limits
from tripeaks_server.store import keys
from tripeaks_server.store.recent import Recent
from tripeaks_server.store.store import Store


def _digest(typed: str) -> str:
    return keys.digest("access", *unicodedata.normalize("NFKC", typed).casefold().split())


class Gate:
    """With no code, it lets everybody through and never calls Redis."""

    def __init__(self, store: Store, limits: Limits, code: str | None) -> None:
        self._store = store
        self._limits = limits
        self._code = None if code is None else _digest(code)
        self._wrong: Recent[tuple[str | None, str], bool] = Recent(4096)
        """Each address's wrong codes. Clients that repeat an old one must not lock a school out."""

    async def let_in(self, caller: Caller, offered: str | None) -> str | None:
        """Refuses an outsider. `caller.player` must have been checked against their token.

        `offered` is the code, or an insider's token from somebody who looks on as nobody. If such
        a token is what let them in, it is returned, so that their socket can close with it.
        """
        if self._code is None or (caller.player and await self._has_given_code(caller.player)):
            return None
        if offered and (holder := await self._store.players.find(offered.strip())):
            # A token vouches for no other player, and is no guess at the code.
            if caller.player or holder.banned_until or not await self._has_given_code(holder.id):
                raise Refusal("access_code_needed")
            return offered.strip()
        if self._wrong.get((caller.address, _digest(offered or ""))):
            raise Refusal("access_code_wrong")
        await self.check_code(caller, offered)
        if caller.player:
            await self.remember(caller.player)
        return None

    async def check_code(self, caller: Caller, typed: str | None) -> None:
        """Once an address has guessed too often, the right code is refused like a wrong one."""
        if self._code is None:
            return
        if not (typed and typed.strip()):
            raise Refusal("access_code_needed")
        if hmac.compare_digest(_digest(typed), self._code):
            await self._limits.check_any_left(caller, WRONG_ACCESS_CODES)
            return
        await self._limits.spend(caller, WRONG_ACCESS_CODES)
        self._wrong.put((caller.address, _digest(typed)), True)
        raise Refusal("access_code_wrong")

    async def remember(self, player: str) -> None:
        """From now until the code changes, each of the player's tokens stands for it."""
        if self._code:
            await self._store.players.note_access(player, keys.digest(player, self._code))

    async def _has_given_code(self, player: str) -> bool:
        return await self._store.players.access_of(player) == keys.digest(player, self._code or "")
