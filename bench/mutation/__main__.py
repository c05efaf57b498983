"""Plants each bug in a copy of the tree, and prints which guards catch it.

The guards are the unit tests of the bug's layer, and the smoke profile under `boltzlab check`:
against the same seed, and with --statistical against another. It exits with 1 if a bug passes them
all, or if a guard fails the code as it stands.
"""

import argparse
import contextlib
import subprocess
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path

import markdown
from gate import tables
from gate.build import Build
from gate.outcome import Status
from mutation.mutants import MUTANTS, Mutant
from process import Failed, last_line

MISSED = "missed"


class Tree:
    """The copy, with its build."""

    def __init__(self, source: Path, jobs: int) -> None:
        self.source, self.jobs = source, str(jobs)
        self.build = Build(source / "build", source.parent / "runs")
        self.build.scratch.mkdir(exist_ok=True)

    def make(self, target: str) -> None:
        done = subprocess.run(["cmake", "--build", self.build.folder, "--parallel", self.jobs,
                               "--target", target], capture_output=True, text=True)
        if done.returncode != 0:
            raise RuntimeError(f"{target} does not build:\n{done.stdout[-2000:]}")

    @contextlib.contextmanager
    def planted(self, mutant: Mutant) -> Iterator[None]:
        file = self.source / mutant.file
        text = file.read_text()
        if text.count(mutant.right) != 1:
            raise RuntimeError(f"{mutant.name}: {mutant.file} does not have '{mutant.right}' once")
        file.write_text(text.replace(mutant.right, mutant.wrong))
        try:
            yield
        finally:
            file.write_text(text)

    def smoke(self, seed: int, out: str = "") -> Path:
        self.make("boltzlab")
        return self.build.smoke(out or f"seed-{seed}", "--seed", str(seed))

    def failed_tables(self, run: Path, reference: Path, *flags: str) -> list[str]:
        return [outcome.name for outcome in tables.check(self.build, run, reference, *flags)
                if outcome.status == Status.FAILED]

    def failed_test(self, layer: str) -> str:
        """The first, or none."""
        self.make(f"{layer}_test")
        done = subprocess.run([self.build.folder / "core" / f"{layer}_test", "--gtest_fail_fast"],
                              capture_output=True, text=True, errors="replace")
        begun = done.stdout.partition("[  FAILED  ]")[0]  # Those after it are listed, and skipped.
        names = [line.split()[-1] for line in begun.splitlines() if line.startswith("[ RUN")]
        return "" if done.returncode == 0 else last_line("\n".join(names), done.returncode)


def listed(names: Sequence[str]) -> str:
    more = f" and {len(names) - 2} more" if len(names) > 2 else ""
    return ", ".join(names[:2]) + more if names else MISSED


def catches(tree: Tree, mutant: Mutant, seeds: Sequence[Path], tests: bool) -> list[str]:
    """What each guard says."""
    with tree.planted(mutant):
        try:
            run = tree.smoke(1, "mutant")
            found = [listed(tree.failed_tables(run, seeds[0])),
                     listed(tree.failed_tables(run, seeds[1], "--statistical"))]
        except Failed:
            found = ["the run fails"] * 2
        return found + ([tree.failed_test(mutant.layer) or MISSED] if tests else [])


def false_alarms(tree: Tree, seeds: Sequence[Path], layers: Sequence[str]) -> list[str]:
    """Each seed is held against the one before it."""
    alarms = [f"{run.name} against {reference.name}: {listed(failed)}"
              for reference, run in zip(seeds, seeds[1:])
              if (failed := tree.failed_tables(run, reference, "--statistical"))]
    return alarms + [f"the test {test}" for layer in layers if (test := tree.failed_test(layer))]


def report(tree: Tree, mutants: Sequence[Mutant], flags: argparse.Namespace) -> int:
    print(f"Building the code as it stands, and running {flags.seeds + 1} seeds", file=sys.stderr)
    seeds = [tree.smoke(seed) for seed in range(1, flags.seeds + 2)]
    layers = sorted({mutant.layer for mutant in mutants}) if flags.tests else []
    alarms = false_alarms(tree, seeds, layers)
    guards = ["check", "check --statistical"] + (["unit tests"] if flags.tests else [])
    found = []
    for mutant in mutants:
        found.append(catches(tree, mutant, seeds, flags.tests))
        print(f"{mutant.name}: {'; '.join(found[-1])}", file=sys.stderr)
    totals = [f"{sum(row[g] != MISSED for row in found)} of {len(found)}"
              for g in range(len(guards))]
    rows = [[mutant.name, mutant.bug, *row] for mutant, row in zip(mutants, found)]
    print(markdown.table(["Mutant", "Bug", *guards], [*rows, ["caught", "", *totals]]))
    print(f"False alarms in {flags.seeds} pairs of seeds: {'; '.join(alarms) or 'none'}")
    return 1 if alarms or any(set(row) == {MISSED} for row in found) else 0


def main(arguments: Sequence[str]) -> int:
    names = [mutant.name for mutant in MUTANTS]
    parser = argparse.ArgumentParser(prog="scripts/mutate.sh", description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"some of {', '.join(names)}")
    parser.add_argument("--no-tests", dest="tests", action="store_false",
                        help="leave out the unit tests, which take most of the time")
    parser.add_argument("--seeds", type=int, default=1,
                        help="how many further seeds of the right code must raise no alarm (1)")
    # From the script.
    parser.add_argument("--tree", type=Path, required=True, help=argparse.SUPPRESS)
    parser.add_argument("--jobs", type=int, required=True, help=argparse.SUPPRESS)
    parser.add_argument("--print-files", action="store_true", help=argparse.SUPPRESS)
    flags = parser.parse_intermixed_args(arguments)
    if unknown := [name for name in flags.names if name not in names]:
        parser.error(f"there is no mutant '{unknown[0]}', only {', '.join(names)}")
    if flags.seeds < 1:
        parser.error(f"--seeds takes 1 or more, not {flags.seeds}")
    if flags.print_files:
        print(";".join(sorted({str(flags.tree / mutant.file) for mutant in MUTANTS})))
        return 0
    chosen = [mutant for mutant in MUTANTS if mutant.name in (flags.names or names)]
    try:
        return report(Tree(flags.tree, flags.jobs), chosen, flags)
    except (Failed, RuntimeError, OSError) as error:
        print(f"mutate: {error}", file=sys.stderr)
        return 2


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
