"""Judging a soak: whether memory kept growing, and which keys outlived their lifetimes."""

from collections import Counter
from collections.abc import Sequence
from statistics import median

from redis import Redis

from tripeaks_server.store.race.races import FINISHED_RACE

MOST_GROWTH = 0.03
# What is meant to outlast a soak.
_LASTING = {
    *("counted", "replays", "outcome", "allowance", "stock", "format", "terms", "day's races"),
    # A challenge's wins are final only a day after it closes.
    "standings",
    # A quick race's deal and replay are secret for two days, and a ticket lasts ten minutes.
    *("pool", "pooled", "seen", "quick race", "ticket"),
    # What an address has stored counts against it for a week.
    "stored",
    # A player's list of rooms outlasts the rooms in it.
    "rooms",
}


def growth(samples: Sequence[int]) -> float:
    """Memory's growth from a run's middle third to its last. The first fills bounded caches."""
    third = len(samples) // 3
    return median(samples[-third:]) / median(samples[third:-third]) - 1


def kinds_in(redis: Redis) -> Counter[str]:
    return Counter(_kind_of(str(key), redis) for key in redis.scan_iter())


def _is_quick_replay(key: str, redis: Redis) -> bool:
    stored = redis.hget(key, "doc")
    # A race that is still on is plain JSON, and a finished one is packed.
    if not isinstance(stored, str) or stored.startswith("{"):
        return False
    return bool(FINISHED_RACE.read(stored).quick)


def _kind_of(key: str, redis: Redis) -> str:
    if "}:race:" in key and _is_quick_replay(key, redis):
        return "quick race"
    if key.endswith((":standings", ":log")):
        return "standings"
    if "{ledger}:races:" in key:
        return "day's races"
    return "stock" if "{stock}" in key else key.split(":")[2]


def leftovers(kinds: Counter[str]) -> dict[str, int]:
    return {kind: count for kind, count in kinds.items() if kind not in _LASTING}
