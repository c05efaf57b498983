"""Compares the working tree with a commit: the smoke profile's numbers, CPU time and peak memory.

It exits with 1 on a regression, and with 2 if it could not compare them.
"""

import argparse
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path

from gate import history, rounds, tables
from gate.build import Build
from gate.outcome import Outcome, Status, count, to_junit, to_markdown
from gate.workloads import KERNELS, TASKS, Workloads
from process import Failed

ROOT = Path(__file__).resolve().parents[2]
REPORTS = ["summary.md", "junit.xml", "history.svg"]


def git(*arguments: str) -> str:
    return subprocess.run(["git", "-C", ROOT, *arguments], check=True, capture_output=True,
                          text=True).stdout.strip()


def parse(arguments: Sequence[str]) -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="scripts/gate.sh", description=__doc__)
    parser.add_argument("base", metavar="BASE_COMMIT")
    parser.add_argument("--statistical", action="store_true",
                        help="let the numbers move within their errors; so does a change that "
                        "renews results/reference/smoke")
    parser.add_argument("--seconds", type=float, default=180,
                        help="the most time to spend on timing (180)")
    parser.add_argument("--out", type=Path, metavar="DIR",
                        help=f"the folder for {', '.join(REPORTS)} (build-gate/report)")
    parser.add_argument("--history", type=Path, default=history.default_file(), metavar="FILE",
                        help="the CSV file to add the times to (%(default)s)")
    # From the script: the working tree's build folder, and the gate's own with the base in it.
    parser.add_argument("--build", type=Path, required=True, help=argparse.SUPPRESS)
    parser.add_argument("--work", type=Path, required=True, help=argparse.SUPPRESS)
    parser.add_argument("--print-base", action="store_true", help=argparse.SUPPRESS)
    flags = parser.parse_args(arguments)
    flags.out = flags.out or flags.work / "report"
    if not flags.seconds > 0:
        parser.error(f"--seconds takes a positive number, not {flags.seconds}")
    try:
        flags.base = git("rev-parse", "--verify", "--end-of-options", flags.base + "^{commit}")
    except subprocess.CalledProcessError:
        parser.error(f"'{flags.base}' is no commit of this repository; a shallow clone may lack it")
    return flags


def time_both(base: Build, head: Build,
              seconds: float) -> tuple[list[rounds.Timings], list[Outcome]]:
    theirs, ours = Workloads(base), Workloads(head)
    untimed = {}
    for name in [*KERNELS, *TASKS]:
        if obstacle := ours.obstacle(name):
            untimed[name] = Outcome("time", name, Status.FAILED, f"cannot be run: {obstacle}")
        elif obstacle := theirs.obstacle(name):
            untimed[name] = Outcome("time", name, Status.UNDECIDED, f"not in the base: {obstacle}")
    groups = [[name for name in group if name not in untimed]
              for group in [KERNELS, *([task] for task in TASKS)]]
    timings = rounds.alternate(theirs.run, ours.run, groups, seconds)
    outcomes = [outcome for workload in timings for outcome in workload.outcomes()]
    return timings, [*untimed.values(), *outcomes]


def doubt_about(timings: Sequence[rounds.Timings]) -> str:
    """Why the times are no pass although none failed, if they are not."""
    if all(workload.status() == Status.UNDECIDED for workload in timings):
        return "no time could be compared"
    names = [workload.name for workload in timings if workload.in_doubt()]
    return f"{', '.join(names)} may be slower" if names else ""


def run(flags: argparse.Namespace) -> int:
    flags.out.mkdir(parents=True, exist_ok=True)
    base = Build(flags.work / "base" / "build", flags.work / "runs" / "base")
    head = Build(flags.build, flags.work / "runs" / "head")
    for build in (base, head):
        build.scratch.mkdir(parents=True, exist_ok=True)
    changed = git("status", "--porcelain", "--", ".", ":!results") != ""
    commit = git("rev-parse", "--short=8", "HEAD") + ("+" if changed else "")
    renewed = git("diff", "--name-only", flags.base, "--", "results/reference/smoke/tables") != ""

    print("Comparing the numbers", file=sys.stderr)
    outcomes = tables.compare(base, head, may_move=flags.statistical or renewed)
    print("Timing both builds in turn", file=sys.stderr)
    timings, speeds = time_both(base, head, flags.seconds)
    outcomes += speeds
    doubt = doubt_about(timings)
    summary = to_markdown(f"{commit} against {flags.base[:8]}", outcomes, decided=not doubt)
    (flags.out / "summary.md").write_text(summary)
    (flags.out / "junit.xml").write_text(to_junit(outcomes), encoding="utf-8")
    print(summary, end="")
    history.append(flags.history, commit, flags.base[:8], timings)
    try:
        (flags.out / "history.svg").write_bytes(history.plot(history.read(flags.history)))
    except (Failed, OSError) as error:
        print(f"gate: the history is not plotted: {error}", file=sys.stderr)
    print(f"Reports are in {flags.out}, and the history in {flags.history}", file=sys.stderr)
    if count(outcomes, Status.FAILED) > 0:
        return 1
    if doubt:
        raise Failed(f"{doubt}; allow more --seconds, or use a quieter machine")
    return 0


def main(arguments: Sequence[str]) -> int:
    flags = parse(arguments)
    try:
        history.read(flags.history)
        for report in REPORTS:  # They must not pass for this run's, should even a build fail.
            (flags.out / report).unlink(missing_ok=True)
        if flags.print_base:
            print(flags.base)
            return 0
        return run(flags)
    except (Failed, OSError) as error:
        print(f"gate: {error}", file=sys.stderr)
        return 2


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
