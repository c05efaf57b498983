"""What a fitted estimator says of rows: scores, predictions and draws."""

from collections.abc import Hashable, Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _arguments
from ._attributes import Attributes
from ._columns import Table, name_of
from ._library import Answer, Options
from ._parameters import RandomState, seed_of
from ._reading import read_for
from ._results import decoded, pandas, rows_of


class Queries(Attributes):
    """Any further `options` of a method are those of its command, with _ for -."""

    def evaluate(self, X: Any, sample_weight: Any = None, *, cluster: Any = None,
                 coded: bool = False, **options: Any) -> dict[str, Any]:
        """`score` as log_likelihood, with its error, log_z, and whether it is exact.

        `sample_weight` and `cluster` are as for `fit`.
        Here and in every query, `coded` says that X holds 0 and 1 rather than the model's labels.
        """
        _, answer = self._about("score", X, options | {"coded": coded},
                                sample_weight=sample_weight, cluster=cluster)
        return dict(answer["scores"][0])

    def score(self, X: Any, y: object = None, sample_weight: Any = None, *, cluster: Any = None,
              coded: bool = False) -> float:
        """The mean of `score_samples`. `y` is ignored."""
        score = self.evaluate(X, sample_weight, cluster=cluster, coded=coded)
        return float(score["log_likelihood"])

    def score_samples(self, X: Any, *, coded: bool = False) -> NDArray[np.float64]:
        """The log-likelihood of each row's known cells, in nats."""
        return np.asarray(self.evaluate(X, coded=coded, rows=True)["by_row"]["log_likelihood"])

    def predict_proba(self, X: Any, *, targets: Any = None, coded: bool = False,
                      **options: Any) -> Any:
        """P(target = 1 | the row's other known cells), with a column for each target.

        `targets` is a variable or a list of them; by default all. A variable that a frame lacks is
        unknown. The result is a frame if X is a pandas frame, and otherwise an array.
        """
        return self._like(*self._predict(X, targets, options | {"coded": coded}))

    def predict(self, X: Any, *, targets: Any = None, labels: bool = True,
                coded: bool = False) -> Any:
        """The likelier label by `predict_proba`; or, without `labels`, 0 or 1."""
        table, names, probabilities = self._predict(X, targets, {"coded": coded})
        return self._like(table, names, self._decoded(probabilities > 0.5, names, labels))

    def impute(self, X: Any, *, draws: int | None = None, labels: bool = True, coded: bool = False,
               random_state: RandomState = None, **options: Any) -> Any:
        """The model's columns of X, with each missing cell drawn given its row's known ones.

        With `draws`, it returns a list of so many. The other arguments are as for `sample`.
        """
        names = self._fitted.variables
        table, answer = self._about("impute", X, options | self._seed(random_state) | {
            "draws": draws, "labels": labels, "coded": coded})
        copies = [self._like(table, names, self._decoded(one, names, labels))
                  for one in answer["bits"].reshape(-1, table.rows, len(names))]
        return copies[0] if draws is None else copies

    def sample(self, n_samples: int | None = None, *, given: Mapping[Any, Any] | None = None,
               labels: bool = True, random_state: RandomState = None, start: Any = None,
               **options: Any) -> Any:
        """Rows from the model: a frame if its variables have names, and otherwise an array.

        `given` fixes some variables. Cells hold the data's own labels, but 0 and 1 without
        `labels` or where there was a threshold. `random_state` is the estimator's by default, so
        a number there gives the same rows each time.

        With `sweeps`, the rows are the ends of plain Gibbs chains, from those of `start` or from
        random ones. By default there is one row, or one for each of `start`. `temperature` divides
        the energy, and with `energy=True` the result is the rows and their energies.
        """
        options |= self._seed(random_state) | {
            "n": 1 if n_samples is None and start is None else n_samples, "labels": labels,
            "given": _arguments.given(given, self._fitted.codings)}
        answer = (self._query("sample", options) if start is None
                  else self._about("sample", start, options)[1])
        rows = self._rows(answer["bits"], labels)
        return (rows, answer["energies"]) if options.get("energy") else rows

    def _rows(self, bits: NDArray[Any], labels: bool) -> Any:
        fitted = self._fitted
        cells = self._decoded(bits.reshape(-1, len(fitted.variables)), fitted.variables, labels)
        named = fitted.keys is not None and pandas()
        return rows_of(cells, _keys_for(fitted.variables, fitted.keys) if named else None, None)

    def _seed(self, random_state: RandomState) -> Options:
        own = vars(self)["random_state"]
        return {"seed": seed_of(own if random_state is None else random_state)}

    def _about(self, operation: str, X: Any, options: Options, communities: Any = None,
               **roles: Any) -> tuple[Table, Answer]:
        table, reading = read_for(operation, self._fitted, vars(self), X, **roles)
        return table, self._query(operation, reading | options, data=table.described(),
                                  communities=communities)

    def _predict(self, X: Any, targets: Any,
                 options: Options) -> tuple[Table, list[str], NDArray[np.float64]]:
        target = _arguments.columns("targets", targets, self._fitted.variables)
        table, answer = self._about("predict", X, options | {"target": target})
        return table, answer["columns"], answer["values"].reshape(table.rows, -1)

    def _decoded(self, bits: NDArray[Any], names: list[str], labels: bool) -> NDArray[Any]:
        if not labels:
            return bits.astype(np.int64)
        return decoded(bits, [self._fitted.codings[name] for name in names])

    def _like(self, table: Table, names: list[str], cells: NDArray[Any]) -> Any:
        keys = None if table.index is None else _keys_for(names, self._fitted.keys or table.keys)
        return rows_of(cells, keys, table.index)


def _keys_for(names: list[str], keys: list[Hashable] | None) -> list[Hashable]:
    """The caller's own keys, such as whole numbers, for those names that came from one."""
    by_name = {name_of(key): key for key in keys or ()}
    return [by_name.get(name, name) for name in names]
