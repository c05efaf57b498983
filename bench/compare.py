#!/usr/bin/env python3
"""Says of each benchmark whether a candidate is faster, slower, the same or inconclusive.

Give it two builds of boltzlab_bench, which it runs in turn so that both meet the same load, or two
JSON files written with --benchmark_repetitions. It exits with 1 if any benchmark is slower.
"""

import argparse
import math
import statistics
import subprocess
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import markdown
from google_benchmark import Results

ALPHA = 0.05
MARGIN = 0.05


@dataclass(frozen=True)
class Comparison:
    """The candidate's time over the baseline's, with its confidence interval."""

    ratio: float
    low: float
    high: float

    def verdict(self, margin: float = MARGIN) -> str:
        if self.low > 1 and self.ratio > 1 + margin:
            return "slower"
        if self.high < 1 and self.ratio < 1 / (1 + margin):
            return "faster"
        if self.low >= 1 / (1 + margin) and self.high <= 1 + margin:
            return "same"
        return "inconclusive"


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


def compare(baseline: Sequence[float], candidate: Sequence[float],
            alpha: float = ALPHA) -> Comparison:
    """The Hodges-Lehmann ratio, and every ratio that the exact rank test would not reject."""
    ratios = sorted(after / before for after in candidate for before in baseline)
    counts = rank_sum_counts(len(baseline), len(candidate))
    allowed = alpha / 2 * sum(counts)
    rejected, tail = 0, counts[0]
    while tail <= allowed:
        rejected += 1
        tail += counts[rejected]
    if rejected == 0:  # Too few repetitions for any ordering to be surprising.
        return Comparison(statistics.median(ratios), 0, math.inf)
    return Comparison(statistics.median(ratios), ratios[rejected - 1], ratios[-rejected])


def measure(paths: Sequence[Path], pattern: str, repetitions: int) -> list[Results]:
    results = [Results(), Results()]
    if all(path.suffix == ".json" for path in paths):
        for result, path in zip(results, paths):
            result.add(path.read_text())
        return results
    for repetition in range(repetitions):
        # A B B A, so that a drift in the load favours neither.
        for side in (0, 1) if repetition % 2 == 0 else (1, 0):
            results[side].run(paths[side].absolute(), pattern, 0.05)
    return results


def main(arguments: Sequence[str]) -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("baseline", type=Path)
    parser.add_argument("candidate", type=Path)
    parser.add_argument("--filter", default="-reference$", metavar="REGEX",
                        help="the benchmarks to run (all but the scalar twins)")
    parser.add_argument("--repetitions", type=int, default=12, help="of each program (12)")
    parser.add_argument("--margin", type=float, default=MARGIN,
                        help=f"the relative change that counts as none ({MARGIN})")
    flags = parser.parse_args(arguments)
    try:
        before, after = measure([flags.baseline, flags.candidate], flags.filter, flags.repetitions)
    except (OSError, ValueError, KeyError, subprocess.CalledProcessError) as error:
        parser.error(f"cannot get the timings: {error}")
    names = [name for name in before.repetitions if name in after.repetitions]
    if not names:
        parser.error("the two runs have no benchmark in common")

    rows = []
    for name in names:
        # The level is shared out, so that a long list raises no more false alarms than a short one.
        found = compare(before.times(name), after.times(name), ALPHA / len(names))
        rows.append([name, f"{found.ratio:.3f}", f"{found.low:.3f} to {found.high:.3f}",
                     found.verdict(flags.margin)])
    print(markdown.table(["Benchmark", "Time, new over old", "Interval", "Verdict"], rows), end="")
    return 1 if any(row[-1] == "slower" for row in rows) else 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
