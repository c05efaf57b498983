"""The whole program: against its reference kernels or another build, on threads, on large jobs."""

import random
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path
from statistics import median

import markdown
from process import Usage, measure

ONE_REPLICATE = ["vbm.replicates=1", "vrbm.replicates=1", "newsgroups.replicates=1",
                 "vbm.doublings=0", "vrbm.doublings=0", "newsgroups.converged_replicates=0",
                 "newsgroups.samples=18846",
                 *(f"robustness.{grid}=0" for grid in ("vbm", "vrbm", "newsgroups", "sparse"))]
# A whole replicate takes the reference kernels about 20 minutes. This is a part of each
# experiment: one of the sweeps' sample sizes, and a few of newsgroups' models.
ONE_EIGHTH = [f"{sweep}.{key}=700" for sweep in ("vbm", "vrbm")
              for key in ("samples", "curve_samples")]
ONE_EIGHTH += ["newsgroups.ratio_steps=2", "newsgroups.epochs=6",
               "newsgroups.annealing_sweeps=2048000"]
THREAD_ROUNDS = 3


def run(program: Path, *arguments: str) -> Usage:
    print(f"programs: {program.name} {' '.join(arguments)}", file=sys.stderr)
    return measure([program, *arguments])


def reproduce(program: Path, *flags: str, settings: Sequence[str] = ()) -> Usage:
    with tempfile.TemporaryDirectory() as out:
        return run(program, "reproduce", "--offline", "--out", out, *flags,
                   *(word for setting in settings for word in ("--set", setting)))


def seconds(value: float) -> str:
    return f"{markdown.number(value)} s"


def mebibytes(size: float) -> str:
    return f"{size / 2**20:.0f} MiB"


def against_reference(program: Path, whole: bool) -> str:
    def cpu(kernels: str) -> float:
        return reproduce(program, "--only", "vbm,vrbm,newsgroups", "--threads", "1", "--kernels",
                         kernels, settings=ONE_REPLICATE + ([] if whole else ONE_EIGHTH)).cpu_s

    best, reference = cpu("auto"), cpu("reference")
    has_avx2 = Path("/proc/cpuinfo").exists() and " avx2 " in Path("/proc/cpuinfo").read_text()
    avx2 = f"{markdown.number(reference / cpu('avx2'))} x" if has_avx2 else ""
    return markdown.table(
        ["Work", "boltzlab", "Against", "Target", "Measured", "AVX2", "Verdict"],
        [[f"`--only vbm,vrbm,newsgroups`, {'one' if whole else 'part of one'} replicate",
          seconds(best), f"`--kernels reference`: {seconds(reference)}", "15 x",
          f"{markdown.number(reference / best)} x", avx2, markdown.verdict(reference / best, 15)]])


def threads(program: Path, profile: str) -> str:
    """One run's time drifts by more than the target's margin, so this takes medians of rounds."""
    rounds = [{(scheduler, count): reproduce(program, "--profile", profile, "--scheduler",
                                             scheduler, "--threads", str(count))
               for scheduler, count in (("tbb", 2), ("tbb", 1), ("openmp", 2))}
              for _ in range(THREAD_ROUNDS)]
    rows = []
    for scheduler, count in rounds[0]:
        costs = [runs[scheduler, count] for runs in rounds]
        gains = [runs["tbb", 1].wall_s / cost.wall_s for runs, cost in zip(rounds, costs)]
        gain = f"{median(gains):.2f} x ({min(gains):.2f} to {max(gains):.2f})"
        has_target = (scheduler, count) == ("tbb", 2)
        rows.append([scheduler, str(count), seconds(median(cost.wall_s for cost in costs)),
                     seconds(median(cost.cpu_s for cost in costs)),
                     mebibytes(max(cost.peak_bytes for cost in costs)),
                     gain if count > 1 else "",
                     f"1.85 x, {markdown.verdict(median(gains), 1.85)}" if has_target else ""])
    return f"The `{profile}` profile: medians of {THREAD_ROUNDS} rounds.\n\n" + markdown.table(
        ["Scheduler", "Threads", "Wall time", "CPU time", "Peak memory", "Speed-up", "Target"],
        rows)


def against_build(program: Path, baseline: Path, profile: str, only: str) -> str:
    """Times both programs, and holds the new one's tables to the old one's."""
    with tempfile.TemporaryDirectory() as folder:
        old, new = (run(path, "reproduce", "--offline", "--profile", profile, "--only", only,
                        "--out", f"{folder}/{name}")
                    for path, name in ((baseline, "old"), (program, "new")))
        check = subprocess.run([program, "check", f"{folder}/new", "--against", f"{folder}/old",
                                "--statistical"], stdout=sys.stderr)
    rows = [[name, seconds(cost.wall_s), seconds(cost.cpu_s), mebibytes(cost.peak_bytes)]
            for name, cost in (("baseline", old), ("this build", new))]
    return (markdown.table(["Program", "Wall time", "CPU time", "Peak memory"], rows)
            + f"\nThis build takes {new.wall_s / old.wall_s:.2f} of the time, and "
            + f"`check --statistical` {'passes' if check.returncode == 0 else '**fails**'}.\n")


def write_rows(path: Path, rows: int, columns: int) -> None:
    """Noisy copies of a few prototypes, so that there are edges to find."""
    rng = random.Random(0)

    def bits(halvings: int) -> int:
        value = rng.getrandbits(columns)
        return value if halvings == 1 else value & bits(halvings - 1)

    prototypes = [bits(2) for _ in range(20)]
    with path.open("w") as file:
        print(",".join(f"v{column}" for column in range(columns)), file=file)
        for _ in range(rows):
            row = rng.choice(prototypes) & bits(1) | bits(5)
            print(",".join(f"{row:0{columns}b}"), file=file)


def growth(program: Path) -> str:
    rows = []

    def add(job: str, change: str, work: int, small: Usage, large: Usage) -> None:
        rows.append([job, change, f"{work} x",
                     *(f"{show(old)} to {show(new)}: {new / old:.1f} x"
                       for show, old, new in ((seconds, small.cpu_s, large.cpu_s),
                                              (mebibytes, small.peak_bytes, large.peak_bytes)))])

    with tempfile.TemporaryDirectory() as folder:
        files = [Path(folder, name) for name in ("base.csv", "long.csv", "wide.csv")]
        for file, shape in zip(files, ((20_000, 100), (200_000, 100), (20_000, 1000))):
            write_rows(file, *shape)
        fit = ["--select", "cif-htest", "--learner", "cd", "--epochs", "4"]
        jobs: dict[str, list[str]] = {"edges": [], "fit": [*fit, "-o", f"{folder}/model.json"]}
        for job, flags in jobs.items():
            base, long, wide = (run(program, job, str(file), *flags) for file in files)
            add(f"`{job}`", "20,000 to 200,000 rows", 10, base, long)
            add(f"`{job}`", "100 to 1,000 variables", 100, base, wide)
    few, many = (reproduce(program, "--only", "vbm", settings=[f"vbm.replicates={count}"])
                 for count in (2, 20))
    add("`reproduce --only vbm`", "2 to 20 replicates", 10, few, many)
    return markdown.table(["Job", "Change", "Work", "CPU time", "Peak memory"], rows)
