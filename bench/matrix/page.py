"""The results, as one page of HTML that needs no other file, and as Markdown."""

import math
from collections.abc import Sequence
from html import escape

import markdown
import plot
from matrix.gaps import worst_first
from matrix.runs import BASELINE, INTERFACES, NOT_OFFERED, Run
from process import CHECK_FAILED, STOPPED

Table = list[list[str]]  # The header comes first.
HEAD = """<!DOCTYPE html><html lang="en"><meta charset="utf-8"><title>boltzlab's matrix</title>
<style>body{font:15px sans-serif;margin:2em}table{border-collapse:collapse}svg{max-width:100%}
td,th{border-bottom:1px solid #ccc;padding:.25em .7em;text-align:left}</style>
<h1>boltzlab's matrix</h1>"""
CURVE_AXES = ("set logscale x; set xlabel 'CPU seconds of the whole job'; "
              "set ylabel 'Log-likelihood of a test row, in nats'")
REMARKS = {STOPPED: "stopped, so these are lower bounds", CHECK_FAILED: "failed its check"}


def named(run: Run) -> list[str]:
    case = run.case
    return [case.job.name, case.size, f"{case.missing:.0%}", str(run.threads), run.who]


def tables(runs: Sequence[Run]) -> dict[str, Table]:
    gaps = worst_first(runs)
    worst = {run.case.job.name: factor for factor, _, run in reversed(gaps)}
    cpu = {tuple(named(run)): run.usage.cpu_s for run in runs}

    def row(run: Run) -> list[str]:
        name, usage = named(run), run.usage
        if run.failure or usage.status == NOT_OFFERED:
            lacking = "has no such call" if run.who in INTERFACES else "not installed"
            return [*name, *[""] * 6, run.failure or lacking]
        small = cpu.get((name[0], "small", *name[2:])) if run.case.size == "large" else 0
        program = cpu.get((*name[:-1], "program"))
        return [*name, *(markdown.number(value) if value else "" for value in (
            usage.cpu_s, usage.wall_s, usage.peak_bytes / 2**20, program and usage.cpu_s / program,
            small and usage.cpu_s / small)), f"{run.quality:.3f}" if run.quality else "",
            REMARKS.get(usage.status, "")]

    keys = ["Job", "Size", "Missing", "Threads", "Through"]
    return {
        "Gaps, worst first": [["Gap", *keys, "Reason"], *(
            [f"{factor:.2f} x" if math.isfinite(factor) else "fails", *named(run), reason]
            for factor, reason, run in gaps)],
        "Every run": [[*keys, "CPU s", "Wall s", "Peak MiB", "CPU over the program's",
                       "CPU over the small size's", "Test log-likelihood", "Remark"],
                      *map(row, sorted(runs, key=lambda run: -worst.get(run.case.job.name, 0)))]}


def curves(runs: Sequence[Run]) -> dict[str, str]:
    plots: dict[str, dict[str, list[tuple[float, float]]]] = {}
    for run in runs:
        job = run.case.job
        # Only cases with the same rows belong on one plot.
        same_rows = "{n}" not in job.table or run.case.size in ("quick", "large")
        if run.quality is not None and same_rows and not run.case.missing:
            name = job.name + {"program": "", BASELINE: ", baseline"}.get(run.who, f", {run.who}")
            title = job.curve + ", at the quick size" * (run.case.size == "quick")
            points = plots.setdefault(title, {}).setdefault(name, [])
            points.append((max(run.usage.cpu_s, 1e-3), run.quality))
    return {title: plot.lines(series, CURVE_AXES) for title, series in plots.items()}


def to_markdown(about: str, runs: Sequence[Run]) -> str:
    return about + "\n" + "".join(f"\n## {title}\n\n{markdown.table(rows[0], rows[1:])}"
                                  for title, rows in tables(runs).items())


def to_html(about: str, runs: Sequence[Run]) -> str:
    def line(cells: Sequence[str], tag: str = "td") -> str:
        return "<tr>" + "".join(f"<{tag}>{escape(cell)}</{tag}>" for cell in cells) + "</tr>\n"

    jobs = {run.case.job.name: run.case.job for run in runs}.values()
    legend = [["Job", "Command", "Table", "n at the large size"],
              *([job.name, job.run, job.table, str(job.n or "")] for job in jobs)]
    gaps, *rest = (f"<h2>{title}</h2><table>{line(rows[0], 'th')}{''.join(map(line, rows[1:]))}"
                   "</table>" for title, rows in (tables(runs) | {"The jobs": legend}).items())
    plots = [f"<h2>Quality against time: {escape(title)}</h2>{svg}"
             for title, svg in curves(runs).items()]
    return "\n".join([HEAD, f"<p>{escape(about)}</p>", gaps, *plots, *rest])
