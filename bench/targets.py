"""The kernels and learners against their targets: beside the reference kernels and the peers.

It exits with 1 if a peer's answer differs. For whole jobs, see `scripts/bench.sh matrix --help`.
"""

import argparse
import json
import math
import os
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import markdown
from google_benchmark import Results
from process import machine

SECONDS = 0.2  # The least that one repetition runs for.
DISAGREEMENT = "**answers differ**"
RUN_PEERS = Path(__file__).parent / "peers" / "run.py"


@dataclass(frozen=True)
class Target:
    title: str
    work: str  # A benchmark's name, less its last part.
    unit: str  # A counter of that benchmark, and a unit of time.
    against: str  # Another variant of the benchmark, or a peer's name.
    factor: float


TARGETS = [
    Target("Gibbs, 10 dense variables", "gibbs/10", "updates/ns", "reference", 80),
    Target("Gibbs, 100 dense variables", "gibbs/100", "updates/ns", "reference", 50),
    Target("Energy, 100 variables", "energy/100", "rows/us", "NumPy", 4),
    Target("Free energy, 100 x 100", "free_energy/100x100", "rows/us", "NumPy", 4),
    Target("Nearest Hamming, coin flips", "hamming/18846x100", "pairs/ns", "popcnt", 15),
    Target("Edge confidences, 100,000 x 1,000", "confidences/100000x1000", "rows/ms", "NumPy", 5),
    Target("RBM 100 x 100, CD-1", "rbm_cd/100x100", "rows/ms", "PyTorch", 5),
    Target("RBM 784 x 500, CD-1", "rbm_cd/784x500", "rows/ms", "PyTorch", 5),
    Target("Exact VBM fit, 10 variables", "exact_vbm/10", "fits/ms", "NumPy", 20),
]
# What keeps OpenBLAS, MKL, PyTorch and NumPy from AVX-512.
HELD_TO_AVX2 = {"OPENBLAS_CORETYPE": "Haswell", "MKL_ENABLE_INSTRUCTIONS": "AVX2",
                "ATEN_CPU_CAPABILITY": "avx2",
                "NPY_DISABLE_CPU_FEATURES": "AVX512F AVX512CD AVX512_SKX AVX512_CLX AVX512_ICL"}
VARIANTS = {"reference": "reference", "popcnt": "scalar popcnt loop"}
IN_A_SECOND = {"ns": 1e9, "us": 1e6, "ms": 1e3}


@dataclass
class PeerTiming:
    work: str
    peer: str
    time: float  # Nanoseconds a call.
    agrees: bool
    detail: str
    avx2_time: float = math.inf  # If the CPU has wider vectors, and the peer is kept from them.


def run_peers(python: str, folder: str, check: bool, avx2: bool = False) -> list[PeerTiming]:
    # Without these two variables OpenBLAS picks the best kernel for this CPU.
    environment = {key: value for key, value in os.environ.items()
                   if key not in ("OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE")}
    environment |= {f"{pool}_NUM_THREADS": "1" for pool in ("OMP", "OPENBLAS", "MKL")}
    environment |= HELD_TO_AVX2 if avx2 else {}
    command = [python, "-B", str(RUN_PEERS), folder, str(SECONDS), *(["--check"] * check)]
    output = subprocess.run(command, env=environment, check=True, stdout=subprocess.PIPE, text=True)
    return [PeerTiming(**json.loads(line)) for line in output.stdout.splitlines()]


