"""How far a count of wins can be trusted. Intervals are at 95%."""

from math import exp, lgamma, log, sqrt
from statistics import NormalDist

_Z = NormalDist().inv_cdf(0.975)


def share_interval(won: int, deals: int) -> tuple[float, float]:
    """Wilson's interval for a win rate."""
    middle = won + _Z**2 / 2
    spread = _Z * sqrt(won * (deals - won) / deals + _Z**2 / 4)
    low, high = (middle - spread) / (deals + _Z**2), (middle + spread) / (deals + _Z**2)
    return low if won else 0.0, high if won < deals else 1.0


def lead_interval(only_first: int, only_second: int, deals: int) -> tuple[float, float]:
    """Bonett and Price's interval for the gap between two win rates on the same deals."""
    first, second = (only_first + 1) / (deals + 2), (only_second + 1) / (deals + 2)
    lead = first - second
    spread = _Z * sqrt((first + second - lead**2) / (deals + 2))
    return max(lead - spread, -1.0), min(lead + spread, 1.0)


def p_value(only_first: int, only_second: int) -> float:
    """McNemar's exact test: how often equals would split the deals that one won so unevenly."""
    n = only_first + only_second
    tail = sum(
        exp(lgamma(n + 1) - lgamma(k + 1) - lgamma(n - k + 1) - n * log(2))
        for k in range(min(only_first, only_second) + 1)
    )
    return min(2 * tail, 1.0)
