"""One side of a comparison: a build folder, and how its programs are run."""

import os
import subprocess
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path


class Failed(Exception):
    """A program did not end well."""


@dataclass(frozen=True)
class Usage:
    cpu_s: float
    peak_bytes: float = 0  # 0 where it is not measured.


@dataclass(frozen=True)
class Build:
    folder: Path
    scratch: Path  # Where its programs run.

    def boltzlab(self, arguments: Sequence[str]) -> "subprocess.CompletedProcess[str]":
        return subprocess.run([self.folder / "boltzlab", *arguments], cwd=self.scratch,
                              env=self.environment(), capture_output=True, text=True)

    def measure(self, arguments: Sequence[str]) -> Usage:
        """Of one call of boltzlab."""
        with tempfile.TemporaryFile("w+") as errors:
            process = subprocess.Popen([self.folder / "boltzlab", *arguments], cwd=self.scratch,
                                       env=self.environment(), stdout=subprocess.DEVNULL,
                                       stderr=errors)
            _, status, usage = os.wait4(process.pid, 0)
            process.returncode = os.waitstatus_to_exitcode(status)
            if process.returncode != 0:
                errors.seek(0)
                raise Failed(last_line(errors.read(), process.returncode))
        return Usage(usage.ru_utime + usage.ru_stime, 1024 * usage.ru_maxrss)

    def bench(self, *arguments: str) -> str:
        done = subprocess.run([self.folder / "bench" / "boltzlab_bench", *arguments],
                              env=self.environment(), capture_output=True, text=True)
        if done.returncode != 0:
            raise Failed(last_line(done.stderr, done.returncode))
        return done.stdout

    def environment(self) -> dict[str, str]:
        """Without the corpus and gnuplot, so that every machine does the same work."""
        return {**os.environ, "BOLTZLAB_DATA": "", "XDG_CACHE_HOME": str(self.scratch / "no-cache"),
                "PATH": str(self.scratch / "no-programs")}

    def smoke(self, out: str, *flags: str) -> Path:
        """Runs the smoke profile. What the same code has computed before comes from the store."""
        done = self.boltzlab(["reproduce", "--profile", "smoke", "--offline", "--out", out, *flags])
        if done.returncode != 0:
            raise Failed(last_line(done.stderr, done.returncode))
        return self.scratch / out


def last_line(errors: str, status: int) -> str:
    return errors.strip().rpartition("\n")[2] or f"exit status {status}"
