"""What reads a model, or repeats its fit."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from . import _arguments
from ._arguments import Communities
from ._diagnostics import Diagnostic
from ._library import DECLARED, Answer, Options, call
from ._machine import BoltzmannMachine
from ._parameters import DEFAULTS
from ._reading import run_fit
from ._results import Figure, FilePath, Frame, figure_kind, frame_of


class _Pages:
    """An analysis's figures and texts. They are made when asked for, or to be pickled."""

    def __init__(self, handle: object, kinds: list[str],
                 texts: tuple[str, ...] = ("report", "methods")) -> None:
        self._handle = handle
        self._texts = texts
        self._made: dict[str, str] = {}
        self.kinds = kinds

    def get(self, page: str) -> str:
        if page not in self._made:
            self._made[page] = call("draw", {"parts": [page]}, pages=self._handle)["texts"][0]
        return self._made[page]

    def __getstate__(self) -> dict[str, Any]:
        texts = vars(self).get("_texts", self._made)  # One from a pickle has made them all.
        made = {page: self.get(page) for page in (*self.kinds, *texts)}
        return {"kinds": self.kinds, "_made": made}


@dataclass(frozen=True, eq=False, kw_only=True)
class _Analysis:
    diagnostics: tuple[Diagnostic, ...] = field(repr=False)
    _pages: _Pages = field(repr=False)

    def figure(self, kind: str | None = None) -> Figure:
        """A kind of the command's --figure; by default the first."""
        return Figure(self._pages.get(figure_kind(kind, self._pages.kinds)))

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
    """What `describe` finds. `information` has the entropies and ln Z, and `means` each variable's
    chance of being 1.
    """

    information: Frame
    temperatures: Frame = None
    means: Frame = field(repr=False, default=None)
    correlations: Frame = field(repr=False, default=None)
    row_sums: Frame = field(repr=False)
    triplets: Frame = field(repr=False)
    diagnostics: tuple[Diagnostic, ...] = field(repr=False)
    _pages: _Pages = field(repr=False)

    @property
    def log_z(self) -> float:
        """With the constant of the model's source. Its error is in `information`."""
        return float(dict(zip(self.information["figure"], self.information["value"]))["log_z"])

    def figure(self, kind: str | None = None) -> Figure:
        """Draws the "summary", which is of the temperatures if any; "row-sums"; or "weights"."""
        return Figure(self._pages.get(figure_kind(kind, self._pages.kinds)))


@dataclass(frozen=True, eq=False, kw_only=True)
class Minima:
    """What `minimize` finds: the lowest `energy`, its `state`, and whether that is `exact`.

    `states` are the lowest ones, or the local minima that the rows of X descend to. `table` has
    the energy of each, and the share of the rows in its basin.
    """

    energy: float
    state: Any
    exact: bool
    states: Any = field(repr=False)
    table: Frame = field(repr=False)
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
    return frame_of(_of_model("centrality", model, X, {"coded": coded}, communities)["centrality"])


def describe(model: BoltzmannMachine, X: Any = None, *, coded: bool = False,
             **options: Any) -> Description:
    """The model's ln Z, moments and entropy, and its row sums and triplets against `X`.

    `temperature`, a list, adds the energy, heat capacity and entropy at each.
    """
    answer = _of_model("describe", model, X, options | {"coded": coded})
    return Description(diagnostics=answer["diagnostics"],
                       _pages=_Pages(answer["pages"], DECLARED["describe"]["figures"], ()),
                       **_tables(answer, "information", "row_sums", "triplets", "means",
                                 "correlations", "temperatures"))


def minimize(model: BoltzmannMachine, X: Any = None, *, n: int | None = None, labels: bool = True,
             coded: bool = False, **options: Any) -> Minima:
    """The `n` lowest states, or the local minima of the rows of `X`. `labels` is as for `sample`.

    >>> found = minimize(BoltzmannMachine.from_qubo([[1, -3], [0, 1]]))
    >>> found.energy, found.state.tolist(), found.exact
    (-1.0, [1, 1], True)
    """
    answer = _of_model("minimize", model, X, options | {"n": n, "labels": labels, "coded": coded})
    state = model._rows(answer["state"], labels)
    return Minima(energy=answer["energy"], state=getattr(state, "iloc", state)[0],
                  exact=answer["exact"], states=model._rows(answer["bits"], labels),
                  table=frame_of(answer["states" if X is None else "minima"]),
                  diagnostics=answer["diagnostics"])


def stability(X: Any, *, subsamples: int | None = None, communities: Communities = None,
              sample_weight: Any = None, cluster: Any = None, **params: Any) -> Stability:
    """How well the centralities survive dropping rows, over so many `subsamples`.

    `params` are those of `BoltzmannMachine`, and `sample_weight` and `cluster` those of its `fit`.
    """
    answer, models, shared = _analyse("stability", X, params | {"subsamples": subsamples},
                                      communities, cluster=cluster, sample_weight=sample_weight)
    return Stability(model=models[0], **_tables(answer, "cs", "levels"), **shared)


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
    answer, models, shared = _analyse(
        "compare", X, params | {"permutations": permutations, "null": null}, communities, by=by,
        paired=paired, cluster=cluster, sample_weight=sample_weight)
    tables = _tables(answer, "groups", "tests", "edges", "centrality")
    return Comparison(models=dict(zip(tables["groups"]["group"], models)), **tables, **shared)


def _of_model(operation: str, model: BoltzmannMachine, X: Any, options: Options,
              communities: Communities = None) -> Answer:
    if not isinstance(model, BoltzmannMachine):
        raise TypeError(f"model must be a BoltzmannMachine, not a {type(model).__name__}")
    groups = _arguments.communities(communities, model.variables_)
    if X is None:
        return model._query(operation, options, communities=groups)
    return model._about(operation, X, options, groups)[1]


def _tables(answer: Answer, *names: str) -> dict[str, Frame]:
    return {name: frame_of(answer[name]) for name in names}


def _analyse(operation: str, X: Any, params: Options, communities: Communities,
             **roles: Any) -> tuple[Answer, list[BoltzmannMachine], dict[str, Any]]:
    """The answer, its models, and the fields of _Analysis."""
    own = DECLARED[operation]["options"].keys() - DEFAULTS.keys() - {"seed", "threads"}
    options = {name: params.pop(name) for name in own & params.keys()}
    answer, models = run_fit(operation, vars(BoltzmannMachine(**params)), X, options, communities,
                             **roles)
    pages = _Pages(answer["pages"], DECLARED[operation]["figures"])
    return (answer, [BoltzmannMachine(**params)._keep(model) for model in models],
            {"diagnostics": answer["diagnostics"], "_pages": pages})
