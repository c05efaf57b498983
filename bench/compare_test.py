import contextlib
import io
import itertools
import json
import random
import tempfile
import unittest
from pathlib import Path

import compare

JITTER = [1.004, 0.991, 1.012, 0.998, 1.001, 0.987, 1.009, 0.995, 1.016, 1.0]


def around(time):
    return [time * factor for factor in JITTER]


def verdict(baseline, candidate):
    return compare.compare(baseline, candidate).verdict()


def command(baseline, candidate):
    """Compares two files, each given as (times, unit). Returns the status and the output."""
    with tempfile.TemporaryDirectory() as folder:
        paths = [Path(folder, "old.json"), Path(folder, "new.json")]
        for path, (times, unit) in zip(paths, (baseline, candidate)):
            entries = [{"name": "gibbs", "run_type": "iteration", "cpu_time": time,
                        "time_unit": unit} for time in times]
            entries.append({"name": "gibbs_mean", "run_type": "aggregate"})
            path.write_text(json.dumps({"benchmarks": entries}))
        output = io.StringIO()
        with contextlib.redirect_stdout(output), contextlib.redirect_stderr(output):
            try:
                return compare.main([str(path) for path in paths]), output.getvalue()
            except SystemExit as stop:
                return stop.code, output.getvalue()


class RankTest(unittest.TestCase):
    def test_counts_match_enumeration(self):
        expected = [0] * (4 * 6 + 1)
        for ranks in itertools.combinations(range(10), 4):
            expected[sum(ranks) - 6] += 1
        self.assertEqual(compare.rank_sum_counts(4, 6), expected)
        self.assertEqual(compare.rank_sum_counts(6, 4), expected)

    def test_interval_uses_the_tabulated_critical_value(self):
        # For two samples of 10, U <= 23 is significant at 5%.
        baseline, candidate = range(11, 21), range(101, 131, 3)
        ratios = sorted(b / a for a in baseline for b in candidate)
        found = compare.compare(baseline, candidate)
        self.assertEqual((found.low, found.high), (ratios[23], ratios[-24]))


class Verdicts(unittest.TestCase):
    def test_times_that_round_to_the_same_nanosecond_still_differ(self):
        status, output = command((around(1.8), "ns"), (around(2.2), "ns"))
        self.assertEqual(status, 1)
        self.assertIn("| gibbs | 1.222 |", output)
        self.assertIn("slower", output)

    def test_a_faster_candidate_passes_whatever_its_unit(self):
        status, output = command((around(2.2), "us"), (around(1800), "ns"))
        self.assertEqual(status, 0)
        self.assertIn("faster", output)

    def test_a_program_against_itself_under_load_is_not_slower(self):
        # A neighbour starts halfway through, and the candidate also catches the worst spike.
        load = [1, 1, 1.1, 1, 1, 1.6, 1.7, 1.5, 1.8, 1.6]
        baseline = [time * slowed for time, slowed in zip(around(2), load)]
        candidate = [time * slowed for time, slowed in zip(reversed(around(2)), load)]
        candidate[3] *= 5
        self.assertEqual(verdict(baseline, candidate), "inconclusive")

    def test_false_alarms_stay_within_the_level(self):
        rng = random.Random(0)
        alarms = sum(verdict(*([1 + rng.expovariate(2) for _ in range(10)] for _ in range(2)))
                     == "slower" for _ in range(1000))
        self.assertLess(alarms, 35)

    def test_a_change_within_the_margin_is_the_same(self):
        self.assertEqual(verdict(around(2), around(2.05)), "same")

    def test_three_repetitions_prove_nothing(self):
        self.assertEqual(verdict([1, 1.01, 1.02], [2, 2.01, 2.02]), "inconclusive")

    def test_runs_with_nothing_in_common_are_an_error(self):
        status, output = command((around(1), "ns"), ([], "ns"))
        self.assertEqual(status, 2)
        self.assertIn("no benchmark in common", output)


if __name__ == "__main__":
    unittest.main()
