"""The seeded shuffle. A seed's deck is a promise: nothing here may ever change its output."""

import hashlib
import itertools
import struct
from collections.abc import Iterator

from tripeaks_protocol.text import clean_seed
from tripeaks_server.games.cards import PACK, Deck


def shuffled(seed: str | int, packs: int = 1) -> Deck:
    cards = list(PACK * packs)
    words = _words(clean_seed(seed))
    for index in range(len(cards) - 1, 0, -1):
        other = _below(index + 1, words)
        cards[index], cards[other] = cards[other], cards[index]
    return tuple(cards)


def _words(seed: str) -> Iterator[int]:
    prefix = f"tripeaks/1/{seed}".encode()
    for block in itertools.count():
        yield from struct.unpack(">8I", hashlib.sha256(prefix + block.to_bytes(4, "big")).digest())


def _below(bound: int, words: Iterator[int]) -> int:
    # Words past the last whole multiple of the bound would favour low numbers.
    limit = 2**32 - 2**32 % bound
    return next(word for word in words if word < limit) % bound
