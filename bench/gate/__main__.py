"""Compares the working tree with a commit: the smoke profile's numbers, instructions, CPU time and
peak memory. It also holds the instructions to the kept baseline.

It exits with 1 on a regression, and with 2 if it could not compare them.
"""

import argparse
import json
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path

from gate import history, instructions, rounds, tables
from gate.build import Build
from gate.instructions import Counts
from gate.outcome import Outcome, Status, count, plain, to_junit, to_markdown
from gate.workloads import INPUTS, KERNELS, TASKS, Workloads
from process import Failed, processor

ROOT = Path(__file__).resolve().parents[2]
KEPT = "results/performance/instructions.json"
REPORTS = ["summary.md", "junit.xml", "instructions.svg", "time.svg"]
STEP_IN_COUNTS, STEP_IN_TIMES = (1, 1.005), (3, 1.05)  # The window and the limit of history.steps.


def git(*arguments: str) -> str:
    return subprocess.run(["git", "-C", ROOT, *arguments], check=True, capture_output=True,
                          text=True).stdout.strip()


def commits(*which: str) -> list[str]:
    """The oldest first."""
    return [full[:10] for full in git("rev-list", "--first-parent", "--reverse", *which).split()]


def parse(arguments: Sequence[str]) -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="scripts/gate.sh", description=__doc__)
    parser.add_argument("base", metavar="BASE_COMMIT", nargs="?", default="HEAD")
    mode = parser.add_mutually_exclusive_group()
    mode.add_argument("--instructions", action="store_true", help="compare nothing else")
    mode.add_argument("--renew", action="store_true", help=f"only count, and write {KEPT}")
    mode.add_argument("--bisect", nargs="?", const="*", metavar="WORKLOAD",
                      help="find the commit up to HEAD that first needs more instructions")
    parser.add_argument("--statistical", action="store_true",
                        help="let the numbers move within their errors; so does a change that "
                        "renews results/reference/smoke")
    parser.add_argument("--kernels", nargs="+", default=KERNELS, metavar="NAME",
                        help="the benchmarks of boltzlab_bench to time, such as gibbs/1000")
    parser.add_argument("--seconds", type=float, default=180,
                        help="the most time to spend on timing (180)")
    parser.add_argument("--out", type=Path, metavar="DIR",
                        help=f"the folder for {', '.join(REPORTS)} (build-gate/report)")
    parser.add_argument("--history", type=Path, default=history.default_file(), metavar="FILE",
                        help="the CSV file to add the counts and times to (%(default)s)")
    # From the script: the working tree's build folder, and the gate's own with the base in it.
    parser.add_argument("--build", type=Path, required=True, help=argparse.SUPPRESS)
    parser.add_argument("--work", type=Path, required=True, help=argparse.SUPPRESS)
    parser.add_argument("--check-flags", action="store_true", help=argparse.SUPPRESS)
    flags = parser.parse_args(arguments)
    flags.out = flags.out or flags.work / "report"
    if not flags.seconds > 0:
        parser.error(f"--seconds takes a positive number, not {flags.seconds}")
    try:
        flags.base = git("rev-parse", "--verify", "--end-of-options", flags.base + "^{commit}")[:10]
    except subprocess.CalledProcessError:
        parser.error(f"'{flags.base}' is no commit of this repository; a shallow clone may lack it")
    return flags


class Builds:
    """The working tree's, and one folder in which any commit is built when it is needed."""

    def __init__(self, flags: argparse.Namespace) -> None:
        self.history = flags.history
        self.head = Build(flags.build, flags.work / "runs" / "head")
        self.other = Build(flags.work / "base" / "build", flags.work / "runs" / "base")
        self.toolchain = instructions.toolchain(self.head)
        for build in (self.head, self.other):
            build.scratch.mkdir(parents=True, exist_ok=True)
            for name, text in INPUTS.items():
                (build.scratch / name).write_text(text)

    def built(self, commit: str) -> bool:
        return subprocess.run([ROOT / "scripts/build_commit.sh", commit, "test", "boltzlab_bench"],
                              stdout=subprocess.DEVNULL).returncode == 0

    def counts_of(self, commit: str) -> Counts:
        """From the history if it has them. There are none if the commit does not build."""
        if commit not in history.read(self.history, self.toolchain) and self.built(commit):
            print(f"Counting the instructions of {commit}", file=sys.stderr)
            history.append(self.history, commit, self.toolchain, instructions.count(self.other))
        return history.read(self.history, self.toolchain).get(commit, {})

    def kept_counts(self) -> Counts:
        """Under another toolchain, the commit that renewed them is built and counted instead."""
        kept = json.loads((ROOT / KEPT).read_text())
        if kept["toolchain"] == self.toolchain:
            return dict(kept["instructions"])
        return self.counts_of(git("log", "-1", "--format=%H", "--", KEPT)[:10])


