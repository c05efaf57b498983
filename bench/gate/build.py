"""One side of a comparison: a build folder, and how its programs are run."""

import os
import subprocess
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from process import Failed, Usage, last_line, measure


@dataclass(frozen=True)
class Build:
    folder: Path
    scratch: Path  # Where its programs run.

    def boltzlab(self, arguments: Sequence[str]) -> "subprocess.CompletedProcess[str]":
        return subprocess.run([self.folder / "boltzlab", *arguments], cwd=self.scratch,
                              env=self.environment(), capture_output=True, text=True)

    def measure(self, arguments: Sequence[str]) -> Usage:
        """Of one call of boltzlab."""
        return measure([self.folder / "boltzlab", *arguments], self.scratch, self.environment())

    def bench(self, *arguments: str) -> str:
        done = subprocess.run([self.folder / "bench" / "boltzlab_bench", *arguments],
                              env=self.environment(), capture_output=True, text=True)
        if done.returncode != 0:
            raise Failed(last_line(done.stderr, done.returncode))
        return done.stdout

    def environment(self) -> dict[str, str]:
        """Without the corpus and other programs, so that every machine does the same work."""
        return {**os.environ, "BOLTZLAB_DATA": "", "XDG_CACHE_HOME": str(self.scratch / "no-cache"),
                "PATH": str(self.scratch / "no-programs")}

    def smoke(self, out: str, *flags: str) -> Path:
        """Runs the smoke profile. What the same code has computed before comes from the store."""
        done = self.boltzlab(["reproduce", "--profile", "smoke", "--offline", "--out", out, *flags])
        if done.returncode != 0:
            raise Failed(last_line(done.stderr, done.returncode))
        return self.scratch / out
