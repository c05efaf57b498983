"""The examples of the manual and of the docstrings."""

import doctest
import inspect
import re
from pathlib import Path

import pytest

import boltzlab

DOCS = Path(__file__).parents[3] / "docs"
MANUAL = (DOCS / "python.md").read_text()


@pytest.mark.parametrize("page", ["python.md", "ising.md"])
def test_the_manuals_examples_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    examples = re.findall(r"```python\n(.*?)```", (DOCS / page).read_text(), re.DOTALL)
    assert examples
    exec("\n".join(examples), {})


def test_the_manual_names_every_parameter():
    for name in inspect.signature(boltzlab.BoltzmannMachine).parameters:
        assert f"`{name}`" in MANUAL and name in boltzlab.BoltzmannMachine.__doc__


def test_the_docstrings_examples_hold():
    public = {name: getattr(boltzlab, name) for name in boltzlab.__all__}
    runner = doctest.DocTestRunner()
    for name, thing in [*public.items(), ("boltzlab", boltzlab)]:
        runner.run(doctest.DocTestParser().get_doctest(thing.__doc__, public, name, None, 0))
    assert runner.tries > 10 and runner.failures == 0
