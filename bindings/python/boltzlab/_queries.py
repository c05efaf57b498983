"""What a fitted estimator says of rows: scores, predictions and draws."""

from collections.abc import Callable, Hashable, Iterable, Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _options
from ._attributes import Attributes
from ._calls import read_for
from ._columns import Table, name_in, name_of
from ._diagnostics import BoltzlabError, Diagnostic, warn
from ._options import RandomState
from ._results import decoded, pandas, rows_of


class Queries(Attributes):
    random_state: RandomState

    def evaluate(self, X: Any, sample_weight: Any = None, *, cluster: Any = None,
                 coded: bool = False) -> dict[str, Any]:
        """`score` as log_likelihood, with its error, log_z, and whether it is exact.

        `sample_weight` and `cluster` are as for `fit`.
        Here and in every query, `coded` says that X holds 0 and 1 rather than the model's labels.
        """
        _, data = read_for(self._fitted, vars(self), X, coded, sample_weight, cluster)
        score = self._query(self._fitted.model.evaluate, data)
        if not score["converged"]:
            warn([Diagnostic("not-converged", True, (
                "not converged: annealing reached its cap before its checks passed. The score may "
                "be too high, by more than its error"))])
        return score

    def score(self, X: Any, y: object = None, sample_weight: Any = None, *, cluster: Any = None,
              coded: bool = False) -> float:
        """The mean of `score_samples`. `y` is ignored."""
        score = self.evaluate(X, sample_weight, cluster=cluster, coded=coded)
        return float(score["log_likelihood"])

    def score_samples(self, X: Any, *, coded: bool = False) -> NDArray[np.float64]:
        """The log-likelihood of each row's known cells, in nats."""
        return self._estimate(self._fitted.model.evaluate_rows, X, coded)[2].ravel()

    def predict_proba(self, X: Any, *, targets: Any = None, coded: bool = False) -> Any:
        """P(target = 1 | the row's other known cells), with a column for each target.

        `targets` is a variable or a list of them; by default all. A variable that a frame lacks is
        unknown. The result is a frame if X is a pandas frame, and otherwise an array.
        """
        table, names, probabilities = self._predict(X, targets, coded)
        return self._like(table, names, probabilities)

    def predict(self, X: Any, *, targets: Any = None, labels: bool = True,
                coded: bool = False) -> Any:
        """The likelier label by `predict_proba`; or, without `labels`, 0 or 1."""
        table, names, probabilities = self._predict(X, targets, coded)
        return self._like(table, names, self._decoded(probabilities > 0.5, names, labels))

    def impute(self, X: Any, *, draws: int | None = None, labels: bool = True, coded: bool = False,
               random_state: RandomState = None) -> Any:
        """The model's columns of X, with each missing cell drawn given its row's known ones.

        With `draws`, it returns a list of so many. The other arguments are as for `sample`.
        """
        fitted = self._fitted
        count = 1 if draws is None else _options.count("draws", draws)
        table, data = read_for(fitted, vars(self), X, coded, keep_blank_rows=True)
        bits, diagnostics = self._query(fitted.model.impute, data, count,
                                        seed=self._seed(random_state))
        warn(diagnostics)
        copies = [self._like(table, fitted.variables, self._decoded(one, fitted.variables, labels))
                  for one in bits.reshape(count, table.rows, -1)]
        return copies[0] if draws is None else copies

    def sample(self, n_samples: int = 1, *, given: Mapping[Any, Any] | None = None,
               labels: bool = True, random_state: RandomState = None) -> Any:
        """Rows from the model: a frame if its variables have names, and otherwise an array.

        `given` fixes some variables. Cells hold the data's own labels, but 0 and 1 without
        `labels` or where there was a threshold. `random_state` is the estimator's by default, so
        a number there gives the same rows each time.
        """
        fitted = self._fitted
        bits, diagnostics = self._query(
            fitted.model.sample, _options.count("n_samples", n_samples),
            seed=self._seed(random_state), labels=_options.switch("labels", labels),
            given=_options.given(given, fitted.variables, fitted.codings))
        warn(diagnostics)
        cells = self._decoded(bits.reshape(-1, len(fitted.variables)), fitted.variables, labels)
        named = fitted.keys is not None and pandas()
        return rows_of(cells, _keys_for(fitted.variables, fitted.keys) if named else None, None)

    def _seed(self, random_state: RandomState) -> int:
        return _options.seed(self.random_state if random_state is None else random_state)

    def _estimate(self, function: Callable[..., Any], X: Any, coded: bool,
                  targets: Iterable[str] = (),
                  partial: bool = False) -> tuple[Table, list[str], NDArray[np.float64]]:
        table, data = read_for(self._fitted, vars(self), X, coded, keep_blank_rows=True,
                               may_lack=list(targets), partial=partial)
        names, values, diagnostics = self._query(function, data, targets=list(targets))
        warn(diagnostics)
        return table, names, values.reshape(table.rows, -1)

    def _predict(self, X: Any, targets: Any,
                 coded: bool) -> tuple[Table, list[str], NDArray[np.float64]]:
        names = [name_in(self._fitted.variables, one, "targets")
                 for one in _options.listed(targets)]
        if targets is not None and not names:
            raise BoltzlabError("targets is empty; leave it out for all variables", "bad-option")
        return self._estimate(self._fitted.model.predict, X, coded, names, partial=True)

    def _decoded(self, bits: NDArray[Any], names: list[str], labels: bool) -> NDArray[Any]:
        if not _options.switch("labels", labels):
            return bits.astype(np.int64)
        codings = dict(zip(self._fitted.variables, self._fitted.codings))
        return decoded(bits, [codings[name] for name in names])

    def _like(self, table: Table, names: list[str], cells: NDArray[Any]) -> Any:
        keys = None if table.index is None else _keys_for(names, self._fitted.keys or table.keys)
        return rows_of(cells, keys, table.index)


def _keys_for(names: list[str], keys: list[Hashable] | None) -> list[Hashable]:
    """The caller's own keys, such as whole numbers, for those names that came from one."""
    by_name = {name_of(key): key for key in keys or ()}
    return [by_name.get(name, name) for name in names]
