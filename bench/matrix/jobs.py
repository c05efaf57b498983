"""The table of jobs, and the cases that a job's sizes and missing cells make of it."""

import tomllib
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

DIVISORS = {"quick": 100, "least": 30, "small": 10, "medium": 3, "large": 1}  # Of a job's n.
QUICK_SHAPE = ["300", "12"]
QUICK_LEAST_N = 10


@dataclass(frozen=True)
class Job:
    name: str
    run: str  # The program's arguments. inputs.py makes data.csv, train.csv and test.csv.
    table: str = ""  # The arguments of inputs.py.
    setup: str = ""  # A key of SETUPS.
    n: int = 0  # What {n} stands for in `run` and `table`, at the large size.
    work: float = 10  # How the work grows with ten times n.
    missing: Sequence[float] = (0,)  # The shares of missing cells to try. Peers get the first.
    block: bool = False  # Whether those are each row's last cells, and not random ones.
    missing_cost: float = 0  # The most that they should multiply the time by; 0 for no goal.
    peers: Sequence[str] = ()
    lead: float = 1  # How many times as fast as the fastest peer it should be.
    curve: str = ""  # The plot of quality against time that it is part of.
    bindings: bool = True  # Whether to try the other interfaces.


@dataclass(frozen=True)
class Case:
    job: Job
    size: str
    missing: float

    def words(self, text: str) -> list[str]:
        n = max(round(self.job.n / DIVISORS[self.size]), QUICK_LEAST_N * (self.size == "quick"), 1)
        return text.format(n=n).split()

    def table(self) -> list[str]:
        words = self.words(self.job.table)
        return [words[0], *QUICK_SHAPE] if words and self.size == "quick" else words


ROWS = tomllib.loads(Path(__file__).with_suffix(".toml").read_text())
SETUPS: dict[str, str] = ROWS.pop("setups")
JOBS = [Job(name, **row) for name, row in ROWS.items()]


def cases(job: Job, sizes: Collection[str]) -> Iterator[Case]:
    """A curve gets two more points. A job without n is never small, and public data never quick."""
    more = ("least", "medium") if job.curve and "{n}" in job.run and "small" in sizes else ()
    for size in DIVISORS:
        possible = "/" not in job.table if size == "quick" else job.n > 0 or size == "large"
        if possible and size in (*sizes, *more):
            yield from (Case(job, size, share) for share in job.missing[:1 if size in more else 9])
