"""Times and counts over commits: a CSV file that only grows, the steps in it, and its plot."""

import csv
import os
import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from statistics import median

import plot
from process import Failed

# Only values of one setup can be compared: a processor for times, or a toolchain for counts.
COLUMNS = ["commit", "setup", "workload", "value"]
COMMITS_SHOWN = 40
Series = dict[str, dict[str, float]]  # By workload, and then by commit, the oldest first.


def default_file() -> Path:
    caches = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
    return caches / "boltzlab" / "history" / "gate.csv"


def read(file: Path, setup: str) -> dict[str, dict[str, float]]:
    """By commit, and then by workload. The latest value counts."""
    found: dict[str, dict[str, float]] = {}
    rows = list(csv.reader(file.read_text(errors="replace").splitlines())) if file.exists() else []
    if rows and rows[0] != COLUMNS:
        raise Failed(f"{file} is not a history: it does not start with {','.join(COLUMNS)}")
    for number, row in enumerate(rows[1:], 2):
        if len(row) != 4 or not re.fullmatch(r"\d+\.?\d*(e-?\d+)?", row[3]) or float(row[3]) == 0:
            raise Failed(f"{file}, line {number}: it does not end in a time or a count")
        if row[1] == setup:
            found.setdefault(row[0], {})[row[2]] = float(row[3])
    return found


def append(file: Path, commit: str, setup: str, values: Mapping[str, float]) -> None:
    file.parent.mkdir(parents=True, exist_ok=True)
    with file.open("a", newline="") as lines:
        rows = [[commit, setup, name, str(value)] for name, value in values.items()]
        csv.writer(lines, lineterminator="\n").writerows([COLUMNS] * (lines.tell() == 0) + rows)


def series(file: Path, setup: str, commits: Sequence[str]) -> Series:
    known = read(file, setup)
    found: Series = {}
    for commit in [commit for commit in commits if commit in known][-COMMITS_SHOWN:]:
        for name, value in known[commit].items():
            found.setdefault(name, {})[commit] = value
    return found


def steps(found: Series, window: int, limit: float) -> Iterator[str]:
    """Where each of `window` values differs from each of those before by a factor over `limit`."""
    for name, points in found.items():
        commits, values = list(points), list(points.values())
        for at in range(window, len(values) - window + 1):
            before, after = values[at - window:at], values[at:at + window]
            if min(after) > limit * max(before) or limit * max(after) < min(before):
                yield (f"{name}: {median(after) / median(before) - 1:+.1%} "
                       f"from {commits[at - 1]} to {commits[at]}")


def to_svg(found: Series, commits: Sequence[str], what: str) -> str:
    shown = [commit for commit in commits if any(commit in points for points in found.values())]
    return plot.lines({name: [(shown.index(commit), value / next(iter(points.values())), commit)
                              for commit, value in points.items()]
                       for name, points in found.items()},
                      f"set xtics rotate by 45 right; set ylabel '{what}, over the first'")
