"""What the gate times and counts: the kernels, a little of four studies, and a user's commands."""

import json
import random
import re
from collections.abc import Collection

from gate.build import Build
from google_benchmark import Results
from process import Failed, Usage

# Benchmarks of boltzlab_bench, which run with the widest vectors.
KERNELS = ["gibbs/100", "anneal/100", "energy/100", "vbm_cd/100", "side_by_side/10x10",
           "cooccurrence/100000x100", "hamming/4000x16", "transform/16", "cholesky/55",
           "rademacher_fe/10x8", "pseudo_likelihood/30", "exact_vbm/10"]


def study(name: str, **settings: object) -> list[str]:
    return ["reproduce", "--profile", "smoke", "--offline", "--fresh", "--threads", "1",
            "--only", name, "--out", name,
            *(f"--set=robustness.{grid}=0" for grid in ("vbm", "vrbm", "newsgroups", "sparse")),
            *(f"--set={name}.{key}={value}" for key, value in settings.items())]


# Commands, and not names of tasks, because a command means the same to every release.
TASKS = {
    "study vbm": study("vbm", replicates=1, samples=700, curve_samples=700, steps=4000,
                       control_factor=1, other_variables=10),
    "study vrbm": study("vrbm", replicates=1, samples=700, curve_samples=700, steps=1000,
                        short_steps=1000),
    "study newsgroups": study("newsgroups", replicates=1, rows=1000, ratio_steps=2, chains=32),
    "study selection": study("selection", variables=8, samples=300, replicates=1, terms=8,
                             trials=2),
    "fit": ["fit", "rows.csv", "--threads", "1", "-o", "model.json"],
}


# Callgrind is over a hundred times slower on vector code, so what it counts is smaller.
COUNTED_KERNELS = [*(name for name in KERNELS if not re.match("anneal|vbm_cd|pseudo", name)),
                   "anneal/10", "free_energy/100x100"]
COUNTED_TASKS = {
    "edges": "edges rows.csv",
    "default fit": "fit holes.csv --columns 1-5 -o model.json",
    "bootstrap": "fit few.csv --select l1-ebic --learner pl --bootstrap 10 -o model.json",
    "RBM fit": "fit few.csv --hidden 4 --learner pcd --epochs 5 -o model.json",
    "predict": "predict dense.json holes.csv",
}


def dense_model(columns: int) -> str:
    rng, names = random.Random(2), [f"v{column}" for column in range(columns)]
    return json.dumps({"format": "boltzlab-model", "version": 1, "variables": names,
                       "visible_bias": [0] * columns,
                       "edges": [{"a": a, "b": b, "weight": rng.random() - 0.5}
                                 for a in names for b in names if a < b]})


def table_to_fit(rows: int, columns: int, missing: float = 0) -> str:
    """Each cell tends to repeat the one before it."""
    rng = random.Random(1)
    lines = [",".join(f"v{column}" for column in range(columns))]
    for _ in range(rows):
        cells = [rng.random() < 0.5]
        while len(cells) < columns:
            cells.append(cells[-1] != (rng.random() < 0.3))
        lines.append(",".join("NA" if rng.random() < missing else str(int(cell)) for cell in cells))
    return "\n".join(lines) + "\n"


INPUTS = {"rows.csv": table_to_fit(2000, 30), "few.csv": table_to_fit(200, 8),
          "holes.csv": table_to_fit(200, 30, 0.2), "dense.json": dense_model(30)}


class Workloads:
    """Those of one build."""

    def __init__(self, build: Build) -> None:
        self.build = build
        # The widest vectors are listed last.
        listed = build.bench("--benchmark_list_tests=true").split()
        self.benchmarks = {name.rpartition("/")[0]: name for name in listed}

    def obstacle(self, name: str) -> str:
        """Why it cannot be run, if it cannot. Trying a task also warms the caches."""
        if name not in TASKS:
            return "" if name in self.benchmarks else "there is no such benchmark"
        try:
            self.build.measure(TASKS[name])
        except Failed as error:
            return str(error)
        return ""

    def run(self, names: Collection[str]) -> dict[str, Usage]:
        """Either tasks or kernels. The kernels share a process, which is slow to start."""
        if all(name in TASKS for name in names):
            return {name: self.build.measure(TASKS[name]) for name in names}
        pattern = "|".join(re.escape(self.benchmarks[name]) for name in names)
        results = Results()
        results.add(self.build.bench(f"--benchmark_filter=^({pattern})$", "--benchmark_format=json",
                                     "--benchmark_min_time=0.015"))
        return {name: Usage(1e-9 * results.times(self.benchmarks[name])[0]) for name in names}
