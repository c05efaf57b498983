"""What reads a model, or repeats its fit."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from . import _native, _options
from ._calls import read_for, read_to_fit, run
from ._diagnostics import BoltzlabError, Diagnostic, warn
from ._fitted import Fitted
from ._machine import BoltzmannMachine
from ._options import Communities
from ._results import Figure, FilePath, Frame, frame_of


class _Pages:
    """An analysis's figures and texts. They are made when asked for, or to be pickled."""

    def __init__(self, analysis: _native.Analysis) -> None:
        self._analysis = analysis
        self._made: dict[str, str] = {}
        self.kinds = analysis.figures()

    def get(self, page: str) -> str:
        if page not in self._made:
            texts = {"report": self._analysis.report, "methods": self._analysis.methods}
            self._made[page] = texts[page]() if page in texts else self._analysis.figure(page)
        return self._made[page]

    def __getstate__(self) -> dict[str, Any]:
        made = {page: self.get(page) for page in (*self.kinds, "report", "methods")}
        return {"kinds": self.kinds, "_made": made}


@dataclass(frozen=True, eq=False, kw_only=True)
class _Analysis:
    diagnostics: tuple[Diagnostic, ...] = field(repr=False)
    _pages: _Pages = field(repr=False)

    def figure(self, kind: str | None = None) -> Figure:
        """A kind of the command's --figure; by default the first."""
        kinds = self._pages.kinds
        if kind is not None and kind not in kinds:
            raise BoltzlabError(f"kind must be one of {kinds}, not {kind!r}", "bad-option")
        return Figure(self._pages.get(kind or kinds[0]))

    def report(self, path: FilePath) -> None:
        """Writes one page of HTML about the result."""
        Path(path).write_text(self._pages.get("report"), encoding="utf-8")

    def methods(self) -> str:
        """How the result was found, in words for a paper, with references."""
        return self._pages.get("methods")


@dataclass(frozen=True, eq=False, kw_only=True)
class Comparison(_Analysis):
    """What `compare` finds: the `groups`, the `tests` of structure and of global strength, those
    of single `edges` and of `centrality`, and the `models` by their group's label, as text.
    """

    groups: Frame
    tests: Frame
    edges: Frame = field(repr=False)
    centrality: Frame = field(repr=False)
    models: dict[str, BoltzmannMachine] = field(repr=False)


@dataclass(frozen=True, eq=False, kw_only=True)
class Stability(_Analysis):
    """What `stability` finds: the `cs` coefficients, the correlations at all `levels` of dropped
    rows, and the `model` of all rows.
    """

    cs: Frame
    levels: Frame = field(repr=False)
    model: BoltzmannMachine = field(repr=False)


@dataclass(frozen=True, eq=False, kw_only=True)
class Description:
    """What `describe` finds: `information`, `row_sums` and `triplets`."""

    information: Frame
    row_sums: Frame = field(repr=False)
    triplets: Frame = field(repr=False)
    diagnostics: tuple[Diagnostic, ...] = field(repr=False)


def centrality(model: BoltzmannMachine, X: Any = None, *, communities: Communities = None,
               coded: bool = False) -> Frame:
    """Strength, expected influence, closeness and betweenness, with a row for each variable.

    `communities`, a dictionary by variable or a list with one for each, adds the bridge indices.
    `X` adds predictability.

    >>> model = BoltzmannMachine(select="full").fit([[0, 0], [0, 1], [1, 0], [1, 1], [1, 1]])
    >>> list(centrality(model)["variable"])
    ['V1', 'V2']
    """
    data = _read_if_given(model, X, coded)
    groups = _options.communities(communities, model.variables_)
    columns, diagnostics = model._query(model._fitted.model.centrality, groups, data)
    warn(diagnostics)
    return frame_of(columns)


