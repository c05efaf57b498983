"""Runs boltzlab_bench, and reads the JSON that Google Benchmark writes."""

import json
import subprocess
from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

NANOSECONDS = {"ns": 1.0, "us": 1e3, "ms": 1e6, "s": 1e9}


@dataclass
class Results:
    """Every repetition of every benchmark, by name."""

    context: dict[str, Any] = field(default_factory=dict)
    repetitions: dict[str, list[dict[str, Any]]] = field(default_factory=lambda: defaultdict(list))

    def add(self, text: str) -> None:
        document = json.loads(text)
        self.context = document.get("context", {})
        for entry in document["benchmarks"]:
            if entry.get("run_type") != "aggregate":
                self.repetitions[entry["name"]].append(entry)

    def run(self, program: Path, pattern: str, seconds: float, *flags: str) -> None:
        """Adds one repetition of each benchmark whose name matches."""
        command = [str(program), f"--benchmark_filter={pattern}", "--benchmark_format=json",
                   f"--benchmark_min_time={seconds}", *flags]
        self.add(subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout)

    def times(self, name: str) -> list[float]:
        """CPU nanoseconds a call."""
        return [entry["cpu_time"] * NANOSECONDS[entry["time_unit"]]
                for entry in self.repetitions.get(name, [])]

    def rates(self, name: str) -> dict[str, float]:
        """The counters of the fastest repetition."""
        best = min(self.repetitions[name], key=lambda entry: float(entry["cpu_time"]))
        return {key: value for key, value in best.items() if isinstance(value, float)}
