"""Key names, ids and secrets.

Rooms and players are spread over 16 partitions, and each partition is one hash tag. What crosses
rooms has the tag `ledger`. A script touches only one tag's keys, so it works on a cluster.
"""

import hashlib
import re
import secrets
import zlib

from tripeaks_protocol.text import ROOM_CODE_ALPHABET, ROOM_CODE_LENGTH

PARTITIONS = range(16)
FORMAT_KEY = "tripeaks:{ledger}:format"
"""This key lies outside the usual prefix, so that every release can find it."""
MIGRATING_KEY = "tripeaks:{ledger}:migrating"
"""Exists while some keys may still be in an earlier format than the mark says."""
GATEWAY_SETTINGS_KEY = "tripeaks:{ledger}:terms"
"""This key describes the gateways, so it lies outside the prefix that backups copy."""

# The 1 is not the data's format. It never changes, since operators' access rules name it.
_PREFIX = "tp1"
EVERY_KEY = f"{_PREFIX}:{{*"
# Each puts its partition's hash tag near the middle of its own sixteenth of a cluster's slots.
# Plain numbers bunch up, and would leave four masters of eight with nothing.
_SPREADERS = (49, 46, 3, 4, 39, 25, 162, 16, 158, 66, 79, 61, 58, 44, 122, 15)
_ID = re.compile("[0-9a-f][0-9a-z]{19}")


def partition_of_text(text: str) -> int:
    return zlib.crc32(text.encode()) % len(PARTITIONS)


def partition_of_id(record_id: str) -> int:
    return int(record_id[0], 16)


def new_room_code(partition: int) -> str:
    while True:
        code = "".join(secrets.choice(ROOM_CODE_ALPHABET) for _ in range(ROOM_CODE_LENGTH))
        if partition_of_text(code) == partition:
            return code


def new_id(partition: int) -> str:
    """An unguessable id whose first digit tells its partition."""
    return f"{partition:x}{secrets.token_hex(10)[1:]}"


def is_id(text: str) -> bool:
    """Whether text from outside is safe to put in a key."""
    return _ID.fullmatch(text) is not None


def digest(*parts: str) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()


def in_partition(partition: int, name: str) -> str:
    return f"{_PREFIX}:{{p{partition}.{_SPREADERS[partition]}}}:{name}"


def by_id(kind: str, record_id: str) -> str:
    return in_partition(partition_of_id(record_id), f"{kind}:{record_id}")


def all_of(kind: str) -> str:
    """The pattern of every `by_id` key of this kind."""
    return f"{_PREFIX}:{{p*}}:{kind}:*"


def id_in(key: str) -> str:
    return key.rpartition(":")[2]


def hash_of_address(address: str) -> str:
    return digest("address", address)[:32]


def room(code: str) -> str:
    return in_partition(partition_of_text(code), f"room:{code}")


def races_of_room(code: str) -> str:
    return in_partition(partition_of_text(code), f"races:{code}")


def table_of_room(code: str) -> list[str]:
    """The totals, the first snapshot of each quarter hour, and the other snapshots."""
    partition = partition_of_text(code)
    return [in_partition(partition, f"{name}:{code}") for name in ("table", "quarters", "recent")]


def channel(code: str) -> str:
    return in_partition(partition_of_text(code), f"events:{code}")


def deadlines(partition: int) -> str:
    return in_partition(partition, "deadlines")


def rooms_held(partition: int, gateway: str) -> str:
    return in_partition(partition, f"gateway:{gateway}")


def rooms_naming(partition: int, player: str) -> str:
    return in_partition(partition, f"named:{player}")


def outbox(partition: int) -> str:
    return in_partition(partition, "outbox")


def revocations(partition: int) -> str:
    return in_partition(partition, "revocations")


def ledger(name: str) -> str:
    return f"{_PREFIX}:{{ledger}}:{name}"


def stock(shelf: str) -> str:
    return f"{_PREFIX}:{{stock}}:{shelf}"


def outcome(partition: int, idempotency_key: str) -> str:
    """Holds the first answer to a request with an idempotency key, so that a repeat gets it too."""
    return in_partition(partition, f"outcome:{idempotency_key}")


def new_secret() -> str:
    """128 random bits, since a few face-up cards would give away a guessable seed."""
    return secrets.token_hex(16)
