#!/usr/bin/env python3
"""Says which grades differ between runs with different seeds, and fails if too many do.

Usage: compare_seeds.py RUN...
"""

import csv
import pathlib
import sys

MOST_CHANGES = 1


def main(runs: list[str]) -> int:
    grades: dict[str, list[str]] = {}
    central: set[str] = set()
    for run in runs:
        with open(pathlib.Path(run, "tables/claims.csv"), encoding="utf-8", newline="") as file:
            for row in csv.DictReader(file):
                grades.setdefault(row["id"], []).append(row["grade"])
                if row["role"] == "central":
                    central.add(row["id"])
    changed = {claim: seen for claim, seen in grades.items()
               if len(set(seen)) > 1 or len(seen) < len(runs)}
    flipped = [claim for claim, seen in changed.items() if {"holds", "does not hold"} <= set(seen)]
    for claim, seen in changed.items():
        print(f"{claim}: {', '.join(seen)}")
    print(f"Over {len(runs)} runs, {len(changed)} of {len(grades)} claims change their grade: "
          f"{len(central & set(changed))} central ones, and {len(flipped)} between 'holds' and "
          "'does not hold'.")
    return int(bool(central & set(changed) or flipped or len(changed) > MOST_CHANGES))


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]) if len(sys.argv) > 2 else __doc__)
