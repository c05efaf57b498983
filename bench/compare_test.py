import contextlib
import io
import itertools
import json
import random
import tempfile
import unittest
from pathlib import Path

import compare
import intervals

JITTER = [1.004, 0.991, 1.012, 0.998, 1.001, 0.987, 1.009, 0.995, 1.016, 1.0]


def around(time):
    return [time * factor for factor in JITTER]


def verdict(baseline, candidate):
    return compare.verdict(intervals.unpaired(baseline, candidate, compare.ALPHA))


def command(baseline, candidate, others=((), ()), flags=()):
    """Compares two files, each given as (times, unit) and with other benchmarks that are steady.

    Returns the status and the output.
    """
    with tempfile.TemporaryDirectory() as folder:
        paths = [Path(folder, "old.json"), Path(folder, "new.json")]
        for path, (times, unit), names in zip(paths, (baseline, candidate), others):
            entries = [{"name": "gibbs", "run_type": "iteration", "cpu_time": time,
                        "time_unit": unit} for time in times]
            entries += [{"name": name, "cpu_time": time, "time_unit": "ns"}
                        for name in names for time in around(1)[:5]]
            entries.append({"name": "gibbs_mean", "run_type": "aggregate"})
            path.write_text(json.dumps({"benchmarks": entries}))
        output = io.StringIO()
        with contextlib.redirect_stdout(output), contextlib.redirect_stderr(output):
            try:
                return compare.main([*map(str, paths), *flags]), output.getvalue()
            except SystemExit as stop:
                return stop.code, output.getvalue()


class RankTest(unittest.TestCase):
    def test_counts_match_enumeration(self):
        expected = [0] * (4 * 6 + 1)
        for ranks in itertools.combinations(range(10), 4):
            expected[sum(ranks) - 6] += 1
        self.assertEqual(intervals.rank_sum_counts(4, 6), expected)
        self.assertEqual(intervals.rank_sum_counts(6, 4), expected)

    def test_interval_uses_the_tabulated_critical_value(self):
        # For two samples of 10, U <= 23 is significant at 5%.
        baseline, candidate = range(11, 21), range(101, 131, 3)
        ratios = sorted(b / a for a in baseline for b in candidate)
        found = intervals.unpaired(baseline, candidate, 0.05)
        self.assertEqual((found.low, found.high), (ratios[23], ratios[-24]))

    def test_paired_interval_uses_the_tabulated_critical_value(self):
        # For 10 pairs, W <= 8 is significant at 5%.
        ratios = [2 ** (1.3 ** i) for i in range(10)]
        means = sorted((a * b) ** 0.5 for i, a in enumerate(ratios) for b in ratios[i:])
        found = intervals.paired([1] * 10, ratios, 0.05)
        self.assertAlmostEqual(found.low, means[8])
        self.assertAlmostEqual(found.high, means[-9])
        self.assertFalse(intervals.paired([1] * 5, [2] * 5, 0.05).bounded)

    def test_student_matches_the_tables(self):
        self.assertAlmostEqual(intervals.student_critical(0.05, 1), 4.303, 3)
        self.assertAlmostEqual(intervals.student_critical(0.001, 4), 5.041, 3)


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

    def test_five_repetitions_of_many_benchmarks_show_a_tenfold_slowdown(self):
        names = [f"steady/{i}" for i in range(100)]
        status, output = command((around(1)[:5], "ns"), (around(10)[:5], "ns"), (names, names))
        self.assertEqual(status, 1)
        self.assertEqual(output.count("slower"), 1)

    def test_a_benchmark_that_the_candidate_lacks_fails_and_a_new_one_is_named(self):
        same = (around(1), "ns")
        status, output = command(same, same, (["gone"], []))
        self.assertEqual(status, 1)
        self.assertIn("| gone |  |  | missing |", output)
        status, output = command(same, same, ([], ["added"]))
        self.assertEqual(status, 0)
        self.assertIn("| added |  |  | new |", output)

    def test_a_filter_chooses_among_the_benchmarks_of_files_too(self):
        for pattern, expected in [("gib+s", 1), ("steady", 0), ("-gibbs", 0), ("(", 2)]:
            status, _ = command((around(1), "ns"), (around(10), "ns"), (["steady"], ["steady"]),
                                [f"--filter={pattern}"])
            self.assertEqual(status, expected, pattern)

    def test_one_repetition_could_show_nothing_and_does_not_pass(self):
        status, output = command(([1], "ns"), ([10], "ns"))
        self.assertEqual(status, 2)
        self.assertIn("Too few repetitions", output)

    def test_runs_with_nothing_in_common_are_an_error(self):
        status, output = command((around(1), "ns"), ([], "ns"))
        self.assertEqual(status, 2)
        self.assertIn("no benchmark in common", output)


if __name__ == "__main__":
    unittest.main()
