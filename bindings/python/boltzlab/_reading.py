"""A table with the options by which the library is to read it: for a fit, or for a model."""

from collections.abc import Callable, Hashable, Sequence
from typing import Any

from . import _arguments, _native
from ._columns import Table, table_of
from ._diagnostics import BoltzlabError, Diagnostic
from ._fitted import Fitted
from ._library import DECLARED, Answer, Options, call
from ._parameters import options_for, seed_of

# A model has settled these, and a query answers for every row.
_ONLY_FOR_FITS = ("columns", "drop", "threshold", "one", "zero", "missing")


def _reading(operation: str, params: Options, table: Table, names: Sequence[str],
             roles: Options) -> Options:
    """Each of the `roles`, such as sample_weight, names a column or is added as one."""
    options = options_for(params, DECLARED[operation]["reading"])
    for name in options.keys() & {"columns", "drop"}:
        options[name] = _arguments.columns(name, options[name], names)
    for name in options.keys() & {"threshold", "one", "zero", "na"}:
        options[name] = _arguments.by_column(name, options[name], names)
    for role, values in roles.items():
        if values is not None:
            options["weights" if role == "sample_weight" else role] = table.include(role, values)
    return options | {"whole_weights_count": True}  # As in scikit-learn.


def _like(X: Any, cuts: Sequence[float], names: list[str], variables: list[str]) -> Table:
    """Columns without names are those of a fit: all of its `names`, or its `variables`."""
    table = table_of(X, cuts)
    width = len(table.columns)
    keys: list[Hashable] = list(range(width))
    if table.keys is None or (table.keys == keys and "0" not in names):
        if width not in (len(names), len(variables)):
            raise BoltzlabError(f"X has {width} features, but BoltzmannMachine is expecting "
                                f"{len(variables)} features as input")
        table.rename(variables if width == len(variables) else names)
    return table


def _cuts_of(fitted: Fitted) -> list[float]:
    thresholds = fitted.view["coding"]["threshold"]
    return list(set(thresholds[thresholds == thresholds].tolist()))  # All but NaN.


def read_for(operation: str, fitted: Fitted, params: Options, X: Any,
             **roles: Any) -> tuple[Table, Options]:
    """For a query, with the model's variables and codings."""
    table = _like(X, _cuts_of(fitted) + _arguments.cuts(params), fitted.names, fitted.variables)
    return table, _reading(operation, params | dict.fromkeys(_ONLY_FOR_FITS), table, fitted.names,
                           roles)


def run_fit(operation: str, params: Options, X: Any, options: Options, communities: Any = None,
            validation: Any = None, start: Fitted | None = None,
            if_stopped: Callable[[Fitted], object] | None = None,
            **roles: Any) -> tuple[Answer, list[Fitted]]:
    """An operation that fits. The warnings of its reading come before the long work.

    A fit goes on from any `start`. If it is interrupted, `if_stopped` gets its best model so far.
    """
    cuts = _arguments.cuts(params) + (_cuts_of(start) if start else [])
    table = _like(X, cuts, start.names, start.variables) if start else table_of(X, cuts)
    names = table.names
    inputs = {"model": start.view["handle"]} if start else {}
    if start:  # It has settled the variables.
        params = params | dict.fromkeys(("columns", "drop"))
    seed = seed_of(params["random_state"])
    options = (options_for(params, DECLARED["fit"]["options"]) | options | {"seed": seed}
               | _reading(operation, params, table, names, roles))
    if table.names_its_rows() and not options.keys() & {"columns", "drop"}:
        raise BoltzlabError("the rows of X have the names of its columns, so it is an adjacency "
                            "matrix, and no table of observations; use graph to fit its edges to "
                            "such a table", "adjacency-matrix")
    name, cells = table.columns[-1]
    if name == options.get("weights") and cells.labels is None and not cells.values.any():
        raise BoltzlabError("sample_weight is zero in every row")  # As scikit-learn has it.
    # Without names, a column that was set aside would shift the others.
    if table.keys is None and not start:
        options.setdefault("columns", f"1-{len(names)}")
    read = call(operation, options, data=table.described(), read_only=True, **inputs)

    if options.get("weights") in table.names[len(names):]:
        del options["weights"]  # Validation rows have weights only in a named column.
    if validation is not None:
        validation = _like(validation, cuts, names, read["variables"]).described()
    of_reading: tuple[Diagnostic, ...] = read["diagnostics"]

    def models_of(answer: Answer) -> list[Fitted]:
        columns = (start.names, start.keys) if start else (names, table.keys)
        return [Fitted(view, *columns, seed, of_reading if operation.endswith("fit") else ())
                for view in answer.get("models", ())]

    if operation == "partial_fit":  # Writing it would take longer than the pass.
        inputs["no_json"] = True
    keeper = {"keeper": read["keeper"]}
    try:
        answer = call(operation, options, params["verbose"], data=read["data"],
                      validation=validation, graph=_arguments.graph(params["graph"], names),
                      communities=_arguments.communities(communities, read["variables"]),
                      **keeper, **inputs)
    except KeyboardInterrupt:
        if if_stopped and (kept := models_of(_native.call("kept", keeper, print))):
            if_stopped(kept[0])
        raise
    answer["diagnostics"] = of_reading + answer["diagnostics"]
    return answer, models_of(answer)
