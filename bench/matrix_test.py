import argparse
import math
import os
import re
import shutil
import subprocess
import tempfile
import unittest
from dataclasses import replace
from pathlib import Path

from matrix import page
from matrix.gaps import worst_first
from matrix.jobs import JOBS, SETUPS, Case, Job, cases
from matrix.runs import NOT_OFFERED, SYSTEM_PYTHON, Run, Runner, call_arguments
from process import STOPPED, Failed, Usage, measure

JOB = Job("job", "fit data.csv --epochs {n}", "factors 99 9", n=1000, missing=[0, 0.1],
          missing_cost=2, peers=["peer"], lead=4, curve="<plot>")
PROGRAM = os.environ.get("BOLTZLAB_PROGRAM", "")


def run(cpu_s, who="program", size="large", missing=0, threads=1, quality=None, **usage):
    usage = {"peak_bytes": 50 << 20, "wall_s": cpu_s} | usage
    return Run(Case(JOB, size, missing), who, threads, Usage(cpu_s, **usage), quality=quality)


def reasons(*runs):
    return [reason for _, reason, _ in worst_first(runs)]


class Jobs(unittest.TestCase):
    def test_the_small_size_is_a_tenth_and_a_curve_has_more_points(self):
        found = cases(JOB, ["small", "large"])
        self.assertEqual([(case.words("{n}")[0], case.missing) for case in found],
                         [("33", 0), ("100", 0), ("100", 0.1), ("333", 0), ("1000", 0),
                          ("1000", 0.1)])

    def test_n_is_used_where_it_is_given(self):
        for job in JOBS:
            self.assertEqual("{n}" in job.run + job.table, job.n > 0, job.name)
            self.assertIn(job.setup, ["", *SETUPS], job.name)

    def test_no_job_downloads(self):
        for line in [*(job.run for job in JOBS), *SETUPS.values()]:
            self.assertEqual(line.split()[0] in ("reproduce", "profile"), "--offline" in line, line)

    def test_the_other_interfaces_get_the_options_of_the_work(self):
        words = "fit data.csv -o fitted.json --tune --json --select l1-ebic --layers 4,2".split()
        self.assertEqual(call_arguments(words), ["fit", "", "data.csv", "tune", "true",
                                                 "select", "l1-ebic", "layers", "4,2"])


class Gaps(unittest.TestCase):
    def test_runs_that_meet_every_goal_have_none(self):
        self.assertEqual(reasons(run(10), run(1, size="small"), run(19, missing=0.1),
                                 run(40, "peer"), run(10, "baseline"), run(10.5, "r"),
                                 run(11, threads=2, wall_s=5.5),
                                 run(99, "python", status=NOT_OFFERED)), [])

    def test_each_kind_is_found_and_the_worst_comes_first(self):
        found = reasons(run(10), run(0.5, size="small"), run(60, missing=0.1), run(10, "peer"),
                        run(2, "baseline"), run(60, "r"), run(10, threads=2))
        self.assertEqual([reason.partition(",")[0] for reason in found], [
            "6 x the CPU time of the program", "5 x the CPU time of baseline",
            "1 x the CPU time of peer", "6 x the CPU time of the complete table",
            "20 x the CPU time of a tenth of the size", "only 1.00 x as fast as on one thread"])

    def test_memory_may_not_grow_faster_than_the_work(self):
        self.assertEqual(reasons(run(10, peak_bytes=1000 << 20), run(1, size="small")),
                         ["20 x the memory of a tenth of the size"])

    def test_a_run_that_did_not_finish_comes_before_all(self):
        for bad in (run(5, "r", status=STOPPED), replace(run(0, "peer"), failure="they differ")):
            gaps = worst_first([run(100), run(1, "baseline"), bad])
            self.assertEqual((gaps[0][0], gaps[0][2]), (math.inf, bad))

    def test_milliseconds_make_no_gap(self):
        self.assertEqual(reasons(run(0.002), run(0.01, "r")), [])


class Page(unittest.TestCase):
    @unittest.skipUnless(shutil.which("gnuplot"), "gnuplot is not installed")
    def test_it_has_the_curves_needs_no_other_file_and_keeps_text_as_text(self):
        html = page.to_html("<about>", [run(1, quality=-9), run(3, "peer", quality=-8),
                                        replace(run(0, "r"), failure="<script>")])
        self.assertIn(">job, peer<", html)
        self.assertNotRegex(html, r"<(about|plot|script)>|src=|href=.[^#]")
        self.assertLess(html.index("Gaps, worst first"), html.index("<svg"))


class Measure(unittest.TestCase):
    def test_a_run_is_stopped_at_its_limit(self):
        self.assertEqual(measure(["sleep", "60"], limit_s=0.05).status, STOPPED)

    def test_a_run_that_is_killed_before_its_limit_has_failed(self):
        self.assertRaises(Failed, measure, ["sh", "-c", "kill -9 $$"])


@unittest.skipUnless(PROGRAM, "BOLTZLAB_PROGRAM names the program")
class Program(unittest.TestCase):
    def help(self, *command):
        return subprocess.run([PROGRAM, *command, "--help"], check=True, capture_output=True,
                              text=True).stdout

    def test_every_command_has_a_job(self):
        commands = re.findall(r"^  (\w+)  ", self.help().partition("Subcommands:")[2], re.M)
        self.assertEqual(set(commands), {job.run.split()[0] for job in JOBS},
                         "bench/matrix/jobs.toml needs a row for each command")

    def test_every_flag_of_a_job_exists(self):
        for line in {*(job.run for job in JOBS), *SETUPS.values()}:
            known = self.help(line.split()[0])
            for flag in re.findall(r" (--?[a-z][-\w]*)", line):
                self.assertRegex(known, rf"[ ,]{flag}\b", line)

    def test_a_job_runs_on_inputs_that_follow_the_seed(self):
        if subprocess.run([SYSTEM_PYTHON, "-c", "import pandas"], capture_output=True).returncode:
            self.skipTest("the system's Python has no pandas")
        job = next(job for job in JOBS if job.name == "impute")
        tables = []
        for seed in (1, 2):
            flags = argparse.Namespace(
                build=Path(PROGRAM).parent, seed=seed, sizes=["quick"], interfaces=["c++"],
                limit=600, threads=[1], baseline=PROGRAM, python=[])
            with tempfile.TemporaryDirectory() as scratch:
                runner = Runner(flags, Path(scratch))
                runs = list(runner.runs(Case(job, "quick", 0.25)))
                tables.append((runner.folder / "data.csv").read_text())
            self.assertEqual([(one.who, one.failure, one.usage.status) for one in runs],
                             [(who, "", 0) for who in ("baseline", "program", "c++")])
            self.assertAlmostEqual(tables[-1].count("NA") / (300 * 12), 0.25, delta=0.04)
        self.assertNotEqual(*tables)


if __name__ == "__main__":
    unittest.main()
