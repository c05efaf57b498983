#!/usr/bin/env python3
"""Measures boltzlab and prints the tables of results/performance."""

import argparse
import os
import platform
import subprocess
import sys
from collections.abc import Callable, Sequence
from pathlib import Path

import programs
import suites
import targets
from process import Failed

PARTS = {
    "targets": "Kernels and learners against their targets",
    "suites": "Every benchmark, and its share of the core's limits",
    "twins": "The program against its reference kernels",
    "threads": "Threads and schedulers",
    "growth": "Ten times the job",
    "baseline": "Against another build",
}


def processor() -> str:
    info = Path("/proc/cpuinfo")
    for line in info.read_text().splitlines() if info.exists() else []:
        if line.startswith("model name"):
            return line.partition(":")[2].strip()
    return platform.machine()


def main(arguments: Sequence[str]) -> int:
    parser = argparse.ArgumentParser(prog="scripts/bench.sh", description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART",
                        help=f"some of {', '.join(PARTS)}, or all (targets)")
    parser.add_argument("--build", type=Path, default=Path(__file__).parent.parent / "build",
                        help="the build folder")
    parser.add_argument("--python", action="append", default=[],
                        help="a Python that has some of the peers; the fastest of each counts")
    parser.add_argument("--rounds", type=int, default=5, help="of each kernel and peer (5)")
    parser.add_argument("--profile", default="paper", help="for `threads` and `baseline` (paper)")
    parser.add_argument("--baseline", type=Path, metavar="PROGRAM",
                        help="the other boltzlab, which the part `baseline` needs")
    parser.add_argument("--only", default="fid,vbm,vrbm,newsgroups,rademacher,theory",
                        help="the experiments that `baseline` runs (those of the two papers)")
    parser.add_argument("--whole-replicate", action="store_true",
                        help="give the part `twins` all of a replicate, which takes half an hour")
    flags = parser.parse_args(arguments)
    if unknown := set(flags.parts) - {*PARTS, "all"}:
        parser.error(f"there is no part called {min(unknown)}; there are {', '.join(PARTS)}")
    if flags.rounds < 1:
        parser.error(f"--rounds is {flags.rounds}, and must be at least 1")
    parts = flags.parts or ["targets"]
    if "all" in parts:
        parts = [part for part in PARTS if part != "baseline" or flags.baseline]
    if "baseline" in parts and not flags.baseline:
        parser.error("the part baseline needs --baseline")

    bench, program = flags.build / "bench" / "boltzlab_bench", flags.build / "boltzlab"
    measure: dict[str, Callable[[], str]] = {
        "targets": lambda: targets.report(*targets.measure(bench, flags.python, flags.rounds)),
        "suites": lambda: suites.report(suites.measure(bench, flags.rounds)),
        "twins": lambda: programs.against_reference(program, flags.whole_replicate),
        "threads": lambda: programs.threads(program, flags.profile) + suites.two_at_once(bench),
        "growth": lambda: programs.growth(program),
        "baseline": lambda: programs.against_build(program, flags.baseline.absolute(),
                                                   flags.profile, flags.only),
    }
    print(f"{processor()}, {os.cpu_count()} CPUs, load {os.getloadavg()[0]:.1f} at the start.")
    status = 0
    for part in parts:
        try:
            text = measure[part]()
        except (Failed, OSError, subprocess.CalledProcessError) as error:
            print(f"bench: {part}: {error}", file=sys.stderr)
            return 1
        print(f"\n## {PARTS[part]}\n\n{text}", end="", flush=True)
        if targets.DISAGREEMENT in text:
            status = 1
    return status


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
