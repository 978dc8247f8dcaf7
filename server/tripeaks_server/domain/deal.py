"""A deal: a deck, and the commitment that proves it was fixed before the start."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass

from tripeaks_server.games.cards import Deck


@dataclass(frozen=True, slots=True)
class Deal:
    deck: Deck
    salt: str
    seed: str | None = None

    @property
    def commitment(self) -> str:
        return commit_to(self.deck, self.salt)


def commit_to(deck: Sequence[str], salt: str) -> str:
    return hashlib.sha256(f"{salt}:{' '.join(deck)}".encode()).hexdigest()
