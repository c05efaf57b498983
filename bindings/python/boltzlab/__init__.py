"""Boltzmann machines and Ising networks for binary data.

>>> import boltzlab
>>> rows = [[0, 0, 1], [1, 1, 0], [1, 1, 1], [0, 0, 0], [0, 1, None]] * 40
>>> model = boltzlab.BoltzmannMachine().fit(rows)
>>> model.weights_.shape
(3, 3)
"""

from . import _native
from ._analysis import (Comparison, Description, Minima, Stability, centrality, compare, describe,
                        minimize, stability)
from ._diagnostics import BoltzlabError, BoltzlabWarning, Diagnostic
from ._machine import BoltzmannMachine, load
from ._results import Figure

__version__ = _native.version
__all__ = [
    "BoltzlabError",
    "BoltzlabWarning",
    "BoltzmannMachine",
    "Comparison",
    "Description",
    "Diagnostic",
    "Figure",
    "Minima",
    "Stability",
    "centrality",
    "compare",
    "describe",
    "load",
    "minimize",
    "stability",
]

# Pickles and tracebacks then hold the public names, which stay when a file is moved.
for _class in (BoltzlabError, BoltzlabWarning, BoltzmannMachine, Comparison, Description,
               Diagnostic, Figure, Minima, Stability):
    _class.__module__ = __name__
