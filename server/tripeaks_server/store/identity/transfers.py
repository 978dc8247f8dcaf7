"""One-time codes that move a player to another device. Only a hash of a code is stored."""

from dataclasses import dataclass, replace

from tripeaks_protocol.players import Scope
from tripeaks_protocol.text import ROOM_CODE_ALPHABET
from tripeaks_server.domain.identity.recovery import TRANSFER_LENGTH
from tripeaks_server.domain.stored import Stored
from tripeaks_server.store import keys
from tripeaks_server.store.documents import Document
from tripeaks_server.store.redis.router import Router
from tripeaks_server.store.transactions import Transaction, tries

TRANSFER_MS = 600_000


@dataclass(frozen=True, slots=True)
class Handover(Stored):
    player: str
    offered_by: str
    """The hash of the token that asked for it."""
    room: str | None
    nonce: str
    expires_at: int
    claimed_by: str | None = None
    delivered: bool = False
    """The new device's token has been added, so a repeat must not revive it once revoked."""
    scope: Scope = "full"
    app_name: str | None = None


_HANDOVER = Document(Handover)


def _key(code: str) -> str:
    digest = keys.digest("transfer", code)
    return keys.in_partition(keys.partition_of_text(digest), f"transfer:{digest}")


class TransferStore:
    def __init__(self, router: Router) -> None:
        self._router = router

    async def create(self, handover: Handover, token: str, secret: str) -> tuple[str, Handover]:
        """Stores an offer and returns its code. A repeat gets the same code and the first offer."""
        # The scope counts, or a reused key could hand an app a code that gives full rights.
        number = int(keys.digest("code", token, secret, handover.scope), 16)
        base = len(ROOM_CODE_ALPHABET)
        code = "".join(ROOM_CODE_ALPHABET[number // base**i % base] for i in range(TRANSFER_LENGTH))
        options = ("NX", "GET", "PX", TRANSFER_MS)
        first = await self._router.command("SET", _key(code), _HANDOVER.write(handover), *options)
        return code, _HANDOVER.read(first) if first else handover

    async def claim(self, code: str, secret: str) -> Handover | None:
        """Uses up a code. Only the caller who claimed it, with the same `secret`, may ask again."""
        claimant = keys.digest("claim", secret)
        for _ in tries():
            change = Transaction(self._router)
            stored = await change.read("GET", _key(code))
            if stored is None:
                return None
            handover = _HANDOVER.read(stored)
            if handover.claimed_by is not None:
                return handover if handover.claimed_by == claimant else None
            claimed = _HANDOVER.write(replace(handover, claimed_by=claimant))
            change.write("SET", _key(code), claimed, "KEEPTTL")
            await change.commit()
        return None

    async def mark_delivered(self, code: str, handover: Handover) -> None:
        delivered = _HANDOVER.write(replace(handover, delivered=True))
        await self._router.command("SET", _key(code), delivered, "XX", "KEEPTTL")
