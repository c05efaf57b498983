"""The steps that every call of the library shares: watching it, and reading its table."""

from collections.abc import Callable
from typing import Any, TypeVar

from . import _native, _options
from ._columns import Table, table_of
from ._diagnostics import BoltzlabError, warn
from ._fitted import Fitted
from ._options import Options
from ._progress import Progress

_Result = TypeVar("_Result")


def run(params: Options, function: Callable[..., _Result], *arguments: Any,
        **options: Any) -> _Result:
    """Calls a function of _native, under an estimator's parameters and further options."""
    verbose = None if params["verbose"] is None else bool(params["verbose"])
    with Progress(verbose) as progress:
        control = {"threads": _options.threads(params["n_jobs"]), "progress": progress}
        return function(*arguments, _options.plain(params) | options | control)


def read_to_fit(params: Options, X: Any, sample_weight: Any,
                **labels: Any) -> tuple[Table, _native.Data, Options]:
    """X without the columns that were added to it, its bits, and the options of their fit."""
    table = table_of(X, _options.cuts(params))
    names = table.names
    options = (_options.chosen(params, names) | _options.missing_cells(params, names)
               | _options.coding(params, names))
    if table.names_its_rows() and not (options["columns"] or options["drop"]):
        raise BoltzlabError("the rows of X have the names of its columns, so it is an adjacency "
                            "matrix, and no table of observations; use graph to fit its edges to "
                            "such a table", "adjacency-matrix")
    options |= {name: table.include(name, one) for name, one in labels.items() if one is not None}
    if sample_weight is not None:
        options["weights"] = table.include("sample_weight", sample_weight)
        name, cells = table.columns[-1]
        if name == options["weights"] and cells.labels is None and not cells.values.any():
            raise BoltzlabError("sample_weight is zero in every row")  # As scikit-learn has it.
    if table.keys is None and not options["columns"]:
        # Without names, a column that was set aside would shift the others unseen.
        options["columns"] = [f"1-{len(names)}"]
    data = run(params, _native.Data.read, table.columns, table.rows, None, **options)
    del table.columns[len(names):]
    how = _options.graph(params["graph"], names) | {"seed": _options.seed(params["random_state"])}
    return table, data, how


def read_for(fitted: Fitted, params: Options, X: Any, coded: object, sample_weight: Any = None,
             cluster: Any = None, **options: Any) -> tuple[Table, _native.Data]:
    """With the model's variables and codings."""
    cuts = {threshold for _, _, threshold in fitted.codings if threshold is not None}
    table = table_of(X, [*cuts, *_options.cuts(params)])
    table.forget_order()
    width = len(table.columns)
    if table.keys is None or (table.keys == list(range(width)) and "0" not in fitted.names):
        if width not in (len(fitted.names), len(fitted.variables)):
            raise BoltzlabError(f"X has {width} features, but BoltzmannMachine is expecting "
                                f"{len(fitted.variables)} features as input")
        table.rename(fitted.variables if width == len(fitted.variables) else fitted.names)
    options |= _options.missing_cells(params, fitted.names)
    options["coded"] = _options.switch("coded", coded)
    if cluster is not None:
        options["cluster"] = table.include("cluster", cluster)
    if sample_weight is not None:
        options["weights"] = table.include("sample_weight", sample_weight)
    # A query answers for every row, and a kind of weights is of no use without any.
    params = params | {"missing": None} | ({} if "weights" in options else {"weight_kind": None})
    data = run(params, _native.Data.read, table.columns, table.rows, fitted.model, **options)
    # The parameters were given for the fit, and need not match any cell of these rows.
    warn(one for one in data.diagnostics() if one.code != "unused-option")
    return table, data


def read_like(table: Table, data: _native.Data, params: Options, X: Any,
              sample_weight: Any) -> _native.Data:
    """With the variables and codings of `data`, which a model without edges carries."""
    plain = run({"verbose": False, "n_jobs": params["n_jobs"]}, _native.Model.fit, data,
                select="none")
    column = sample_weight if isinstance(sample_weight, (str, int)) else None
    return read_for(Fitted(plain, table.names, table.keys, 0, ()), params, X, False, column)[1]