def measure(program: Path, pythons: Sequence[str], rounds: int) -> tuple[Results, list[PeerTiming]]:
    """Ours and the peers' take turns. Each keeps its best round: noise only ever adds time."""
    wanted = {f"{t.work}/{t.against}" for t in TARGETS if t.against in VARIANTS}
    pattern = "|".join(sorted(wanted | {f"{t.work}/[A-Z].*" for t in TARGETS}))
    results = Results()
    peers: dict[tuple[str, str], PeerTiming] = {}
    with tempfile.TemporaryDirectory() as folder:
        for turn in range(rounds):
            print(f"targets: round {turn + 1} of {rounds}", file=sys.stderr)
            results.run(program, f"^({pattern})$", SECONDS, *([f"--save={folder}"] * (turn == 0)))
            for python in pythons:
                for timing in run_peers(python, folder, turn == 0):
                    best = peers.setdefault((timing.work, timing.peer), timing)
                    best.time = min(best.time, timing.time)
                if results.context["best"].startswith("AVX3"):
                    for timing in run_peers(python, folder, False, avx2=True):
                        # Its name may now have other kernels in the brackets.
                        name = timing.peer.split(" (")[0]
                        for peer in peers.values():
                            if peer.work == timing.work and peer.peer.startswith(name):
                                peer.avx2_time = min(peer.avx2_time, timing.time)
    return results, list(peers.values())


def row(target: Target, results: Results, peers: Sequence[PeerTiming]) -> list[str]:
    best = f"{target.work}/{results.context['best']}"
    counter, time_unit = target.unit.split("/")
    rate = results.rates(best)[counter] / IN_A_SECOND[time_unit]
    cells = [target.title, f"{markdown.number(rate)} {target.unit}"]
    if target.against in VARIANTS:
        time = min(results.times(f"{target.work}/{target.against}"))
        rivals = [PeerTiming(target.work, VARIANTS[target.against], time, True, "")]
    else:
        rivals = [p for p in peers if p.work == target.work and p.peer.startswith(target.against)]
    if not rivals:
        return [*cells, target.against, f"{target.factor} x", "", "", "not installed"]

    rival = min(rivals, key=lambda timing: timing.time)
    ratio = rival.time / min(results.times(best))
    avx2 = results.times(f"{target.work}/AVX2")
    held = min(timing.avx2_time for timing in rivals)
    if math.isinf(held):
        held = rival.time
    return [*cells, f"{rival.peer.split(' (')[0]}: {markdown.number(rate / ratio)}",
            f"{target.factor} x", f"{markdown.number(ratio)} x",
            f"{markdown.number(held / min(avx2))} x" if avx2 else "",
            markdown.verdict(ratio, target.factor) if rival.agrees else DISAGREEMENT]


def report(results: Results, peers: Sequence[PeerTiming]) -> str:
    best = results.context["best"]
    text = f"One core; the corpus is {results.context['corpus']}.\n\n" + markdown.table(
        ["Work", "boltzlab", "Against", "Target", best, "AVX2", "Verdict"],
        [row(target, results, peers) for target in TARGETS])
    if peers:
        text += "\n" + markdown.table(
            ["Work", "Our ms a call", "Peer", "Its ms a call", "Answers"],
            [[p.work, markdown.number(min(results.times(f"{p.work}/{best}")) / 1e6), p.peer,
              markdown.number(p.time / 1e6),
              p.detail if p.agrees else f"{DISAGREEMENT}: {p.detail}"]
             for p in sorted(peers, key=lambda timing: (timing.work, timing.time))])
    return text


def main(arguments: Sequence[str]) -> int:
    parser = argparse.ArgumentParser(prog="scripts/bench.sh targets", description=__doc__)
    parser.add_argument("--python", action="append", default=[],
                        help="a Python that has some of the peers; the fastest of each counts")
    parser.add_argument("--rounds", type=int, default=5, help="of each kernel and peer (5)")
    parser.add_argument("--build", type=Path, required=True, help=argparse.SUPPRESS)
    flags = parser.parse_args(arguments)
    if flags.rounds < 1:
        parser.error(f"--rounds is {flags.rounds}, and must be at least 1")
    print(f"# Kernels and learners against their targets\n\n{machine()}", flush=True)
    try:
        text = report(*measure(flags.build / "bench/boltzlab_bench", flags.python, flags.rounds))
    except (OSError, subprocess.CalledProcessError) as error:
        print(f"targets: {error}", file=sys.stderr)
        return 1
    print(text, end="")
    return int(DISAGREEMENT in text)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
