"""How far each run is from what it should be."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace

from markdown import number
from matrix.runs import BASELINE, INTERFACES, NOT_OFFERED, Run
from process import STOPPED

# Added to both sides of a ratio, so that a few milliseconds or pages make no gap.
SLACK_S, SLACK_BYTES = 0.1, 32 << 20
NOISE = 1.15  # Two runs of the same work differ by about so much on a shared machine.
SECOND_THREAD, FROM_S = 1.8, 5  # The gain that is due from more threads, in a job of so long.


def gaps_of(run: Run, runs: Sequence[Run]) -> Iterator[tuple[float, str]]:
    """Each is the factor by which the run misses a goal, and the reason."""
    def others(**changed: object) -> Iterator[Run]:
        like = {"case": run.case, "who": run.who, "threads": run.threads} | changed
        return (other for other in runs if all(getattr(other, key) == like[key] for key in like)
                and not other.failure and other.usage.status != NOT_OFFERED)

    def slower(other: Run, allowed: float, what: str) -> tuple[float, str]:
        ratio = number(run.usage.cpu_s / max(other.usage.cpu_s, 1e-3))
        return ((run.usage.cpu_s + SLACK_S) / (allowed * other.usage.cpu_s + SLACK_S),
                f"{ratio} x the CPU time {what}, where {number(allowed)} x is allowed")

    case, job = run.case, run.case.job
    stopped = run.who in INTERFACES and run.usage.status == STOPPED
    if stopped or (run.failure and run.who != BASELINE):
        yield math.inf, run.failure or "stopped at the time limit"
    elif run.who in INTERFACES[1:]:
        yield from (slower(other, 1, "of the program") for other in others(who="program"))
    elif run.who == "program":
        for who, allowed in [(BASELINE, 1.0), *((peer, 1 / job.lead) for peer in job.peers)]:
            yield from (slower(other, allowed, f"of {who}") for other in others(who=who))
        if job.missing_cost and case.missing:
            yield from (slower(other, job.missing_cost, "of the complete table")
                        for other in others(case=replace(case, missing=0)))
    if run.who in INTERFACES and run.usage.cpu_s > 0:
        for small in others(case=replace(case, size="small")) if case.size == "large" else ():
            yield slower(small, job.work, "of a tenth of the size")
            yield (run.usage.peak_bytes / (job.work * small.usage.peak_bytes + SLACK_BYTES),
                   f"{number(run.usage.peak_bytes / small.usage.peak_bytes)} x the memory of a "
                   "tenth of the size")
        for alone in others(threads=1) if run.threads > 1 else ():
            if alone.usage.wall_s > FROM_S:
                gain = alone.usage.wall_s / run.usage.wall_s
                yield SECOND_THREAD / gain, f"only {gain:.2f} x as fast as on one thread"


def worst_first(runs: Sequence[Run]) -> list[tuple[float, str, Run]]:
    by_job: dict[str, list[Run]] = {}
    for run in runs:
        by_job.setdefault(run.case.job.name, []).append(run)
    found = [(factor, reason, run) for own in by_job.values() for run in own
             if run.usage.status != NOT_OFFERED for factor, reason in gaps_of(run, own)]
    return sorted((gap for gap in found if gap[0] > NOISE), key=lambda gap: -gap[0])