def describe(model: BoltzmannMachine, X: Any = None, *, coded: bool = False) -> Description:
    """The model's entropy and multi-information, and its row sums and triplets against `X`."""
    data = _read_if_given(model, X, coded)
    analysis = model._query(_native.Analysis.describe, model._fitted.model, data)
    warn(analysis.diagnostics())
    return Description(diagnostics=tuple(analysis.diagnostics()),
                       **_tables(analysis, "information", "row_sums", "triplets"))


def stability(X: Any, *, subsamples: int | None = None, communities: Communities = None,
              sample_weight: Any = None, cluster: Any = None, **params: Any) -> Stability:
    """How well the centralities survive dropping rows, over so many `subsamples`.

    `params` are those of `BoltzmannMachine`, and `sample_weight` and `cluster` those of its `fit`.
    """
    analysis, models, shared = _analyse(_native.Analysis.stability, X, params, communities,
                                        sample_weight, {"cluster": cluster}, subsamples=subsamples)
    return Stability(model=models[0], **_tables(analysis, "cs", "levels"), **shared)


def compare(X: Any, by: Any, *, paired: Any = None, permutations: int | None = None,
            null: str | None = None, communities: Communities = None, sample_weight: Any = None,
            cluster: Any = None, **params: Any) -> Comparison:
    """Whether groups of rows have different networks, by so many `permutations` of their labels.

    `by` names the column with each row's group, or is a list of those. `paired` is the same for
    the person or thing that each group has a row of. `null` is what the groups share if they do not
    differ: their "weights" (the default), or with "groups" their biases too. The other arguments
    are as for `stability`.

    >>> rows = [[0, 0], [1, 1]] * 45 + [[0, 1], [1, 0]] * 50 + [[0, 0], [1, 1]] * 5
    >>> result = compare(rows, ["alike"] * 100 + ["opposed"] * 100, permutations=99)
    >>> float(result.tests["p_value"][0])
    0.01
    """
    if by is None:
        raise BoltzlabError("by must name a column, or have a group for each row", "bad-option")
    labels = {"by": by, "paired": paired, "cluster": cluster}
    analysis, models, shared = _analyse(_native.Analysis.compare, X, params, communities,
                                        sample_weight, labels, permutations=permutations, null=null)
    tables = _tables(analysis, "groups", "tests", "edges", "centrality")
    return Comparison(models=dict(zip(tables["groups"]["group"], models)), **tables, **shared)


def _read_if_given(model: BoltzmannMachine, X: Any, coded: bool) -> _native.Data | None:
    if not isinstance(model, BoltzmannMachine):
        raise TypeError(f"model must be a BoltzmannMachine, not a {type(model).__name__}")
    return None if X is None else read_for(model._fitted, vars(model), X, coded)[1]


def _tables(analysis: _native.Analysis, *names: str) -> dict[str, Frame]:
    return {name: frame_of(analysis.table(name)[0]) for name in names}


def _analyse(function: Any, X: Any, params: dict[str, Any], communities: Communities,
             sample_weight: Any, labels: dict[str, Any], **options: int | str | None
             ) -> tuple[_native.Analysis, list[BoltzmannMachine], dict[str, Any]]:
    """The analysis, its models, and the fields of _Analysis."""
    complete = vars(BoltzmannMachine(**params))
    if complete["bootstrap"]:
        raise BoltzlabError("bootstrap applies only to BoltzmannMachine.fit", "bad-option")
    table, data, how = read_to_fit(complete, X, sample_weight, **labels)
    warn(data.diagnostics())
    analysis = run(complete | options, function, data, **how,
                   communities=_options.communities(communities, data.variables()))
    found = [one for one in analysis.diagnostics() if one not in data.diagnostics()]
    warn(found)
    models = [BoltzmannMachine(**params)._keep(
        Fitted(model, table.names, table.keys, how["seed"], tuple(model.diagnostics())))
        for model in analysis.models()]
    return analysis, models, {"diagnostics": (*data.diagnostics(), *found),
                              "_pages": _Pages(analysis)}
