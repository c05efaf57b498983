import json
import os
import subprocess
import unittest

import markdown
import targets
from gate.workloads import COUNTED_KERNELS, KERNELS
from google_benchmark import Results
from targets import PeerTiming, Target


def results_of(*entries):
    """Each entry is a name, microseconds a call, and counters."""
    results = Results()
    results.add(json.dumps({
        "context": {"best": "WIDE"},
        "benchmarks": [{"name": name, "cpu_time": time, "time_unit": "us", **counters}
                       for name, time, counters in entries]}))
    return results


class TargetRow(unittest.TestCase):
    RESULTS = results_of(("work/WIDE", 9.0, {"rows": 1e6}), ("work/WIDE", 2.0, {"rows": 5e6}),
                         ("work/AVX2", 4.0, {}), ("work/reference", 100.0, {}))

    def row(self, against, factor, peers=()):
        return targets.row(Target("Work", "work", "rows/ms", against, factor), self.RESULTS, peers)

    def test_the_best_round_is_compared_with_the_reference_kernel(self):
        self.assertEqual(self.row("reference", 50)[1:],
                         ["5,000 rows/ms", "reference: 100", "50 x", "50 x", "25 x", "met"])
        self.assertEqual(self.row("reference", 51)[-1], "**missed**")

    def test_the_fastest_build_of_a_peer_counts(self):
        peers = [PeerTiming("work", "faiss 2 (plain)", 80e3, True, ""),
                 PeerTiming("work", "faiss 1 (AVX2)", 10e3, True, ""),
                 PeerTiming("other", "faiss 3", 1.0, True, "")]
        self.assertEqual(self.row("faiss", 10, peers)[2:],
                         ["faiss 1: 1,000", "10 x", "5 x", "2.5 x", "**missed**"])

    def test_avx2_meets_the_peer_held_to_avx2(self):
        peers = [PeerTiming("work", "NumPy", 10e3, True, "", avx2_time=16e3)]
        self.assertEqual(self.row("NumPy", 3, peers)[4:6], ["5 x", "4 x"])

    def test_no_target_is_met_without_a_peer_that_agrees(self):
        self.assertEqual(self.row("faiss", 1)[-1], "not installed")
        self.assertEqual(self.row("faiss", 1, [PeerTiming("work", "faiss", 1e9, False, "")])[-1],
                         targets.DISAGREEMENT)


class Tables(unittest.TestCase):
    def test_numbers_have_three_digits(self):
        self.assertEqual([markdown.number(x) for x in (0.014549, 10.0, 99.96, 12345)],
                         ["0.0145", "10", "100", "12,300"])


@unittest.skipUnless("BOLTZLAB_BENCH" in os.environ, "BOLTZLAB_BENCH names the benchmark program")
class Program(unittest.TestCase):
    def test_every_target_has_its_benchmarks(self):
        names = subprocess.run([os.environ["BOLTZLAB_BENCH"], "--benchmark_list_tests"], check=True,
                               capture_output=True, text=True).stdout.split()
        for target in targets.TARGETS:
            variant = target.against if target.against in targets.VARIANTS else "reference"
            self.assertIn(f"{target.work}/{variant}", names)
        for work in [*KERNELS, *COUNTED_KERNELS]:
            self.assertIn(f"{work}/reference", names)


if __name__ == "__main__":
    unittest.main()
