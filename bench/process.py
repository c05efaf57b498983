"""Runs a program, and measures what it costs."""

import os
import subprocess
import tempfile
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Optional, Union

CHECK_FAILED = 3  # The status of a fit that fails its check, and has still done its work.


class Failed(Exception):
    """A program did not end well."""


@dataclass(frozen=True)
class Usage:
    cpu_s: float
    peak_bytes: float = 0  # 0 where it is not measured.
    wall_s: float = 0


def last_line(errors: str, status: int) -> str:
    return errors.strip().rpartition("\n")[2] or f"exit status {status}"


def measure(command: Sequence[Union[str, Path]], folder: Optional[Path] = None,
            environment: Optional[Mapping[str, str]] = None) -> Usage:
    with tempfile.TemporaryFile("w+") as errors:
        start = time.monotonic()
        child = subprocess.Popen(command, cwd=folder, env=environment, stdout=subprocess.DEVNULL,
                                 stderr=errors)
        _, status, usage = os.wait4(child.pid, 0)
        child.returncode = os.waitstatus_to_exitcode(status)
        if child.returncode not in (0, CHECK_FAILED):
            errors.seek(0)
            raise Failed(last_line(errors.read(), child.returncode))
    return Usage(usage.ru_utime + usage.ru_stime, 1024 * usage.ru_maxrss, time.monotonic() - start)
