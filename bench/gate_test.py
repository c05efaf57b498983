import os
import random
import shutil
import subprocess
import tempfile
import unittest
import xml.etree.ElementTree as xml
from pathlib import Path

import intervals
from gate import history, instructions, rounds, tables
from gate.__main__ import ROOT, STEP_IN_COUNTS, STEP_IN_TIMES, doubt_about
from process import Failed, Usage
from gate.outcome import Outcome, Status, to_junit, to_markdown


class Machine:
    """Its load comes and goes, every run has noise, and some runs are hit by a spike."""

    def __init__(self, seed):
        self.rng, self.load, self.order = random.Random(seed), 1, ""

    def runner(self, side, cpu_s=1, peak_bytes=100 << 20):
        def run(names):
            self.order += side
            if self.rng.random() < 0.1:
                self.load = self.rng.uniform(1, 1.6)
            return {name: Usage(cpu_s * self.load * self.noise(), peak_bytes) for name in names}
        return run

    def noise(self):
        return self.rng.lognormvariate(0, 0.04) * (2 if self.rng.random() < 0.03 else 1)

    def time(self, **head):
        return rounds.alternate(self.runner("a"), self.runner("b", **head), [["work"]], 1e9)[0]


class Rounds(unittest.TestCase):
    def test_equal_builds_pass_and_take_turns(self):
        machines = [Machine(seed) for seed in range(100)]
        self.assertEqual({machine.time().status() for machine in machines}, {Status.PASSED})
        self.assertEqual(machines[0].order[:8], "abbaabba")

    def test_a_slowdown_of_fifteen_percent_fails(self):
        found = [Machine(seed).time(cpu_s=1.15).status() for seed in range(50)]
        self.assertGreaterEqual(found.count(Status.FAILED), 49)

    def test_too_few_rounds_are_no_pass(self):
        timings = rounds.Timings("work", [Usage(1)] * 3, [Usage(1)] * 3)
        self.assertEqual(timings.status(), Status.UNDECIDED)

    def test_a_gross_slowdown_fails_in_the_few_rounds_that_it_leaves_time_for(self):
        timings = Machine(0).time(cpu_s=100)
        self.assertEqual((timings.status(), len(timings.head)), (Status.FAILED, 3))

    def test_a_workload_that_ran_out_of_time_passes_only_if_it_looks_no_slower(self):
        def doubt(*times):
            return doubt_about([rounds.Timings("same", [Usage(1)] * 9, [Usage(1)] * 9),
                                rounds.Timings("work", [Usage(1)] * len(times),
                                               [Usage(time) for time in times])])
        self.assertEqual(doubt(*[1.8] * 9), "work may be slower")
        self.assertEqual(doubt(1, 1), "work may be slower")
        self.assertEqual(doubt(*[0.8, 1, 1.25] * 3), "")
        self.assertTrue(to_markdown("a against b", [], decided=False).startswith("## UNDECIDED"))

    def test_memory_may_grow_by_a_tenth(self):
        self.assertEqual(Machine(0).time(peak_bytes=109 << 20).memory().status, Status.PASSED)
        self.assertEqual(Machine(0).time(peak_bytes=111 << 20).memory().status, Status.FAILED)


class Intervals(unittest.TestCase):
    def test_the_interval_uses_the_tabulated_critical_value(self):
        # For 10 pairs, W <= 8 is significant at 5%.
        ratios = [2 ** (1.3 ** i) for i in range(10)]
        means = sorted((a * b) ** 0.5 for i, a in enumerate(ratios) for b in ratios[i:])
        found = intervals.paired([1] * 10, ratios, 0.05)
        self.assertAlmostEqual(found.low, means[8])
        self.assertAlmostEqual(found.high, means[-9])
        self.assertEqual(intervals.paired([1] * 5, [2] * 5, 0.05).high, float("inf"))


class Instructions(unittest.TestCase):
    def status(self, ours, **others):
        found = instructions.compare({"gibbs/100": ours} if ours else {}, {
            who: {"gibbs/100": value} if value else {} for who, value in others.items()})
        return next(outcome.status for outcome in found if outcome.name == "gibbs/100")

    def test_steps_that_each_pass_add_up_against_the_baseline(self):
        self.assertEqual(self.status(1008, base=1000, baseline=1000), Status.PASSED)
        self.assertEqual(self.status(1016, base=1008, baseline=1000), Status.FAILED)

    def test_a_gain_since_the_baseline_hides_no_loss(self):
        self.assertEqual(self.status(515, base=500, baseline=1000), Status.FAILED)

    def test_a_workload_that_was_not_counted_is_no_pass(self):
        self.assertEqual(self.status(None, base=1000), Status.FAILED)
        self.assertEqual(self.status(1000, base=None, baseline=1000), Status.UNDECIDED)

    def bisect(self, values, pattern="*"):
        self.counted = set()

        def counts_of(commit):
            self.counted.add(commit)
            value = values[int(commit)]
            return {"steady": 7, "work": value} if value else {}
        return instructions.bisect([str(i) for i in range(len(values))], counts_of, pattern)

    def test_bisection_finds_any_commit_in_few_builds(self):
        for guilty in range(1, 33):
            self.assertIn(f"work first needs more instructions in {guilty}: 1.0300",
                          self.bisect([100] * guilty + [103] * (33 - guilty)))
            self.assertLessEqual(len(self.counted), 7)

    def test_bisection_names_the_commits_that_it_could_not_build(self):
        self.assertIn("in 2 or 3:", self.bisect([100, 100, None, 103, 103]))
        self.assertIn("in 4:", self.bisect([100, 100, None, 100, 103]))

    def test_bisection_blames_nothing_without_a_step(self):
        self.assertIn("No workload", self.bisect([100, 103], "steady"))
        self.assertRaisesRegex(Failed, "no workload", self.bisect, [100, 103], "absent")


