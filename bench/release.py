"""This build beside release 261e410, in CPU time: its kernels, and whole commands on real data."""

import tempfile
from collections.abc import Sequence
from pathlib import Path
from statistics import median
from typing import Optional

import markdown
import programs
from google_benchmark import Results

SECONDS = 0.1  # The least that one repetition of a benchmark runs for.
PATIENCE = 5  # A command is not repeated once the release has spent this many seconds on it.

# A benchmark, and the speed-up that it should have, if any.
KERNELS = {"side_by_side/10x0": 2, "side_by_side/10x10": 2, "gibbs/10": 1.5, "gibbs/100": 1.5,
           "gibbs/1000": None, "energy/100": None, "free_energy/100x100": None,
           "rbm_cd/100x100": None, "vbm_cd/100": None}
# A file of the data folder, the flags of `fit`, and the speed-up.
FITS = [("benchmarks/dna.train.data", "--select l1-ebic", 2),
        ("20news/20news_w100.csv", "--select l1-ebic", 2),
        ("benchmarks/bbc.train.data", "--select l1-ebic", 2),
        ("user-files/Wenchuan.csv", "--threshold 3 --report report.html", 5),
        ("user-files/ADHD.csv", "--report report.html", 5)]
SAMPLED = "benchmarks/jester.train.data"


def row(work: str, pairs: Sequence[tuple[float, float]], target: Optional[float]) -> list[str]:
    """Each pair is the seconds of the release and of this build, from one round."""
    ratios = [old / new for old, new in pairs]
    spread = f" ({min(ratios):.2f} to {max(ratios):.2f})" * (len(pairs) > 1)
    return [work, *(f"{markdown.number(1e3 * median(side))} ms" for side in zip(*pairs)),
            str(len(pairs)), f"{median(ratios):.2f} x{spread}",
            f"{target} x, {markdown.verdict(median(ratios), target)}" if target else ""]


def kernel_rows(builds: Sequence[Path], rounds: int) -> list[list[str]]:
    rows = []
    for work, target in KERNELS.items():
        old, new = Results(), Results()
        for _ in range(rounds):
            for results, build in zip((old, new), builds):
                results.run(build / "bench" / "boltzlab_bench", f"^{work}/[A-Z]", SECONDS)
        for name in (name for name in new.repetitions if name in old.repetitions):
            pairs = [(a / 1e9, b / 1e9) for a, b in zip(old.times(name), new.times(name))]
            rows.append(row(f"`{name}`", pairs, target))
    return rows


def command_rows(builds: Sequence[Path], data: Path, rounds: int) -> list[list[str]]:
    def take_turns(*arguments: str) -> list[tuple[float, float]]:
        pairs: list[tuple[float, float]] = []
        while len(pairs) < rounds and sum(old for old, _ in pairs) < PATIENCE:
            old, new = (programs.run(build / "boltzlab", *arguments, "--threads", "1").cpu
                        for build in builds)
            pairs.append((old, new))
        return pairs

    with tempfile.TemporaryDirectory() as folder:
        model = f"{folder}/model.json"
        rows = [row(f"`fit {Path(file).name} {flags}`",
                    take_turns("fit", str(data / file), "-o", model,
                               *(f"{folder}/{flag}" if flag.endswith(".html") else flag
                                 for flag in flags.split())), target)
                for file, flags, target in FITS]
        # The release fits the model, since both builds can read its files.
        programs.run(builds[0] / "boltzlab", "fit", str(data / SAMPLED), "--columns", "1-40",
                     "-o", model)
        return [*rows, row("`sample -n 100000`, 40 columns of jester",
                           take_turns("sample", model, "-n", "100000"), 5)]


def report(release: Path, build: Path, data: Optional[Path], rounds: int) -> str:
    """`release` and `build` are build folders. Without `data`, only the kernels are measured."""
    rows = kernel_rows([release, build], rounds)
    if data:
        rows += command_rows([release, build], data, rounds)
    return "One thread; medians of alternating rounds, and the range.\n\n" + markdown.table(
        ["Work", "Release", "This build", "Rounds", "Speed-up", "Target"], rows)
