#!/usr/bin/env python3
"""Says of each benchmark whether a candidate is faster, slower, the same or inconclusive.

Give it two builds of boltzlab_bench, which it runs in turn so that both meet the same load, or two
JSON files written with --benchmark_repetitions. It exits with 1 if any benchmark is slower, or
is missing from the candidate, and with 2 if the timings could not have shown a slowdown.
"""

import argparse
import re
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path

import intervals
import markdown
from google_benchmark import Results

ALPHA = 0.05
MARGIN = 0.05
BLIND_ABOVE = 2
NO_REFERENCE_KERNELS = "-reference$"


def verdict(found: intervals.Ratio, margin: float = MARGIN) -> str:
    if found.low > 1 and found.ratio > 1 + margin:
        return "slower"
    if found.high < 1 and found.ratio < 1 / (1 + margin):
        return "faster"
    if found.low >= 1 / (1 + margin) and found.high <= 1 + margin:
        return "same"
    return "inconclusive"


def matches(pattern: str, name: str) -> bool:
    """As in Google Benchmark, where a leading minus turns a pattern round."""
    return bool(re.search(pattern.removeprefix("-"), name)) != pattern.startswith("-")


def measure(paths: Sequence[Path], pattern: str, repetitions: int) -> list[Results]:
    results = [Results(), Results()]
    if all(path.suffix == ".json" for path in paths):
        for result, path in zip(results, paths):
            result.add(path.read_text())
            result.repetitions = {name: entries for name, entries in result.repetitions.items()
                                  if matches(pattern, name)}
        return results
    for repetition in range(repetitions):
        # A B B A, so that a drift in the load favours neither.
        for side in (0, 1) if repetition % 2 == 0 else (1, 0):
            results[side].run(paths[side].absolute(), pattern or NO_REFERENCE_KERNELS, 0.05)
    return results


def usable_times(results: Results) -> dict[str, list[float]]:
    """By benchmark. One that ended in an error has no time, and so is missing."""
    times = {name: results.times(name) for name, entries in results.repetitions.items()
             if not any(entry.get("error_occurred") for entry in entries)}
    return {name: values for name, values in times.items() if values and min(values) > 0}


def main(arguments: Sequence[str]) -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("baseline", type=Path)
    parser.add_argument("candidate", type=Path)
    parser.add_argument("--filter", default="", metavar="REGEX",
                        help="the benchmarks to compare (all, but a program's reference kernels)")
    parser.add_argument("--repetitions", type=int, default=12, help="of each program (12)")
    parser.add_argument("--margin", type=float, default=MARGIN,
                        help=f"the relative change that counts as none ({MARGIN})")
    flags = parser.parse_args(arguments)
    if not 0 <= flags.margin < 1 or flags.repetitions < 2:
        parser.error("--margin is from 0 and below 1, and --repetitions at least 2")
    try:
        before, after = measure([flags.baseline, flags.candidate], flags.filter, flags.repetitions)
    except (OSError, ValueError, KeyError, TypeError, AttributeError, re.error,
            subprocess.CalledProcessError) as error:
        parser.error(f"cannot get the timings: {error}")
    old, new = usable_times(before), usable_times(after)
    names = [name for name in old if name in new]
    if not names:
        parser.error("the two runs have no benchmark in common")

    rows = [[name, "", "", "missing"] for name in old if name not in new]
    blind = []
    for name in names:
        # The level is shared out, so that a long list raises no more false alarms than a short one.
        found = intervals.unpaired(old[name], new[name], ALPHA / len(names))
        rows.append([name, f"{found.ratio:.3f}", f"{found.low:.3f} to {found.high:.3f}",
                     verdict(found, flags.margin)])
        if rows[-1][-1] == "inconclusive" and found.high > BLIND_ABOVE:
            blind.append(name)
    rows += [[name, "", "", "new"] for name in new if name not in old]
    print(markdown.table(["Benchmark", "Time, new over old", "Interval", "Verdict"], rows), end="")
    if any(row[-1] in ("slower", "missing") for row in rows):
        return 1
    if blind:
        print(f"Too few repetitions, or too much noise, to rule out {BLIND_ABOVE} times the time: "
              + ", ".join(blind), file=sys.stderr)
    return 2 if blind else 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
