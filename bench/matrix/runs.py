"""Runs a case through each interface, the baseline and the peers.

All but the program go through call.cc, call.py or call.R, whose arguments are

    WHO COMMAND MODEL DATA [OPTION VALUE]...

An absent file is "". Each prints the CPU and wall seconds of its call, or exits with NOT_OFFERED.
A peer finds our answer in program.out or fitted.json, and fails if its own differs.
"""

import json
import os
import re
import shutil
import subprocess
import sys
from argparse import Namespace
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from matrix.jobs import SETUPS, Case
from process import STOPPED, Failed, Usage, measure

HERE = Path(__file__).parent
SYSTEM_PYTHON = "/usr/bin/python3"  # The module is built for it.
INTERFACES = ["program", "c++", "python", "r"]
BASELINE = "baseline"
NOT_OFFERED = 4


@dataclass(frozen=True)
class Run:
    case: Case
    who: str  # An interface, BASELINE or a peer.
    threads: int
    usage: Usage = Usage(0)
    failure: str = ""
    quality: float | None = None  # The log-likelihood of a test row, for a job with a curve.


def call_arguments(words: Sequence[str]) -> list[str]:
    """For the program's arguments, less those that are about its output."""
    files = [name if name in words else "" for name in ("model.json", "data.csv")]
    options = re.findall(r" --?([a-z][-\w]*)(?: ([^- ]\S*))?", " ".join(words))
    return [words[0], *files, *(word for name, value in options if name not in ("o", "json")
                                for word in (name, value or "true"))]


class Runner:
    def __init__(self, flags: Namespace, scratch: Path) -> None:
        self.flags, self.folder = flags, scratch
        self.models: dict[tuple[str, ...], str] = {}
        self.program = str(flags.build / "boltzlab")
        self.environment = os.environ | {
            "PYTHONPATH": f"{flags.build / 'python'}:{HERE.parent / 'peers'}",
            "R_LIBS": f"{flags.build / 'r'}:{os.environ.get('R_LIBS', '')}",
            "BOLTZLAB_BENCH_DIR": str(HERE.parent), "PYTHONDONTWRITEBYTECODE": "1",
            "OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}

    def prepare(self, case: Case) -> None:
        """This build fits a model once for each source and width of table, for all to load."""
        source, *shape = case.table()
        measure([SYSTEM_PYTHON, HERE / "inputs.py", str(self.flags.seed), str(case.missing),
                 "block" if case.job.block else "random", source, *shape], self.folder)
        if case.job.setup:
            key, model = (case.job.setup, source, *shape[1:]), self.folder / "model.json"
            if key not in self.models:
                measure([self.program, *SETUPS[case.job.setup].split()], self.folder)
                self.models[key] = model.read_text()
            model.write_text(self.models[key])

    def commands(self, who: str, words: Sequence[str]) -> list[list[str | Path]]:
        """A peer in Python is tried in each Python."""
        if who in ("program", BASELINE):
            return [[self.program if who == "program" else self.flags.baseline, *words]]
        callers = {"c++": [[self.flags.build / "bench" / "library_call"]],
                   "python": [[SYSTEM_PYTHON, HERE / "call.py"]],
                   **dict.fromkeys(["r", "glmnet"], [["Rscript", HERE / "call.R"]])}
        pythons = [[python, HERE / "call.py"] for python in self.flags.python]
        return [[*caller, who, *call_arguments(words)] for caller in callers.get(who, pythons)]

    def run(self, case: Case, who: str, threads: int, command: Sequence[str | Path]) -> Run:
        output = self.folder / f"{who}.out"
        for name in ("run", "out"):
            shutil.rmtree(self.folder / name, ignore_errors=True)
        try:
            if case.job.setup and not case.job.table:  # A run is for the build that wrote it.
                measure([command[0], *SETUPS[case.job.setup].split()], self.folder)
            usage = measure(command, self.folder, self.environment, output=output,
                            limit_s=self.flags.limit, accepted=[NOT_OFFERED])
            if usage.status == 0 and who not in ("program", BASELINE):
                cpu_s, wall_s = map(float, output.read_text().split())
                usage = replace(usage, cpu_s=cpu_s, wall_s=wall_s)
            scored = (case.job.curve and who not in INTERFACES[1:] and threads == 1
                      and usage.status not in (STOPPED, NOT_OFFERED))
            return Run(case, who, threads, usage, quality=self.quality() if scored else None)
        except (Failed, OSError) as error:
            return Run(case, who, threads, failure=str(error))

    def quality(self) -> float | None:
        output = self.folder / "score.out"
        usage = measure([self.program, "score", "fitted.json", "test.csv", "--json", "--precision",
                         "0.1"], self.folder, output=output, limit_s=self.flags.limit)
        return None if usage.status else float(json.loads(output.read_text())["log_likelihood"])

    def runs(self, case: Case) -> Iterator[Run]:
        """The baseline goes first and the peers last, so that a peer finds this build's answer."""
        if case.job.table:
            self.prepare(case)
        words = case.words(case.job.run)
        threaded = "--threads" in subprocess.run([self.program, words[0], "--help"], text=True,
                                                 capture_output=True).stdout
        whole = case.size in self.flags.sizes  # If not, it is only a point of a curve.
        ours = [who for who in INTERFACES[1:] if who in self.flags.interfaces
                and whole and case.job.bindings and case.job.table]
        plan = [(who, threads) for threads in (self.flags.threads if threaded and whole else [1])
                for who in [BASELINE] * bool(self.flags.baseline) + ["program", *ours]]
        if "peers" in self.flags.interfaces and case.missing == case.job.missing[0]:
            plan += [(peer, 1) for peer in case.job.peers]
        answered = False
        for who, threads in plan:
            if who in case.job.peers and not answered:
                return  # It would check its answer against none, or against an earlier case's.
            commands = self.commands(who, words + ["--threads", str(threads)] * threaded)
            found = [self.run(case, who, threads, command) for command in commands]
            run = min(found, key=lambda run: (run.usage.status == NOT_OFFERED, run.usage.cpu_s))
            answered |= who == "program" and not run.failure and run.usage.status != STOPPED
            said = "none" if run.usage.status == NOT_OFFERED else f"{run.usage.cpu_s:.2f} s"
            print(f"matrix: {case.job.name}, {case.size}, {case.missing:.0%} missing, {who} on "
                  f"{threads}: {run.failure or said}", file=sys.stderr)
            yield run
