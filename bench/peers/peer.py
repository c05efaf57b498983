"""What a peer is: another program's way to do work that boltzlab_bench has saved."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

Array = Any


@dataclass
class Peer:
    name: str  # With its version and build.
    run: Callable[[], Any]  # Timed. Loading and converting the inputs is not.
    check: Callable[[Any], tuple[bool, str]]  # Whether run's result agrees with ours, and how well.


def load(folder: Path, name: str, dtype: Any = np.float64) -> Array:
    return np.load(folder / f"{name}.npy").astype(dtype)


def within(theirs: Array, ours: Array, tolerance: float) -> tuple[bool, str]:
    """Compares on the scale of the largest value."""
    gap = float(np.max(np.abs(theirs - ours)) / np.max(np.abs(ours)))
    return gap <= tolerance, "equal" if gap == 0 else f"within {gap:.0e}"


def blas() -> str:
    """The library and the kernel that NumPy's products run on."""
    from threadpoolctl import threadpool_info

    for pool in threadpool_info():
        if pool["user_api"] == "blas":
            parts = (pool["internal_api"], pool["version"], pool.get("architecture"))
            return " ".join(part for part in parts if part)
    return "unknown BLAS"