class Reports(unittest.TestCase):
    OUTCOMES = [Outcome("time", "gibbs", Status.PASSED, "1.00 times"),
                Outcome("numbers", "quiet", Status.PASSED, ""),
                Outcome("numbers", "new", Status.UNDECIDED, "unguarded"),
                Outcome("numbers", "<b>", Status.FAILED, "a | [b](c) & \x01\nsecond line")]

    def test_junit_counts_and_keeps_text_as_text(self):
        suite = xml.fromstring(to_junit(self.OUTCOMES).encode())
        self.assertEqual([suite.get(key) for key in ("tests", "failures", "skipped")],
                         ["4", "1", "1"])
        self.assertEqual(suite[3].get("name"), "<b>")
        self.assertEqual(suite[3].findtext("failure"), "a | [b](c) &  \nsecond line")

    def test_the_summary_has_failures_first_and_no_markup_of_theirs(self):
        summary = to_markdown("a against b", self.OUTCOMES)
        self.assertTrue(summary.startswith("## FAILED"))
        self.assertIn("---|\n| FAIL | numbers | \\<b\\> | a \\| \\[b\\](c) \\&", summary)
        self.assertNotIn("quiet", summary)
        self.assertNotIn("second line", summary)

    def test_a_weak_or_unguarded_table_is_no_pass(self):
        for body, status in [("", Status.PASSED), ("<skipped/>", Status.UNDECIDED),
                             ("<system-out>unguarded: x</system-out>", Status.UNDECIDED),
                             ("<failure>x</failure>", Status.FAILED)]:
            case = xml.fromstring(f'<testcase name="t">{body}</testcase>')
            self.assertEqual(tables.outcome_of(case).status, status)


class Script(unittest.TestCase):
    @unittest.skipUnless((ROOT / ".git").exists() and shutil.which("git"), "no repository")
    def test_a_build_that_fails_is_no_regression_and_leaves_no_earlier_report(self):
        with tempfile.TemporaryDirectory() as name:
            folder = Path(name)
            (folder / "cmake").symlink_to(shutil.which("false"))
            (folder / "summary.md").write_text("## Passed")
            done = subprocess.run(
                [ROOT / "scripts/gate.sh", "HEAD", "--out", folder, "--history", folder / "h.csv"],
                env={**os.environ, "PATH": f"{folder}:{os.environ['PATH']}",
                     "BOLTZLAB_BUILD": str(folder / "build"), "BOLTZLAB_PACKAGES": "none"},
                capture_output=True, text=True)
            self.assertEqual(done.returncode, 2, done.stderr)
            self.assertFalse((folder / "summary.md").exists(), done.stderr)


class History(unittest.TestCase):
    def setUp(self):
        self.folder = Path(tempfile.mkdtemp())
        self.addCleanup(shutil.rmtree, self.folder)
        self.file = self.folder / "new" / "history.csv"

    def test_a_series_has_the_latest_values_of_one_setup_in_the_order_of_the_commits(self):
        for commit, setup, value in [("two", "gcc", 5), ("one", "gcc", 2), ("two", "gcc", 3),
                                     ("two", "clang", 9), ("elsewhere", "gcc", 4)]:
            history.append(self.file, commit, setup, {"fit": value})
        found = history.series(self.file, "gcc", ["zero", "one", "two"])
        self.assertEqual(list(found["fit"].items()), [("one", 2), ("two", 3)])

    def steps(self, values, *rule):
        return list(history.steps({"fit": dict(zip("abcdefghijkl", values))}, *rule))

    def test_each_step_in_the_counts_is_named(self):
        self.assertEqual(self.steps([1000, 1001, 1021, 1021, 900], *STEP_IN_COUNTS),
                         ["fit: +2.0% from b to c", "fit: -11.9% from d to e"])

    def test_a_step_in_the_times_must_last(self):
        self.assertEqual(self.steps([1, 1.02, 0.99, 1.5, 1, 1.01, 1.2, 1.22, 1.19], *STEP_IN_TIMES),
                         [])
        self.assertEqual(self.steps([1, 1.5, 1, 1.02, 0.99, 1.2, 1.22, 1.19], *STEP_IN_TIMES),
                         ["fit: +20.0% from e to f"])

    def test_another_file_is_refused(self):
        self.file.parent.mkdir()
        self.file.write_text("my,own\n1,2\n")
        self.assertRaisesRegex(Failed, "is not a history", history.read, self.file, "gcc")

    @unittest.skipUnless(shutil.which("gnuplot"), "gnuplot is not installed")
    def test_the_plot_takes_names_for_text(self):
        found = {"gibbs/100": {"12345678": 1, "a_<b>": 2}, "`echo x`": {"a_<b>": 1}}
        svg = history.to_svg(found, ["12345678", "a_<b>"], "time")
        texts = list(xml.fromstring(svg).itertext())
        for name in ("12345678", "gibbs/100", "a_<b>", "`echo x`"):
            self.assertIn(name, texts)


if __name__ == "__main__":
    unittest.main()
