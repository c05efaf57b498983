"""Instruction counts from callgrind, which the load of a machine does not move."""

import hashlib
import json
import platform
import re
import shutil
import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from fnmatch import fnmatch
from pathlib import Path

from gate.build import Build
from gate.outcome import Outcome, Status
from gate.workloads import COUNTED_KERNELS, COUNTED_TASKS, INPUTS
from process import Failed, measure

LIMIT = 1.01  # Counts of the same code differ by a few tenths of a percent at most.
Counts = dict[str, float]


def toolchain(build: Build) -> str:
    """All that a count depends on, but for the code."""
    compiler = max(build.folder.glob("CMakeFiles/*/CMakeCXXCompiler.cmake")).read_text()
    work = hashlib.sha256(repr([COUNTED_KERNELS, COUNTED_TASKS, INPUTS]).encode()).hexdigest()
    settings = r"(?:BOLTZLAB_BEST_TARGET|CMAKE_CXX_FLAGS|CMAKE_EXE_LINKER_FLAGS):STRING=(.+)"
    return " ".join([*re.findall(r'set\(CMAKE_CXX_COMPILER_(?:ID|VERSION) "(.*)"', compiler),
                     *re.findall(settings, (build.folder / "CMakeCache.txt").read_text()),
                     platform.machine(), *platform.libc_ver(), "work", work[:8]])


def count(build: Build) -> Counts:
    """Of the workloads that run. Valgrind hides AVX-512, so the kernels are those for AVX2."""
    printed, counts = build.scratch / "printed", {}

    def totals(dump: str) -> float:
        return int(re.findall(r"^totals: (\d+)", (build.scratch / dump).read_text(), re.M)[0])

    def callgrind(start: str, *command: str | Path) -> bool:
        try:
            measure([shutil.which("valgrind") or "valgrind", "-q", "--tool=callgrind",
                     "--callgrind-out-file=dump", f"--zero-before={start}", *command],
                    build.scratch, build.environment(), output=printed)
        except Failed as error:
            print(f"gate: {build.folder} does not run under callgrind: {error}", file=sys.stderr)
            return False
        return True

    # Each benchmark's loop is counted twice. The second counts, as the first also builds tables.
    if callgrind("benchmark::State::StartKeepRunning()",
                 "--dump-before=benchmark::State::FinishKeepRunning()",
                 build.folder / "bench" / "boltzlab_bench", "--benchmark_format=json",
                 f"--benchmark_filter=^({'|'.join(COUNTED_KERNELS)})/[A-Z]",
                 "--benchmark_min_time=0", "--benchmark_repetitions=2"):
        names = [entry["name"] for entry in json.loads(printed.read_text())["benchmarks"]
                 if entry["run_type"] == "iteration"]
        counts = {name.rpartition("/")[0]: totals(f"dump.{n}") for n, name in enumerate(names, 1)}
    for name, words in COUNTED_TASKS.items():
        if callgrind("main", build.folder / "boltzlab", *words.split(), "--threads", "1"):
            counts[name] = totals("dump")
    return counts


def compare(ours: Counts, others: Mapping[str, Counts]) -> Iterator[Outcome]:
    for name in [*COUNTED_KERNELS, *COUNTED_TASKS]:
        if name not in ours:
            yield Outcome("instructions", name, Status.FAILED, "cannot be run")
            continue
        ratios = {who: ours[name] / other[name] for who, other in others.items() if name in other}
        status = (Status.FAILED if max(ratios.values(), default=1) > LIMIT
                  else Status.PASSED if len(ratios) == len(others) else Status.UNDECIDED)
        yield Outcome("instructions", name, status, f"{ours[name]:,.0f}: " + ", ".join(
            f"{ratios[who]:.4f} times {who}" if who in ratios else f"not in {who}"
            for who in others))


def bisect(commits: Sequence[str], counts_of: Callable[[str], Counts], pattern: str) -> str:
    """Says where a workload that matches first needs more than in the first commit."""
    good = {name: n for name, n in counts_of(commits[0]).items() if fnmatch(name, pattern)}
    last = counts_of(commits[-1])
    if not (compared := good.keys() & last.keys()):
        raise Failed(f"no workload that matches '{pattern}' runs in both commits")
    name = max(sorted(compared), key=lambda name: last[name] / good[name])
    if last[name] <= LIMIT * good[name]:
        return "No workload needs more instructions."
    left = list(commits)
    while len(left) > 2:
        middle = len(left) // 2
        if (found := counts_of(left[middle]).get(name)) is None:
            del left[middle]  # It does not build or run.
        else:
            left = left[:middle + 1] if found > LIMIT * good[name] else left[middle:]
    suspects = commits[commits.index(left[0]) + 1:commits.index(left[1]) + 1]
    return (f"{name} first needs more instructions in {' or '.join(suspects)}: "
            f"{counts_of(left[1])[name] / good[name]:.4f} times those of {commits[0]}.")
