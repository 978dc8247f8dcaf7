"""Bans. Each is a key that expires at its end, so nothing has to lift one."""

import asyncio

from tripeaks_server.domain.identity.accounts import Ban
from tripeaks_server.store import keys, notices
from tripeaks_server.store.lua import load_lua
from tripeaks_server.store.redis.router import Router
from tripeaks_server.store.transactions import Transaction

_BAN_ADDRESS = load_lua("ban_address", "allow-oom")


def _address_ban(hashed: str) -> str:
    return keys.by_id("address_ban", hashed)


class BanStore:
    def __init__(self, router: Router) -> None:
        self._router = router

    async def on_address(self, address: str | None) -> int | None:
        """When the address's ban ends, if it has one."""
        if address is None:
            return None
        key = _address_ban(keys.hash_of_address(address))
        ends: int = await self._router.command("PEXPIRETIME", key)
        return ends if ends > 0 else None

    def last_address(self, player: str) -> asyncio.Future[str | None]:
        """The hash of the address from which the player last came, if it is still kept."""
        return self._router.command("GET", keys.by_id("address", player))

    async def find(self, player: str) -> Ban | None:
        key = keys.by_id("ban", player)
        addresses, until = await asyncio.gather(
            self._router.command("GET", key), self._router.command("PEXPIRETIME", key)
        )
        return Ban(player, until, tuple((addresses or "").split())) if until > 0 else None

    async def all(self) -> list[Ban]:
        """Every ban, soonest to end first. This scans the whole of Redis."""
        players = {
            keys.id_in(k) async for some in self._router.scan(keys.all_of("ban")) for k in some
        }
        bans = filter(None, await asyncio.gather(*map(self.find, players)))
        return sorted(bans, key=lambda ban: ban.until)

    async def impose(self, ban: Ban) -> None:
        """Stores a ban, even in a full Redis, and has every gateway close the sockets it covers."""
        # The player's key goes first, since it is how the addresses' keys are found again.
        change = Transaction(self._router)
        change.write(
            "SET", keys.by_id("ban", ban.player), " ".join(ban.addresses), "PXAT", ban.until
        )
        await change.commit()
        for hashed in ban.addresses:
            await self._set_address_ban(hashed, ban.player, ban.until)
        news: list[notices.Notice] = [notices.TokensRevoked(ban.player)]
        news += map(notices.AddressBanned, ban.addresses)
        channel = keys.revocations(keys.partition_of_id(ban.player))
        await self._router.command("SPUBLISH", channel, notices.encode(news))

    async def lift(self, ban: Ban) -> None:
        for hashed in ban.addresses:
            await self._set_address_ban(hashed, ban.player, None)
        await self._router.command("DEL", keys.by_id("ban", ban.player))

    async def _set_address_ban(self, hashed: str, player: str, until: int | None) -> None:
        await self._router.run(_BAN_ADDRESS, [_address_ban(hashed)], player, until or "")
