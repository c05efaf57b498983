"""A machine's times over commits: a CSV file that only grows, and its plot."""

import csv
import datetime
import os
import platform
import re
import subprocess
import tempfile
from collections.abc import Sequence
from pathlib import Path

from gate.rounds import Timings, typical
from gate.workloads import KERNELS
from process import Failed, last_line

COLUMNS = ["date", "commit", "base", "workload", "cpu_s", "ratio_to_base", "peak_bytes"]
COMMITS_SHOWN = 40

# All text is in the data files, where gnuplot takes none of it for a command.
SCRIPT = """
set terminal svg size 1000,800 noenhanced font 'sans,12' background 'white'
set datafile separator tab
set multiplot layout 2,1
set key outside right top reverse Left
set xtics rotate by 45 right
set offsets 0.5, 0.5, 0.1, 0.1
set grid ytics
set ylabel 'CPU time, as a multiple of the first'
"""
PANEL = """
set title '{title}'
plot for [c=2:{last}] '{title}.tsv' using 0:c:xtic(1) with linespoints title columnheader(c)
"""


def default_file() -> Path:
    """Named for the processor, since times from another mean nothing."""
    info = Path("/proc/cpuinfo")
    found = re.search(r"model name\s*: (.*)", info.read_text() if info.exists() else "")
    name = re.sub(r"\W+", "-", f"{found[1] if found else platform.machine()}-{os.cpu_count()}")
    caches = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
    return caches / "boltzlab" / "history" / f"{name.lower()}.csv"


def read(file: Path) -> list[dict[str, str]]:
    if not file.exists() or file.stat().st_size == 0:
        return []
    with file.open(newline="", errors="replace") as lines:
        reader = csv.DictReader(lines, restval="")
        if reader.fieldnames != COLUMNS:
            raise Failed(f"{file} is not a history: it does not start with {','.join(COLUMNS)}")
        rows = list(reader)
    for number, row in enumerate(rows, 2):
        if not re.fullmatch(r"\d+\.?\d*(e-?\d+)?", row["cpu_s"]) or float(row["cpu_s"]) == 0:
            raise Failed(f"{file}, line {number}: cpu_s is '{row['cpu_s']}', which is no time")
    return rows


def append(file: Path, commit: str, base: str, timings: Sequence[Timings]) -> None:
    file.parent.mkdir(parents=True, exist_ok=True)
    date = datetime.datetime.now(datetime.timezone.utc).strftime("%Y-%m-%dT%H:%M:%SZ")
    with file.open("a", newline="") as lines:
        writer = csv.writer(lines, lineterminator="\n")
        if lines.tell() == 0:
            writer.writerow(COLUMNS)
        for workload in timings:
            usage = typical(workload.head)
            writer.writerow([date, commit, base, workload.name, f"{usage.cpu_s:.9f}",
                             f"{workload.ratio().ratio:.4f}", int(usage.peak_bytes) or ""])


def relative_times(rows: Sequence[dict[str, str]], names: Sequence[str]) -> str:
    """A line for each commit, with its latest times, and a column for each workload."""
    times = {(row["commit"], row["workload"]): float(row["cpu_s"]) for row in rows}
    first: dict[str, float] = {}
    lines = [["commit", *names]]
    for commit in list(dict.fromkeys(row["commit"] for row in rows))[-COMMITS_SHOWN:]:
        found = [times.get((commit, name)) for name in names]
        lines.append([commit] + [f"{time / first.setdefault(name, time):.4f}" if time else "NaN"
                                 for name, time in zip(names, found)])
    return "".join("\t".join(re.sub(r'[\s"#\\]', " ", cell) for cell in line) + "\n"
                   for line in lines)


def plot(rows: Sequence[dict[str, str]]) -> bytes:
    """As SVG."""
    names = list(dict.fromkeys(row["workload"] for row in rows))
    panels = {"Kernels": [name for name in names if name in KERNELS],
              "Tasks": [name for name in names if name not in KERNELS]}
    script = SCRIPT
    with tempfile.TemporaryDirectory() as folder:
        for title, own in panels.items():
            Path(folder, f"{title}.tsv").write_text(relative_times(rows, own))
            script += PANEL.format(title=title, last=len(own) + 1) if own else ""
        done = subprocess.run(["gnuplot"], input=(script + "unset multiplot\n").encode(),
                              cwd=folder, capture_output=True)
    if done.returncode != 0:
        raise Failed("gnuplot: " + last_line(done.stderr.decode(errors="replace"), done.returncode))
    return done.stdout
