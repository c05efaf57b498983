"""Confidence intervals for the ratio of two programs' times."""

import math
import statistics
from collections.abc import Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class Ratio:
    """The candidate's time over the baseline's, with its confidence interval."""

    ratio: float
    low: float = 0
    high: float = math.inf


def signed_rank_counts(n: int) -> list[int]:
    """How many choices of n signs give each value of Wilcoxon's statistic."""
    counts = [1] + [0] * (n * (n + 1) // 2)
    for rank in range(1, n + 1):
        for total in range(len(counts) - 1, rank - 1, -1):
            counts[total] += counts[total - rank]
    return counts


def paired(baseline: Sequence[float], candidate: Sequence[float], alpha: float) -> Ratio:
    """For times that were taken in pairs, so that a change in the load cancels. It gives the
    Hodges-Lehmann estimate, and every ratio that the exact rank test would not reject."""
    ratios = [after / before for before, after in zip(baseline, candidate)]
    means = sorted(math.sqrt(a * b) for i, a in enumerate(ratios) for b in ratios[i:])
    counts = signed_rank_counts(len(ratios))
    allowed = alpha / 2 * sum(counts)
    rejected, tail = 0, counts[0]
    while tail <= allowed:
        rejected += 1
        tail += counts[rejected]
    if rejected == 0:  # Too few repetitions for any ordering to be surprising.
        return Ratio(statistics.median(means))
    return Ratio(statistics.median(means), means[rejected - 1], means[-rejected])
