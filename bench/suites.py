"""Every benchmark beside its reference kernel, with its share of the core's measured limit."""

from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import markdown
from google_benchmark import Results

UNITS = ["updates", "pairs", "rows", "entries", "fits", "calls"]
LIMITS = {
    "fma32": "float FMA",
    "fma64": "double FMA",
    "popcount_bits": "popcount",
    "permuted_weights": "permute",
    "l1_bytes": "L1",
    "l2_bytes": "L2",
    "memory_bytes": "memory",
}


def measure(program: Path, rounds: int) -> Results:
    results = Results()
    results.run(program, "reference$", 0.05)  # These take nine tenths of the time.
    for _ in range(rounds):
        results.run(program, "-reference$", 0.05)
    return results


def two_at_once(program: Path) -> str:
    """What a second CPU adds to work that shares nothing: less than 2 if it is a hyperthread."""

    def calls_per_time(_: int) -> float:
        results = Results()
        results.run(program, "^gibbs/100/[A-Z]", 2)
        entry = results.repetitions[f"gibbs/100/{results.context['best']}"][0]
        return 1 / float(entry["real_time"])

    alone = calls_per_time(0)
    with ThreadPoolExecutor(2) as pool:
        together = sum(pool.map(calls_per_time, range(2)))
    return f"\nTwo processes of Gibbs sweeps do {together / alone:.2f} x the work of one.\n"


def rate(value: float, unit: str) -> str:
    for per, scale in (("ns", 1e9), ("us", 1e6), ("ms", 1e3)):
        if value >= scale:
            return f"{markdown.number(value / scale)} {unit}/{per}"
    return f"{markdown.number(value)} {unit}/s"


def report(results: Results) -> str:
    best = results.context["best"]
    targets = [best] + [name for name in ["AVX2"]
                        if name != best and f"limit/fma32/{name}" in results.repetitions]

    def limit(counter: str, target: str) -> float:
        return results.rates(f"limit/{counter}/{target}")[counter]

    def shares(work: str, target: str) -> str:
        rates = results.rates(f"{work}/{target}")
        return ", ".join(f"{rates[counter] / limit(counter, target):.0%} {name}"
                         for counter, name in LIMITS.items() if counter in rates)

    rows = []
    for work in (name.removesuffix("/reference") for name in results.repetitions
                 if name.endswith("/reference")):
        rates = results.rates(f"{work}/{best}")
        unit = next(unit for unit in UNITS if unit in rates)
        cells = [work, rate(rates[unit], unit)]
        for target in targets:
            gain = min(results.times(f"{work}/reference")) / min(results.times(f"{work}/{target}"))
            cells += [f"{markdown.number(gain)} x", shares(work, target)]
        rows.append(cells)
    header = [text for target in targets for text in (f"{target} over reference", "Share of limit")]
    limits = [[f"{name} (`{counter}`)",
               *(markdown.number(limit(counter, target) / 1e9) for target in targets)]
              for counter, name in LIMITS.items()]
    return (markdown.table(["Limit, a nanosecond", *targets], limits) + "\n"
            + markdown.table(["Benchmark", "Rate", *header], rows))
