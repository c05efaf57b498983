"""Times every command as a user runs it, and writes a page with the worst gap first.

It also prints the tables as Markdown. It exits with 1 if a run fails or a peer's answer differs.
"""

import argparse
import os
import random
import subprocess
import sys
import tempfile
from collections.abc import Callable, Sequence
from fnmatch import fnmatch
from pathlib import Path

from matrix import page
from matrix.jobs import JOBS, cases
from matrix.runs import BASELINE, HERE, INTERFACES, Run, Runner
from process import Failed, machine

SCRIPTS = HERE.parents[1] / "scripts"


def some_of(*known: str) -> Callable[[str], list[str]]:
    def matching(patterns: str) -> list[str]:
        for pattern in patterns.split(","):
            if not any(fnmatch(name, pattern) for name in known):
                raise argparse.ArgumentTypeError(f"'{pattern}' is none of {', '.join(known)}")
        return [name for name in known if any(fnmatch(name, one) for one in patterns.split(","))]
    return matching


def parse(arguments: Sequence[str]) -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="scripts/bench.sh matrix", description=__doc__)
    add = parser.add_argument
    add("--jobs", type=some_of(*(job.name for job in JOBS)), default="*",
        help="names from bench/matrix/jobs.toml, or patterns, as in 'fit,*-lasso' (all)")
    add("--interfaces", type=some_of(*INTERFACES, "peers"), default="*",
        help="some of program, c++, python, r and peers (all); the program always runs")
    add("--sizes", type=some_of("quick", "small", "large"), default="small,large",
        help="some of quick, small and large (small,large)")
    add("--threads", type=some_of("1", "all"), help="1, all, or both (both, but 1 for quick alone)")
    add("--complete", action="store_true", help="try only each job's first share of missing cells")
    add("--baseline", help="an earlier program, its build folder, or a commit to build")
    add("--limit", type=float, default=300, help="the seconds after which a run is stopped (300)")
    add("--seed", type=int, default=random.randrange(10**6), help="of the inputs (a new one)")
    add("--out", type=Path, metavar="FILE", help="the page (matrix.html in the build folder)")
    add("--python", action="append", default=[], help="a Python that has some of the peers")
    add("--build", type=Path, required=True, help=argparse.SUPPRESS)
    flags = parser.parse_args(arguments)
    if flags.seed < 0 or not 0 < flags.limit < 1e6:
        parser.error("--seed is from 0 up, and --limit is above 0 and below a million")
    chosen = flags.threads or (["1"] if flags.sizes == ["quick"] else ["1", "all"])
    flags.threads = sorted({1 if one == "1" else len(os.sched_getaffinity(0)) for one in chosen})
    flags.out = flags.out or flags.build / "matrix.html"
    flags.python = flags.python or [sys.executable]
    return flags


def program_of(baseline: str) -> Path:
    place = Path(baseline).absolute()
    for path in (place, place / "boltzlab", place / "build" / "boltzlab"):
        if path.is_file():
            return path
    return Path(subprocess.run([SCRIPTS / "build_commit.sh", baseline, "release"], check=True,
                               stdout=subprocess.PIPE, text=True).stdout.strip(), "boltzlab")


def main(arguments: Sequence[str]) -> int:
    flags = parse(arguments)
    about = f"{machine()} The seed is {flags.seed}, and the baseline is {flags.baseline or 'none'}."
    print(f"matrix: {about}", file=sys.stderr)
    subprocess.run([SCRIPTS / "bench.sh", "--build-for", *flags.interfaces], check=True)
    flags.baseline = flags.baseline and program_of(flags.baseline)
    data = os.environ["BOLTZLAB_DATA"] = os.path.abspath(os.environ.get("BOLTZLAB_DATA", ""))
    runs: list[Run] = []
    with tempfile.TemporaryDirectory() as scratch:
        runner = Runner(flags, Path(scratch))
        for case in (case for job in JOBS if job.name in flags.jobs
                     for case in cases(job, flags.sizes)
                     if not flags.complete or case.missing == job.missing[0]):
            source = "".join(case.table()[:1])
            if "/" in source and not Path(data, source).exists():
                about += f" {case.job.name} is left out: $BOLTZLAB_DATA lacks {source}."
                continue
            try:
                runs += runner.runs(case)
            except Failed as error:
                runs.append(Run(case, "program", 1, failure=f"its setup failed: {error}"))
            flags.out.write_text(page.to_html(about, runs))  # So a run that is cut short has one.
    print(page.to_markdown(about, runs), end="")
    print(f"matrix: the page is {flags.out}", file=sys.stderr)
    return int(not runs or any(run.failure for run in runs if run.who != BASELINE))


if __name__ == "__main__":
    try:
        sys.exit(main(sys.argv[1:]))
    except (Failed, OSError, subprocess.CalledProcessError) as problem:
        print(f"matrix: {problem}", file=sys.stderr)
        sys.exit(2)
