"""Judging a soak."""

from collections import Counter
from collections.abc import Iterable, Sequence
from statistics import median

MOST_GROWTH = 0.03
# What is meant to outlast a soak: markers, idempotency keys, limits, the stock and the format.
_LASTING = {"counted", "replays", "outcome", "allowance", "stock", "format"}


def growth(samples: Sequence[int]) -> float:
    """Memory's growth from a run's middle third to its last. The first fills bounded caches."""
    third = len(samples) // 3
    return median(samples[-third:]) / median(samples[third:-third]) - 1


def kinds_of(keys: Iterable[str]) -> Counter[str]:
    return Counter("stock" if "{stock}" in key else key.split(":")[2] for key in keys)


def leftovers(kinds: Counter[str]) -> dict[str, int]:
    return {kind: count for kind, count in kinds.items() if kind not in _LASTING}
