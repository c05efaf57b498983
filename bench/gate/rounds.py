"""Times two builds in turn, until each workload is clearly slower or clearly not."""

import statistics
import time
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field

import intervals
import markdown
from gate.outcome import Outcome, Status
from process import Usage

SLOWER_ABOVE = 1.07  # Builds of equal speed differ by a few percent, through where their code lies.
RULED_OUT = 1.10
GROSS = 2
GROSS_ROUNDS = 3
MOST_ROUNDS = 100
MORE_MEMORY = 1.10
MORE_BYTES = 4 << 20

Runner = Callable[[Collection[str]], dict[str, Usage]]


@dataclass
class Timings:
    """Of one workload, round by round."""

    name: str
    base: list[Usage] = field(default_factory=list)
    head: list[Usage] = field(default_factory=list)

    def ratio(self, alpha: float = 0.05) -> intervals.Ratio:
        return intervals.paired([usage.cpu_s for usage in self.base],
                                [usage.cpu_s for usage in self.head], alpha)

    def status(self) -> Status:
        """The level of a failure is strict, as every workload is looked at after every round."""
        if self.grossly_slower() or self.slower(0.0002):
            return Status.FAILED
        return Status.PASSED if self.ratio().high < RULED_OUT else Status.UNDECIDED

    def slower(self, alpha: float) -> bool:
        found = self.ratio(alpha)
        return found.low > 1.02 and found.ratio > SLOWER_ABOVE

    def grossly_slower(self) -> bool:
        """Ranks need 14 rounds to fail, and the worst slowdowns leave no time for so many."""
        return len(self.base) >= GROSS_ROUNDS and all(
            after.cpu_s > GROSS * before.cpu_s for before, after in zip(self.base, self.head))

    def in_doubt(self) -> bool:
        """Undecided, and either probably slower or possibly much slower."""
        return self.status() == Status.UNDECIDED and (self.slower(0.05)
                                                      or self.ratio().high > GROSS)

    def time(self) -> Outcome:
        found = self.ratio()
        times = [markdown.number(1000 * typical(side).cpu_s) for side in (self.base, self.head)]
        return Outcome("time", self.name, self.status(),
                       f"{found.ratio:.2f} times ({found.low:.2f} to {found.high:.2f}): "
                       f"{times[0]} to {times[1]} ms of CPU, in {len(self.base)} rounds")

    def memory(self) -> Outcome:
        before, after = typical(self.base).peak_bytes, typical(self.head).peak_bytes
        grew = after > max(MORE_MEMORY * before, before + MORE_BYTES)
        return Outcome("memory", self.name, Status.FAILED if grew else Status.PASSED,
                       f"a peak of {before / 2**20:.1f} to {after / 2**20:.1f} MiB")

    def outcomes(self) -> list[Outcome]:
        return [self.time(), self.memory()] if self.base[0].peak_bytes > 0 else [self.time()]


def typical(usages: Sequence[Usage]) -> Usage:
    return Usage(statistics.median(usage.cpu_s for usage in usages),
                 statistics.median(usage.peak_bytes for usage in usages))


def alternate(base: Runner, head: Runner, groups: Sequence[Sequence[str]],
              seconds: float) -> list[Timings]:
    """Each group of workloads is run by one build and at once by the other."""
    timings = {name: Timings(name) for group in groups for name in group}
    undecided = set(timings)
    deadline = time.monotonic() + seconds
    for turn in range(MOST_ROUNDS):
        for group in groups:
            if not (names := [name for name in group if name in undecided]):
                continue
            # A B B A, so that a drift in the load favours neither.
            if turn % 2 == 0:
                before, after = base(names), head(names)
            else:
                after, before = head(names), base(names)
            for name in names:
                timings[name].base.append(before[name])
                timings[name].head.append(after[name])
        undecided = {name for name in undecided if timings[name].status() == Status.UNDECIDED}
        if not undecided or time.monotonic() > deadline:
            break
    return list(timings.values())