def time_both(base: Build, head: Build, kernels: Sequence[str],
              seconds: float) -> tuple[list[rounds.Timings], list[Outcome]]:
    theirs, ours = Workloads(base), Workloads(head)
    untimed = {}
    for name in [*kernels, *TASKS]:
        if obstacle := ours.obstacle(name):
            untimed[name] = Outcome("time", name, Status.FAILED, f"cannot be run: {obstacle}")
        elif obstacle := theirs.obstacle(name):
            untimed[name] = Outcome("time", name, Status.UNDECIDED, f"not in the base: {obstacle}")
    groups = [[name for name in group if name not in untimed]
              for group in [kernels, *([task] for task in TASKS)]]
    timings = rounds.alternate(theirs.run, ours.run, groups, seconds)
    outcomes = [outcome for workload in timings for outcome in workload.outcomes()]
    return timings, [*untimed.values(), *outcomes]


def doubt_about(timings: Sequence[rounds.Timings]) -> str:
    """Why the times are no pass although none failed, if they are not."""
    if all(workload.status() == Status.UNDECIDED for workload in timings):
        return "no time could be compared"
    names = [workload.name for workload in timings if workload.in_doubt()]
    return f"{', '.join(names)} may be slower" if names else ""


def run(flags: argparse.Namespace, builds: Builds) -> int:
    def renews(path: str) -> bool:
        return git("diff", "--name-only", flags.base, "--", path) != ""

    changed = git("status", "--porcelain", "--", ".", ":!results") != ""
    line = commits("HEAD")
    line += [line[-1] + "+"] * changed
    outcomes, doubt = [], ""
    if not flags.instructions:
        if not builds.built(flags.base):
            raise Failed(f"{flags.base} does not build")
        print("Comparing the numbers", file=sys.stderr)
        outcomes = tables.compare(builds.other, builds.head,
                                  flags.statistical or renews("results/reference/smoke/tables"))
        print("Timing both builds in turn", file=sys.stderr)
        timings, speeds = time_both(builds.other, builds.head, flags.kernels, flags.seconds)
        outcomes, doubt = outcomes + speeds, doubt_about(timings)
        history.append(flags.history, line[-1], processor(),
                       {one.name: rounds.typical(one.head).cpu_s for one in timings})
    # A change that renews the baseline has accepted its own counts.
    others = {} if renews(KEPT) else {"the base": builds.counts_of(flags.base)}
    others["the baseline"] = builds.kept_counts()
    print("Counting the instructions of the working tree", file=sys.stderr)
    ours = instructions.count(builds.head)
    history.append(flags.history, line[-1], builds.toolchain, ours)
    outcomes += instructions.compare(ours, others)
    doubt = doubt and f"{doubt}; allow more --seconds, or use a quieter machine"
    doubt = doubt or "".join(f"{who} cannot be counted. " for who in others if not others[who])

    flags.out.mkdir(parents=True, exist_ok=True)
    summary = to_markdown(f"{line[-1]} against {flags.base}", outcomes, decided=not doubt)
    for what, setup, step in [("instructions", builds.toolchain, STEP_IN_COUNTS),
                              ("time", processor(), STEP_IN_TIMES)]:
        if found := history.series(flags.history, setup, line):
            steps = "".join(f"- {plain(text)}\n" for text in history.steps(found, *step))
            summary += steps and f"\n### Steps in the history of {what}\n\n{steps}"
            try:
                (flags.out / f"{what}.svg").write_text(history.to_svg(found, line, what))
            except (Failed, OSError) as error:
                print(f"gate: the history is not plotted: {error}", file=sys.stderr)
    (flags.out / "summary.md").write_text(summary)
    (flags.out / "junit.xml").write_text(to_junit(outcomes), encoding="utf-8")
    print(summary, end="")
    print(f"Reports are in {flags.out}, and the history in {flags.history}", file=sys.stderr)
    if count(outcomes, Status.FAILED) > 0:
        return 1
    if doubt:
        raise Failed(doubt)
    return 0


def main(arguments: Sequence[str]) -> int:
    flags = parse(arguments)
    try:
        history.read(flags.history, "")
        for report in REPORTS:  # They must not pass for this run's, should even a build fail.
            (flags.out / report).unlink(missing_ok=True)
        if flags.check_flags:
            return 0
        builds = Builds(flags)
        if flags.bisect:
            print(instructions.bisect([flags.base, *commits(f"{flags.base}..HEAD")],
                                      builds.counts_of, flags.bisect))
        elif flags.renew:
            counts = instructions.count(builds.head)
            if count(list(instructions.compare(counts, {})), Status.FAILED) > 0:
                raise Failed(f"some workloads do not run, so {KEPT} stays as it is")
            kept = {"toolchain": builds.toolchain, "instructions": counts}
            (ROOT / KEPT).write_text(json.dumps(kept, indent=1) + "\n")
        return 0 if flags.bisect or flags.renew else run(flags, builds)
    except (Failed, OSError) as error:
        print(f"gate: {error}", file=sys.stderr)
        return 2


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
