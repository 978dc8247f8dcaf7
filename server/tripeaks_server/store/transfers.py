"""One-time codes that move a player to another device. Only a hash of a code is stored."""

import secrets
from dataclasses import dataclass, replace

from pydantic import TypeAdapter

from tripeaks_protocol.text import ROOM_CODE_ALPHABET
from tripeaks_server.store import keys
from tripeaks_server.store.router import Router
from tripeaks_server.store.transaction import Transaction

TRANSFER_MS = 600_000
_CODE_LENGTH = 10


@dataclass(frozen=True, slots=True)
class Handover:
    player: str
    offered_by: str
    """The hash of the token that asked for it."""
    room: str | None
    nonce: str
    claimed_by: str | None = None


_HANDOVER = TypeAdapter(Handover)


def _key(code: str) -> str:
    digest = keys.digest("transfer", code)
    return keys.in_partition(keys.partition_of_text(digest), f"transfer:{digest}")


class TransferStore:
    def __init__(self, router: Router) -> None:
        self._router = router

    async def create(self, player: str, offered_by: str, room: str | None) -> str:
        code = "".join(secrets.choice(ROOM_CODE_ALPHABET) for _ in range(_CODE_LENGTH))
        doc = _HANDOVER.dump_json(Handover(player, offered_by, room, secrets.token_hex())).decode()
        await self._router.command("SET", _key(code), doc, "PX", TRANSFER_MS)
        return code

    async def claim(self, code: str, secret: str) -> Handover | None:
        """Works once, though the caller with the same `secret` may ask again."""
        claimant = keys.digest("claim", secret)
        while True:
            change = Transaction(self._router)
            stored = await change.read("GET", _key(code))
            if stored is None:
                return None
            handover = _HANDOVER.validate_json(stored)
            if handover.claimed_by is not None:
                return handover if handover.claimed_by == claimant else None
            claimed = _HANDOVER.dump_json(replace(handover, claimed_by=claimant)).decode()
            change.write("SET", _key(code), claimed, "KEEPTTL")
            await change.commit()
