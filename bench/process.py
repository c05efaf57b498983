"""Runs a program, and measures what it costs."""

import os
import platform
import re
import signal
import subprocess
import tempfile
import threading
import time
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

CHECK_FAILED = 3  # The status of a fit that fails its check, and has still done its work.
STOPPED = -signal.SIGKILL  # That of a program that reached its limit.


class Failed(Exception):
    """A program did not end well."""


@dataclass(frozen=True)
class Usage:
    cpu_s: float
    peak_bytes: float = 0  # 0 where it is not measured, and otherwise at least the caller's own.
    wall_s: float = 0
    status: int = 0


def processor() -> str:
    info = Path("/proc/cpuinfo")
    found = re.search(r"model name\s*: (.*)", info.read_text() if info.exists() else "")
    return f"{found[1] if found else platform.machine()}, {os.cpu_count()} CPUs"


def machine() -> str:
    return f"{processor()}, load {os.getloadavg()[0]:.1f} at the start."


def last_line(errors: str, status: int) -> str:
    return errors.strip().rpartition("\n")[2] or f"exit status {status}"


def measure(command: Sequence[str | Path], folder: Path | None = None,
            environment: Mapping[str, str] | None = None, *, output: Path = Path(os.devnull),
            limit_s: float = 1e6, accepted: Collection[int] = ()) -> Usage:
    """It fails on any status but 0, CHECK_FAILED and those `accepted`."""
    with tempfile.TemporaryFile("w+", errors="replace") as errors, output.open("w") as printed:
        start = time.monotonic()
        child = subprocess.Popen(command, cwd=folder, env=environment, stdin=subprocess.DEVNULL,
                                 stdout=printed, stderr=errors)
        limit = threading.Timer(limit_s, os.kill, [child.pid, signal.SIGKILL])
        limit.daemon = True
        limit.start()
        _, status, usage = os.wait4(child.pid, 0)
        limit.cancel()
        wall_s = time.monotonic() - start
        status = child.returncode = os.waitstatus_to_exitcode(status)
        if status not in (0, CHECK_FAILED, *accepted) and (status != STOPPED or wall_s < limit_s):
            errors.seek(0)
            raise Failed(last_line(errors.read(), status))
    return Usage(usage.ru_utime + usage.ru_stime, 1024 * usage.ru_maxrss, wall_s, status)
