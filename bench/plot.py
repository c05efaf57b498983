"""Lines with points, as SVG from gnuplot."""

import re
import subprocess
import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path

from process import Failed, last_line

# All names are in the data file, where gnuplot takes none of them for a command.
SCRIPT = """
set terminal svg size 1000,500 noenhanced font 'sans,12' background 'white'
set datafile separator tab
set key outside right top reverse Left
set offsets graph 0.03, graph 0.03, graph 0.05, graph 0.05
set grid ytics
{setup}
plot for [i=0:{last}] 'points' index i using 1:2{tics} with linespoints title columnheader(1)
"""


def lines(series: Mapping[str, Sequence[Sequence[float | str]]], setup: str) -> str:
    """A point is x and y, and perhaps a label for its x. `setup` holds gnuplot's commands."""
    blocks = ["".join("\t".join(re.sub(r'[\s"#\\]', " ", str(cell)) for cell in row) + "\n"
                      for row in [[name], *points]) for name, points in series.items()]
    labelled = any(len(point) > 2 for points in series.values() for point in points)
    script = SCRIPT.format(setup=setup, last=len(series) - 1, tics=":xtic(3)" * labelled)
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "points").write_text("\n\n".join(blocks))
        done = subprocess.run(["gnuplot"], input=script, cwd=folder, capture_output=True, text=True)
    if done.returncode != 0:
        raise Failed("gnuplot: " + last_line(done.stderr, done.returncode))
    return done.stdout[done.stdout.index("<svg"):]
