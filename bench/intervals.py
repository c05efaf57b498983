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

    @property
    def bounded(self) -> bool:
        return math.isfinite(self.high)


def rank_sum_counts(m: int, n: int) -> list[int]:
    """How many orderings of m and n values give each value of the Mann-Whitney statistic U.

    They are the coefficients of the product over i of (1 - q^(n + i)) / (1 - q^i).
    """
    counts = [1] + [0] * (m * n)
    for i in range(1, m + 1):
        for u in range(m * n, n + i - 1, -1):
            counts[u] -= counts[u - n - i]
        for u in range(i, m * n + 1):
            counts[u] += counts[u - i]
    return counts


def signed_rank_counts(n: int) -> list[int]:
    """How many choices of n signs give each value of Wilcoxon's statistic."""
    counts = [1] + [0] * (n * (n + 1) // 2)
    for rank in range(1, n + 1):
        for total in range(len(counts) - 1, rank - 1, -1):
            counts[total] += counts[total - rank]
    return counts


def hodges_lehmann(ratios: Sequence[float], counts: Sequence[int], alpha: float) -> Ratio:
    """The median ratio, and every ratio that the exact rank test would not reject."""
    ratios = sorted(ratios)
    allowed = alpha / 2 * sum(counts)
    rejected, tail = 0, counts[0]
    while tail <= allowed:
        rejected += 1
        tail += counts[rejected]
    if rejected == 0:  # Too few repetitions for any ordering to be surprising.
        return Ratio(statistics.median(ratios))
    return Ratio(statistics.median(ratios), ratios[rejected - 1], ratios[-rejected])


def student_critical(alpha: float, half_freedom: int) -> float:
    """The t that Student's distribution with an even number of degrees exceeds in size by alpha."""
    def within(angle: float) -> float:  # Abramowitz and Stegun, 26.7.4.
        term = total = 1.0
        for k in range(1, half_freedom):
            term *= math.cos(angle) ** 2 * (2 * k - 1) / (2 * k)
            total += term
        return math.sin(angle) * total

    low, high = 0.0, math.pi / 2
    for _ in range(50):
        middle = (low + high) / 2
        low, high = (middle, high) if within(middle) < 1 - alpha else (low, middle)
    return math.sqrt(2 * half_freedom) * math.tan(high)


def unpaired(baseline: Sequence[float], candidate: Sequence[float], alpha: float) -> Ratio:
    """By ranks, which shrug off a spike, or by Student's t where they are too few to tell."""
    found = hodges_lehmann([after / before for after in candidate for before in baseline],
                           rank_sum_counts(len(baseline), len(candidate)), alpha)
    fewest = min(len(baseline), len(candidate))
    if found.bounded or fewest < 2:
        return found
    logs = [[math.log(time) for time in times] for times in (baseline, candidate)]
    centre = statistics.mean(logs[1]) - statistics.mean(logs[0])
    error = math.sqrt(sum(statistics.variance(side) / len(side) for side in logs))
    half = min(student_critical(alpha, fewest - 1) * error, 100)
    return Ratio(math.exp(centre), math.exp(centre - half), math.exp(centre + half))


def paired(baseline: Sequence[float], candidate: Sequence[float], alpha: float) -> Ratio:
    """For times that were taken in pairs, so that a change in the load cancels."""
    ratios = [after / before for before, after in zip(baseline, candidate)]
    means = [math.sqrt(a * b) for i, a in enumerate(ratios) for b in ratios[i:]]
    return hodges_lehmann(means, signed_rank_counts(len(ratios)), alpha)
